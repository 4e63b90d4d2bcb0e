//! What a person has decided for one project in an editor.

use super::{StateDir, StateError};
use serde::{Deserialize, Serialize};
use std::path::Path;
use voiden_ls_project::Selection;

const PREFERENCES_FILE: &str = "editor.json";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Preferences {
    pub(crate) selection: Option<Selection>,
    pub(crate) trusts_scripts: bool,
}

impl StateDir {
    pub(crate) fn preferences(&self, root: &Path) -> Result<Preferences, StateError> {
        Self::read(&self.project_file(root, PREFERENCES_FILE))
    }

    pub(crate) fn update_preferences(
        &self,
        root: &Path,
        change: impl FnOnce(&mut Preferences),
    ) -> Result<(), StateError> {
        self.update(&self.project_file(root, PREFERENCES_FILE), change)
    }
}
