//! Keeps the processes that write one file of a project apart.

use crate::StateDir;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The state folder is at fault here, and not the file that was to be written.
#[derive(Debug, thiserror::Error)]
#[error("no lock can be taken in the state folder `{}`: {}; set `VOIDEN_LS_HOME` to a folder that you can write to", .0.display(), .1)]
pub struct LockError(PathBuf, io::Error);

/// Held until it is dropped.
pub(super) struct Lock {
    _file: File,
    /// Where it was taken.
    pub(super) folder: PathBuf,
}

impl Lock {
    /// Under a read-only home, the folder of `path` itself is locked, which Windows and some shares do not allow.
    pub(super) fn take(path: &Path, state: &StateDir) -> Result<Self, LockError> {
        match state.lock(path) {
            Ok(file) => Ok(Self { _file: file, folder: state.path().to_owned() }),
            Err(error) => Self::on_folder_of(path).ok_or_else(|| LockError(state.path().to_owned(), error)),
        }
    }

    fn on_folder_of(path: &Path) -> Option<Self> {
        let folder = path.ancestors().find(|folder| folder.is_dir())?;
        let file = File::open(folder).ok()?;
        file.lock().ok()?;
        Some(Self { _file: file, folder: folder.to_owned() })
    }
}
