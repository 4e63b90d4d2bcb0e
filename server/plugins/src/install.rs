//! Installing and updating: fetch, verify, load once as a trial, and only then switch.

use crate::host::try_out;
use crate::inventory::Release;
use crate::manager::{is_newer, require};
use crate::package::Package;
use crate::registry::RegistryIndex;
use crate::{LockFile, Manager, Target};
use voiden_ls_format::catalog;
use voiden_ls_project::{InstalledPlugin, PLUGIN_LOCK_FILE, satisfies};

/// Which projects get the release that is installed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstallScope {
    EveryProject,
    /// Only the projects whose lock files name this release.
    LockFiles,
}

/// What an install has made available.
pub enum Installation {
    BuiltIn(&'static catalog::Plugin),
    ThirdParty(InstalledPlugin),
}

/// A newer or changed release of an installed plugin.
pub struct Update {
    pub id: String,
    pub from: String,
    pub to: String,
    /// Whether it comes from a folder, not from the registry.
    pub is_local: bool,
    target: Target,
}

impl Update {
    /// The update for a release, if its folder has changed or the registry has a newer version.
    fn find(release: &Release, index: Option<&RegistryIndex>) -> Result<Option<Self>, String> {
        let InstalledPlugin { id, version, sha256, .. } = &release.plugin;
        let (to, target) = if let Some(folder) = &release.folder {
            let now = Package::from_folder(folder)?.release.plugin;
            if now.id != *id || (now.sha256 == *sha256 && now.version == *version) {
                return Ok(None);
            }
            (now.version, Target::Folder(folder.clone()))
        } else {
            let latest = index.and_then(|index| index.latest_version(id)).ok_or("the registry no longer lists it")?;
            if !is_newer(latest, version) {
                return Ok(None);
            }
            (latest.to_owned(), Target::Named { id: id.clone(), version: Some(latest.to_owned()) })
        };
        Ok(Some(Self { id: id.clone(), from: version.clone(), to, is_local: release.folder.is_some(), target }))
    }
}

impl Manager<'_> {
    pub async fn install(
        &self,
        target: &Target,
        scope: InstallScope,
        warnings: &mut Vec<String>,
    ) -> Result<Installation, String> {
        let package = match target {
            Target::Folder(folder) => Package::from_folder(folder)?,
            Target::Named { id, version } => match catalog::plugin(id) {
                Some(plugin) => return self.install_built_in(plugin, version.as_deref()),
                None => self.fetch(id, version.as_deref(), warnings).await?,
            },
        };
        self.switch_to(package, scope).await.map(Installation::ThirdParty)
    }

    /// Makes sure that the very bytes which the lock file names are installed.
    pub async fn restore(&self, id: &str, lock: &LockFile, warnings: &mut Vec<String>) -> Result<Installation, String> {
        let pin = lock.pins.get(id).ok_or_else(|| format!("`{PLUGIN_LOCK_FILE}` does not name `{id}`"))?;
        if let Some(plugin) = catalog::plugin(id) {
            return self.install_built_in(plugin, Some(&pin.version));
        }
        let present = self.records.read()?.release(id, lock).cloned();
        let package = match present.and_then(|it| Some((self.store.verified_runner(&it.plugin).ok()?, it))) {
            Some((runner, release)) => {
                Package { guide: self.store.guide(&release.plugin).map(Into::into), runner: runner.into(), release }
            }
            None => self.fetch(id, Some(&pin.version), warnings).await?,
        };
        if !pin.names(&package.release.plugin) {
            return Err(format!(
                "`{id}` {} has been altered since it was locked: its SHA-256 is not the one in `{PLUGIN_LOCK_FILE}`",
                pin.version
            ));
        }
        self.switch_to(package, InstallScope::LockFiles).await.map(Installation::ThirdParty)
    }

