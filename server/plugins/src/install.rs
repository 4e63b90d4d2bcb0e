//! Installing and updating: fetch, verify, load once as a trial, and only then switch.

use crate::host::try_out;
use crate::manager::{is_newer, require};
use crate::package::Package;
use crate::{LockFile, Manager, Target};
use voiden_ls_format::catalog;
use voiden_ls_project::{InstalledPlugin, PLUGIN_LOCK_FILE, satisfies};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    EveryProject,
    /// Only the projects whose lock files name this release.
    LockFiles,
}

pub enum Installation {
    BuiltIn(&'static catalog::Plugin),
    ThirdParty(InstalledPlugin),
}

pub struct Update {
    pub id: String,
    pub from: String,
    pub to: String,
    /// It comes from a folder, not from the registry.
    pub is_local: bool,
    target: Target,
}

impl Manager<'_> {
    pub async fn install(
        &self,
        target: &Target,
        destination: Destination,
        warnings: &mut Vec<String>,
    ) -> Result<Installation, String> {
        let package = match target {
            Target::Folder(folder) => Package::from_folder(folder)?,
            Target::Named { id, version } => match catalog::plugin(id) {
                Some(plugin) => return self.install_built_in(plugin, version.as_deref()),
                None => self.fetch(id, version.as_deref(), warnings).await?,
            },
        };
        self.switch_to(package, destination).await.map(Installation::ThirdParty)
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
        self.switch_to(package, Destination::LockFiles).await.map(Installation::ThirdParty)
    }

    /// Of the plugins with these ids, or without ids of all. The registry is asked only if one came from it.
    pub async fn updates(&self, ids: &[String], warnings: &mut Vec<String>) -> Result<Vec<Update>, String> {
        let inventory = self.records.read()?;
        ids.iter().try_for_each(|id| require(&inventory, id))?;
        let chosen = inventory.ids().filter(|id| ids.is_empty() || ids.iter().any(|it| it == id));
        let releases: Vec<_> = chosen.filter_map(|id| inventory.release(id, &LockFile::default())).collect();
        let is_locked = |id: &&String| inventory.records.get(*id).is_some_and(|record| !record.locked.is_empty());
        warnings.extend(ids.iter().filter(is_locked).map(|id| {
            format!("a project that locks `{id}` keeps its version until `voiden-ls plugin install --project {id}`")
        }));
        let index = match releases.iter().any(|release| release.folder.is_none()) {
            true => Some(self.registry().refreshed(warnings).await?),
            false => None,
        };
        let mut updates = Vec::new();
        for release in releases {
            let InstalledPlugin { id, version, sha256, .. } = &release.plugin;
            let found = match &release.folder {
                Some(folder) => Package::from_folder(folder).map(|package| {
                    let now = package.release.plugin;
                    let has_changed = now.id == *id && (now.sha256 != *sha256 || now.version != *version);
                    has_changed.then(|| (now.version, Target::Folder(folder.clone())))
                }),
                None => match index.as_ref().and_then(|index| index.latest_version(id)) {
                    Some(latest) => Ok(is_newer(latest, version)
                        .then(|| (latest.to_owned(), Target::Named { id: id.clone(), version: Some(latest.into()) }))),
                    None => Err("the registry no longer lists it".to_owned()),
                },
            };
            let found = found.map_err(|error| format!("`{id}` cannot be updated: {error}"));
            // One that was asked for by name fails; among all, it must not hold up the others.
            let found =
                if ids.is_empty() { found.map_err(|error| warnings.push(error)).ok().flatten() } else { found? };
            let is_local = release.folder.is_some();
            updates.extend(found.map(|(to, target)| Update {
                id: id.clone(),
                from: version.clone(),
                to,
                is_local,
                target,
            }));
        }
        Ok(updates)
    }

    pub async fn update(&self, update: &Update, warnings: &mut Vec<String>) -> Result<(), String> {
        let installed = self.install(&update.target, Destination::EveryProject, warnings).await;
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
        self.set_enabled(id, true).map(|()| Installation::BuiltIn(plugin))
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

    async fn switch_to(&self, mut package: Package, destination: Destination) -> Result<InstalledPlugin, String> {
        try_out(&mut package, &self.store, self.os_environment).await?;
        let (release, plugin) = (&package.release, &package.release.plugin);
        self.change(|inventory| {
            self.store.add(&package)?;
            let record = inventory.records.entry(plugin.id.clone()).or_default();
            // One that was disabled stays so, unless it had been uninstalled.
            record.enabled = record.enabled || record.releases().count() == 0;
            record.uninstalled = false;
            if destination == Destination::EveryProject {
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
