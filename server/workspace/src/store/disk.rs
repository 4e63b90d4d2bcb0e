//! Reading and replacing a project's files.

use crate::StateDir;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;
use voiden_ls_project::FileError;

const MAX_FILE_MIB: u64 = 64;

/// Where `path` really leads, as far as it exists; the rest is taken as it is written.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    // Most often only the file itself is missing.
    if let (Some(Ok(folder)), Some(name)) = (path.parent().map(dunce::canonicalize), path.file_name()) {
        return folder.join(name);
    }
    let (mut real, mut missing_levels) = (PathBuf::new(), 0_usize);
    for component in path.components() {
        match component {
            Component::Prefix(_) | Component::RootDir => real.push(component),
            // This may lead back to what exists, where a symbolic link counts again.
            Component::ParentDir if real.pop() => missing_levels = missing_levels.saturating_sub(1),
            Component::ParentDir if real.has_root() => {}
            _ => {
                real.push(component);
                match (missing_levels == 0).then(|| dunce::canonicalize(&real)) {
                    Some(Ok(resolved)) => real = resolved,
                    _ => missing_levels += 1,
                }
            }
        }
    }
    real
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
    if path.exists() {
        return swap(path, expected, new_text, state);
    }
    if !expected.is_empty() {
        return Ok(false);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::create_new(path)?;
    swap(path, expected, new_text, state).inspect_err(|_| drop(fs::remove_file(path)))
}

fn swap(path: &Path, expected: &str, new_text: &str, state: &StateDir) -> io::Result<bool> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = temporary_beside(path, state)?;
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

/// There is one name for each lock, so a file that has it is what a killed writer left.
fn temporary_beside(path: &Path, state: &StateDir) -> io::Result<NamedTempFile> {
    let name = format!(".voiden-ls-{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one((state.path(), path)));
    let folder = path.parent().unwrap_or(path);
    let _ = fs::remove_file(folder.join(&name));
    tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(folder)
}
