//! The versions that one project wants, by their hashes. It only chooses among what a person has installed.

use crate::store::replace;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use voiden_ls_project::{FileError, Files, InstalledPlugin, PLUGIN_LOCK_FILE};

/// A project's pinned plugins, by their ids.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LockFile {
    pub(crate) pins: BTreeMap<String, Pin>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub(crate) version: String,
    pub(crate) sha256: String,
}

impl Pin {
    pub(crate) fn names(&self, plugin: &InstalledPlugin) -> bool {
        self.version == plugin.version && self.sha256 == plugin.sha256
    }
}

impl LockFile {
    pub fn read(root: &Path, files: &dyn Files) -> Result<Self, String> {
        match files.text(&root.join(PLUGIN_LOCK_FILE)) {
            Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|error| format!("`{PLUGIN_LOCK_FILE}` is damaged ({error}); mend or delete it")),
            Err(FileError::Missing | FileError::OutsideRoot(_)) => Ok(Self::default()),
            Err(error) => Err(format!("`{PLUGIN_LOCK_FILE}` {error}")),
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.pins.keys().map(String::as_str)
    }

    pub fn pin(&mut self, plugin: &InstalledPlugin, root: &Path) -> Result<(), String> {
        self.pins.insert(plugin.id.clone(), Pin { version: plugin.version.clone(), sha256: plugin.sha256.clone() });
        let text = serde_json::to_string_pretty(self).map_err(|error| error.to_string())? + "\n";
        replace(&root.join(PLUGIN_LOCK_FILE), text.as_bytes())
    }
}
