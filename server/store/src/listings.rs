//! The names in a folder that mark a project or hold its variables. A folder may hold thousands of others.

use crate::stamp::Stamp;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use voiden_ls_project::is_setting;

const MAX_FOLDERS: usize = 4096;

#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<PathBuf, (Stamp, Vec<String>)>>);

impl Listings {
    /// With `is_once`, a folder that has been listed is not looked at again.
    pub(crate) fn settings_in(&self, folder: &Path, is_once: bool) -> Vec<String> {
        let known = self.0.lock().get(folder).cloned();
        let stamp = match &known {
            Some((_, names)) if is_once => return names.clone(),
            _ => Stamp::of(folder),
        };
        if let Some((_, names)) = known.filter(|(earlier, _)| stamp.confirms(*earlier)) {
            return names;
        }
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_setting(name)).collect();
        names.sort_unstable();

        let mut all = self.0.lock();
        if all.len() >= MAX_FOLDERS {
            all.clear();
        }
        all.insert(folder.to_owned(), (stamp, names.clone()));
        names
    }
}
