//! Listing, enabling and uninstalling, none of which needs the network.

use crate::inventory::PluginRecord;
use crate::registry::Registry;
use crate::{Inventory, LockFile, PluginListing, PluginStore};
use voiden_ls_format::{catalog, quoted_list};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::parse_version;

/// Where the inventory is kept.
pub trait Records: Send + Sync {
    fn read(&self) -> Result<Inventory, String>;

    /// Changes the inventory. No other process does so meanwhile.
    fn change(&self, change: &mut dyn FnMut(&mut Inventory)) -> Result<(), String>;
}

/// The entry point for all that changes a user's plugins.
pub struct Manager<'a> {
    pub records: &'a dyn Records,
    pub store: PluginStore,
    pub os_environment: &'a OsEnvironment,
}

impl Manager<'_> {
    pub(crate) fn registry(&self) -> Registry<'_> {
        Registry { store: &self.store, os_environment: self.os_environment }
    }

    /// Changes the inventory. If `change` fails, it has to leave the inventory as it was.
    pub(crate) fn change(&self, mut change: impl FnMut(&mut Inventory) -> Result<(), String>) -> Result<(), String> {
        let mut outcome = Ok(());
        self.records.change(&mut |inventory| outcome = change(inventory))?;
        outcome
    }

    /// Lists the built-in and installed plugins. Latest versions are as of the last look at the registry.
    pub fn list(&self, lock: &LockFile) -> Result<Vec<PluginListing>, String> {
        let (inventory, index) = (self.records.read()?, self.registry().cached());
        let built_in = catalog::PLUGINS.iter().map(|catalog::Plugin { id, version }| PluginListing {
            id: (*id).to_owned(),
            kind: "core",
            description: "Built into voiden-ls".to_owned(),
            enabled: inventory.is_enabled(id),
            runner_present: true,
            installed_version: Some((*version).to_owned()),
            latest_version: Some((*version).to_owned()),
            uninstalled: inventory.is_tombstone(id),
            ..PluginListing::default()
        });
        let installed = inventory.records.iter().filter_map(|(id, record)| {
            if catalog::plugin(id).is_some() {
                return None;
            }
            let used = inventory.release(id, lock);
            let release = used.or(record.releases().next())?;
            let latest = match &index {
                Some(index) if release.folder.is_none() => index.latest_version(id),
                _ => None,
            };
            Some(PluginListing {
                id: id.clone(),
                kind: "community",
                description: release.description.clone(),
                enabled: record.enabled && used.is_some(),
                runner_present: self.store.verified_runner(&release.plugin).is_ok(),
                installed_version: Some(release.plugin.version.clone()),
                latest_version: latest.map(str::to_owned),
                update_available: latest.is_some_and(|latest| is_newer(latest, &release.plugin.version)),
                uninstalled: false,
                sha256: Some(release.plugin.sha256.clone()),
                locked: used.is_some() && lock.pins.contains_key(id),
            })
        });
        Ok(built_in.chain(installed).collect())
    }

    /// What else the registry offered when it was last read, as ids and versions.
    pub fn not_installed(&self) -> Result<Vec<(String, String)>, String> {
        let (inventory, index) = (self.records.read()?, self.registry().cached());
        let offered = index.iter().flat_map(|index| index.manifests()).filter(|it| !inventory.is_present(&it.id));
        Ok(offered.map(|manifest| (manifest.id, manifest.version)).collect())
    }

    /// What `--all` stands for. It passes over tombstones.
    pub fn all(&self) -> Result<Vec<String>, String> {
        let inventory = self.records.read()?;
        Ok(inventory
            .ids()
            .filter(|id| inventory.is_present(id) && !inventory.is_tombstone(id))
            .map(str::to_owned)
            .collect())
    }

    pub fn set_enabled(&self, id: &str, enabled: bool) -> Result<(), String> {
        self.change(|inventory| {
            require(inventory, id)?;
            inventory.set_enabled(id, enabled);
            Ok(())
        })
    }

    pub fn uninstall(&self, id: &str) -> Result<(), String> {
        self.change(|inventory| {
            require(inventory, id)?;
            inventory
                .records
                .insert(id.to_owned(), PluginRecord { enabled: false, uninstalled: true, ..PluginRecord::default() });
            Ok(())
        })?;
        self.sweep(id)
    }

    /// Deletes the unused releases. It is a change of its own, so that none goes before the one that made it unused is
    /// safely written.
    pub(crate) fn sweep(&self, id: &str) -> Result<(), String> {
        self.change(|inventory| match inventory.records.get(id) {
            Some(record) => self.store.sweep(id, record),
            None => Ok(()),
        })
    }
}

pub(crate) fn require(inventory: &Inventory, id: &str) -> Result<(), String> {
    if inventory.is_present(id) {
        return Ok(());
    }
    let known = quoted_list(inventory.ids().filter(|id| inventory.is_present(id)));
    Err(format!("there is no plugin `{id}` here, only {known}; `voiden-ls plugin install` adds one"))
}

pub(crate) fn is_newer(version: &str, than: &str) -> bool {
    parse_version(version) > parse_version(than)
}
