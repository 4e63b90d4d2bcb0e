//! Where the plugin inventory and the files of installed plugins are kept.

use super::{StateDir, StateError};
use voiden_ls_plugins::{Inventory, PluginStore, Records};

const PLUGINS_FILE: &str = "plugins.json";

impl StateDir {
    pub fn plugins(&self) -> Result<Inventory, StateError> {
        Self::read(&self.path.join(PLUGINS_FILE))
    }

    pub fn plugin_store(&self) -> PluginStore {
        PluginStore { folder: self.path.join("plugins") }
    }
}

impl Records for StateDir {
    fn read(&self) -> Result<Inventory, String> {
        self.plugins().map_err(|error| error.to_string())
    }

    fn change(&self, change: &mut dyn FnMut(&mut Inventory)) -> Result<(), String> {
        self.update(&self.path.join(PLUGINS_FILE), change).map_err(|error| error.to_string())
    }
}