    /// The updates for the plugins with these ids, or without ids for all. The registry is asked only if one came from
    /// it.
    pub async fn updates(&self, ids: &[String], warnings: &mut Vec<String>) -> Result<Vec<Update>, String> {
        let inventory = self.records.read()?;
        for id in ids {
            require(&inventory, id)?;
        }
        let chosen = inventory.ids().filter(|id| ids.is_empty() || ids.iter().any(|it| it == id));
        let releases: Vec<_> = chosen.filter_map(|id| inventory.release(id, &LockFile::default())).collect();
        for id in ids {
            if inventory.records.get(id).is_some_and(|record| !record.locked.is_empty()) {
                warnings.push(format!(
                    "a project that locks `{id}` keeps its version until `voiden-ls plugin install --project {id}`"
                ));
            }
        }
        let needs_registry = releases.iter().any(|release| release.folder.is_none());
        let index = if needs_registry { Some(self.registry().refreshed(warnings).await?) } else { None };
        let mut updates = Vec::new();
        for release in releases {
            match Update::find(release, index.as_ref()) {
                Ok(Some(update)) => updates.push(update),
                Ok(None) => {}
                Err(error) => {
                    let error = format!("`{}` cannot be updated: {error}", release.plugin.id);
                    // One that was asked for by name fails; among all, it must not hold up the others.
                    if !ids.is_empty() {
                        return Err(error);
                    }
                    warnings.push(error);
                }
            }
        }
        Ok(updates)
    }

    pub async fn update(&self, update: &Update, warnings: &mut Vec<String>) -> Result<(), String> {
        let installed = self.install(&update.target, InstallScope::EveryProject, warnings).await;
        installed.map(drop).map_err(|error| format!("{error}\n`{}` stays at {}", update.id, update.from))
    }

    fn install_built_in(&self, plugin: &'static catalog::Plugin, wanted: Option<&str>) -> Result<Installation, String> {
        let catalog::Plugin { id, version } = plugin;
        if let Some(wanted) = wanted.filter(|wanted| !satisfies(version, wanted)) {
            return Err(format!(
                "`{id}` is built in at {version}, which cannot stand in for `{wanted}`; use a voiden-ls that has that \
                 version, stamp the blocks {version}, or run them with `--version-gate warn`"
            ));
        }
        self.set_enabled(id, true)?;
        Ok(Installation::BuiltIn(plugin))
    }

    async fn fetch(&self, id: &str, version: Option<&str>, warnings: &mut Vec<String>) -> Result<Package, String> {
        let registry = self.registry();
        let index = match registry.cached().filter(|index| index.is_fresh() && index.latest_version(id).is_some()) {
            Some(index) => index,
            None => registry.refreshed(warnings).await?,
        };
        let package = registry.package(&index, id, version).await?;

        let InstalledPlugin { version, sha256, .. } = &package.release.plugin;
        let inventory = self.records.read()?;
        let mut earlier = inventory.records.get(id).into_iter().flat_map(|record| record.releases());
        if earlier.any(|it| it.folder.is_none() && it.plugin.version == *version && it.plugin.sha256 != *sha256) {
            return Err(format!(
                "`{id}` {version} has been altered since it was installed: its SHA-256 is not the recorded one; \
                 if you trust the new code, uninstall the plugin first"
            ));
        }
        Ok(package)
    }

    async fn switch_to(&self, mut package: Package, scope: InstallScope) -> Result<InstalledPlugin, String> {
        try_out(&mut package, &self.store, self.os_environment).await?;
        let (release, plugin) = (&package.release, &package.release.plugin);
        self.change(|inventory| {
            self.store.add(&package)?;
            let record = inventory.records.entry(plugin.id.clone()).or_default();
            // One that was disabled stays so, unless it had been uninstalled.
            record.enabled = record.enabled || record.releases().count() == 0;
            record.uninstalled = false;
            if scope == InstallScope::EveryProject {
                record.release = Some(release.clone());
            } else {
                record.locked.retain(|it| (&it.plugin.version, &it.plugin.sha256) != (&plugin.version, &plugin.sha256));
                record.locked.push(release.clone());
            }
            Ok(())
        })?;
        self.sweep(&plugin.id)?;
        Ok(package.release.plugin)
    }
}
