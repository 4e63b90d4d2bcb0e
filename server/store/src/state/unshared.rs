//! Editors that serve outside the hub leave a mark here, so that agents can be told that they miss unsaved text.

use super::StateDir;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

const FOLDER: &str = "unshared";
const ROOT_EXTENSION: &str = "root";

/// An editor's mark. It counts for as long as it is held, and so ends with a process that is killed.
pub struct UnsharedMark {
    _lock: NamedTempFile,
    _root: NamedTempFile,
}

impl StateDir {
    pub fn mark_unshared(&self, root: &Path) -> io::Result<UnsharedMark> {
        let folder = self.folder(FOLDER)?;
        let lock = tempfile::Builder::new().prefix("editor-").tempfile_in(&folder)?;
        lock.as_file().lock()?;
        // Windows lets nobody read a locked file, so the root has one of its own.
        let name = lock.path().with_extension(ROOT_EXTENSION);
        let mut named =
            tempfile::Builder::new().prefix(name.file_name().unwrap_or_default()).rand_bytes(0).tempfile_in(&folder)?;
        named.write_all(root.to_string_lossy().as_bytes())?;
        Ok(UnsharedMark { _lock: lock, _root: named })
    }

    /// Whether such an editor is open on `root`, on a folder in it, or on one around it.
    pub fn has_unshared_editor(&self, root: &Path) -> bool {
        for entry in self.path.join(FOLDER).read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            if path.extension().is_none_or(|extension| extension != ROOT_EXTENSION) {
                continue;
            }
            let is_held = File::open(path.with_extension(""))
                .is_ok_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)));
            let overlaps =
                |other: String| !other.is_empty() && (root.starts_with(&other) || Path::new(&other).starts_with(root));
            if is_held && std::fs::read_to_string(path).is_ok_and(overlaps) {
                return true;
            }
        }
        false
    }
}
