//! What a person has decided for one project in an editor.

use super::{StateDir, StateError};
use serde::{Deserialize, Serialize};
use std::path::Path;
use voiden_ls_project::Selection;

const PREFERENCES_FILE: &str = "editor.json";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Preferences {
    pub selection: Option<Selection>,
    pub trusts_scripts: bool,
}

impl StateDir {
    pub fn preferences(&self, root: &Path) -> Result<Preferences, StateError> {
        Self::read(&self.project_file(root, PREFERENCES_FILE))
    }

    pub fn update_preferences(&self, root: &Path, change: impl FnOnce(&mut Preferences)) -> Result<(), StateError> {
        self.update(&self.project_file(root, PREFERENCES_FILE), change)
    }
}
