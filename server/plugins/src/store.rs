//! The files of installed plugins: a folder for each release, so that a new one never touches the one in use.

use crate::Inventory;
use crate::inventory::PluginRecord;
use crate::package::{GUIDE, Package, RUNNER, sha256};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use voiden_ls_project::InstalledPlugin;

/// The folder that holds the installed plugins' files.
#[derive(Clone, Debug)]
pub struct PluginStore {
    pub folder: PathBuf,
}

impl PluginStore {
    fn folder_of(&self, InstalledPlugin { id, version, sha256, .. }: &InstalledPlugin) -> PathBuf {
        self.folder.join(id).join(format!("{version}-{sha256:.16}"))
    }

    pub(crate) fn runner_path(&self, plugin: &InstalledPlugin) -> PathBuf {
        self.folder_of(plugin).join(RUNNER)
    }

    /// The runner's source, if its hash is the recorded one. Node is given this very text, so nothing can change
    /// between the check and the load.
    pub(crate) fn verified_runner(&self, plugin: &InstalledPlugin) -> Result<String, String> {
        let path = self.runner_path(plugin);
        let bytes = std::fs::read(&path).map_err(|error| format!("`{}` cannot be read: {error}", path.display()))?;
        if sha256(&bytes) != plugin.sha256 {
            return Err(format!("`{}` has been altered: its SHA-256 is not the recorded one", path.display()));
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The id and the guide of each installed plugin that came with one.
    pub fn guides(&self, inventory: &Inventory) -> Vec<(String, String)> {
        let releases = inventory.records.values().filter_map(|record| record.releases().next());
        releases.filter_map(|it| Some((it.plugin.id.clone(), self.guide(&it.plugin)?))).collect()
    }

    pub(crate) fn guide(&self, plugin: &InstalledPlugin) -> Option<String> {
        std::fs::read_to_string(self.folder_of(plugin).join(GUIDE)).ok()
    }

    pub(crate) fn add(&self, package: &Package) -> Result<(), String> {
        let folder = self.folder_of(&package.release.plugin);
        replace(&folder.join(RUNNER), &package.runner)?;
        match &package.guide {
            Some(guide) => replace(&folder.join(GUIDE), guide),
            None => removed(&folder.join(GUIDE), |path| std::fs::remove_file(path)),
        }
    }

    /// Deletes every release of `id` that its record does not name.
    pub(crate) fn sweep(&self, id: &str, record: &PluginRecord) -> Result<(), String> {
        let kept: Vec<PathBuf> = record.releases().map(|release| self.folder_of(&release.plugin)).collect();
        let folder = self.folder.join(id);
        let present = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let unused = if kept.is_empty() { vec![folder] } else { present.filter(|it| !kept.contains(it)).collect() };
        for path in &unused {
            removed(path, |path| std::fs::remove_dir_all(path))?;
        }
        Ok(())
    }
}

fn removed(path: &Path, remove: fn(&Path) -> io::Result<()>) -> Result<(), String> {
    match remove(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(format!("`{}` cannot be deleted: {error}", path.display()))
        }
        _ => Ok(()),
    }
}

/// Writes a file in one step. Whoever reads the file sees the old content or the new, whole.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), String> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| format!("`{}` cannot be written: {error}", path.display()))
}
