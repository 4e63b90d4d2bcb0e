//! What a person has decided: for one project in an editor, and for the plugins.

use super::{StateDir, StateError};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use voiden_ls_project::Selection;

const PREFERENCES_FILE: &str = "editor.json";
const PLUGINS_FILE: &str = "plugins.json";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Preferences {
    pub(crate) selection: Option<Selection>,
    pub(crate) trusts_scripts: bool,
}

#[derive(Serialize, Deserialize)]
struct PluginState {
    enabled: bool,
}

type Plugins = BTreeMap<String, PluginState>;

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

    pub fn disabled_plugins(&self) -> Result<BTreeSet<String>, StateError> {
        let plugins: Plugins = Self::read(&self.path.join(PLUGINS_FILE))?;
        Ok(plugins.into_iter().filter(|(_, state)| !state.enabled).map(|(id, _)| id).collect())
    }

    pub fn set_plugin_enabled(&self, id: &str, enabled: bool) -> Result<(), StateError> {
        self.update(&self.path.join(PLUGINS_FILE), |plugins: &mut Plugins| {
            plugins.insert(id.to_owned(), PluginState { enabled });
        })
    }
}
