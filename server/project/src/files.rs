use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::Document;

/// The files that one caller may see, as that caller sees them.
pub trait Files: Send + Sync {
    /// The real path of an existing file.
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError>;
    fn document(&self, path: &Path) -> Result<Arc<Document>, FileError>;
    fn text(&self, path: &Path) -> Result<String, FileError>;
    /// The names in a folder that pass [`is_setting`], sorted; none if it cannot be read.
    fn settings_in(&self, folder: &Path) -> Vec<String>;
}

/// Whether a file or folder of this name may mark a project or hold its variables.
pub fn is_setting(name: &str) -> bool {
    [".git", ".voiden"].contains(&name) || name.starts_with(".env") || crate::profiles::profile_of_file(name).is_some()
}

/// Each message continues a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("does not exist")]
    Missing,
    #[error("is outside the root `{}`, which an agent cannot leave", .0.display())]
    OutsideRoot(PathBuf),
    #[error("is not UTF-8 text; save it as UTF-8")]
    NotText,
    #[error("is larger than the limit of {0} MiB")]
    TooLarge(u64),
    #[error("is in conflict: {0}")]
    Conflict(&'static str),
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::InvalidData => Self::NotText,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}
