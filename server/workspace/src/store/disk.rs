//! Reading and replacing a project's files.

use crate::StateDir;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use voiden_ls_project::FileError;

const MAX_FILE_MIB: u64 = 64;

/// Where `path` really leads, as far as it exists; the rest is taken as it is written.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(Component::Normal(name))) => real_path(parent).join(name),
        (Some(parent), Some(Component::ParentDir)) => real_path(parent).parent().unwrap_or(parent).to_owned(),
        _ => path.to_owned(),
    }
}

pub(crate) fn read(path: &Path) -> Result<String, FileError> {
    String::from_utf8(read_bytes(path)?).map_err(|_| FileError::NotText)
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let metadata = fs::metadata(path)?;
    // A pipe could block for ever, and a folder called `.env` is someone's Python environment.
    if !metadata.is_file() {
        return Err(FileError::Missing);
    }
    if metadata.len() > MAX_FILE_MIB << 20 {
        return Err(FileError::TooLarge(MAX_FILE_MIB));
    }
    Ok(fs::read(path)?)
}

impl StateDir {
    /// Replaces a file that still holds `expected`, under its lock and in one step.
    pub fn replace_file(&self, path: &Path, expected: &str, new_text: &str) -> io::Result<()> {
        replace(path, expected, new_text, self)?
            .then_some(())
            .ok_or_else(|| io::Error::other("it changed meanwhile; try again"))
    }
}

/// Swaps in `new_text` in one step, keeping the file's mode. False if it no longer holds `expected`.
/// A file that does not exist counts as empty, and is created.
pub(super) fn replace(path: &Path, expected: &str, new_text: &str, state: &StateDir) -> io::Result<bool> {
    let _lock = state.lock(path)?;
    let folder = path.parent().unwrap_or(path);
    if !path.exists() {
        if !expected.is_empty() {
            return Ok(false);
        }
        fs::create_dir_all(folder)?;
        fs::File::create_new(path)?;
    }
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::Builder::new().prefix(".voiden-ls-").tempfile_in(folder)?;
    file.write_all(new_text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    // Other programs take no lock, so look as late as possible.
    if fs::read(path)? != expected.as_bytes() {
        return Ok(false);
    }
    file.persist(path)?;
    Ok(true)
}
