//! A digest of each open buffer's base. After a restart it tells an outdated text from an edited one.

use super::{StateDir, name_for};
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = "bases";

/// A failure here is not reported: the buffer works without, and every other use of the state folder reports it.
impl StateDir {
    pub(crate) fn base_digest(&self, file: &Path) -> Option<u64> {
        fs::read_to_string(self.base_path(file)).ok()?.parse().ok()
    }

    pub(crate) fn save_base_digest(&self, file: &Path, digest: u64) {
        let _ = self.folder(FOLDER).and_then(|_| fs::write(self.base_path(file), digest.to_string()));
    }

    pub(crate) fn forget_base_digest(&self, file: &Path) {
        let _ = fs::remove_file(self.base_path(file));
    }

    fn base_path(&self, file: &Path) -> PathBuf {
        self.path.join(FOLDER).join(name_for(file))
    }
}
