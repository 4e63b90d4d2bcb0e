//! Reading and replacing a project's files.

use super::WriteError;
use super::lock::Lock;
use crate::StateDir;
use parking_lot::Mutex;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;
use voiden_ls_format::Document;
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

/// The text of a file that is within the limit on size.
pub fn read(path: &Path) -> Result<String, FileError> {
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
        let lock = Lock::take(path, self).map_err(io::Error::other)?;
        if !replace_locked(path, expected, new_text, &lock, None)? {
            return Err(io::Error::other("it changed meanwhile; try again"));
        }
        Ok(())
    }
}

/// Swaps in `new_text` in one step, keeping the file's mode and owner. False if it no longer holds `expected`.
/// A file that does not exist counts as empty, and is created.
pub(super) async fn replace(
    path: &Path,
    expected: Arc<Document>,
    new_text: Arc<str>,
    state: &StateDir,
    umask: Option<u32>,
) -> Result<bool, WriteError> {
    let cancellation = Cancellation::default();
    let (path, state, is_cancelled) = (path.to_owned(), state.clone(), Arc::clone(&cancellation.0));
    let replace = move || {
        let lock = Lock::take(&path, &state)?;
        let is_cancelled = is_cancelled.lock();
        Ok(!*is_cancelled && replace_locked(&path, expected.text(), &new_text, &lock, umask)?)
    };
    tokio::task::spawn_blocking(replace).await.map_err(io::Error::from)?
}

/// Dropping it waits for a write that has begun, and calls off one that has not. A signal drops the work in hand and
/// then ends the process, which would otherwise leave the temporary file in the project.
#[derive(Default)]
struct Cancellation(Arc<Mutex<bool>>);

impl Drop for Cancellation {
    fn drop(&mut self) {
        *self.0.lock() = true;
    }
}

fn replace_locked(path: &Path, expected: &str, new_text: &str, lock: &Lock, umask: Option<u32>) -> io::Result<bool> {
    if path.exists() {
        return swap(path, expected, new_text, lock);
    }
    if !expected.is_empty() {
        return Ok(false);
    }
    create(path, umask)?;
    swap(path, expected, new_text, lock).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Creates an empty file and its folders, with the modes that they would get from the client's own process.
fn create(path: &Path, umask: Option<u32>) -> io::Result<()> {
    let new_folders: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::create_new(path)?;
    if let Some(umask) = umask {
        set_access(path, 0o666 & !umask);
        for folder in new_folders {
            set_access(folder, 0o777 & !umask);
        }
    }
    Ok(())
}

/// Keeps an inherited setgid bit. A file system without modes refuses the change, which is no fault.
#[cfg(unix)]
fn set_access(path: &Path, access: u32) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    if let Ok(metadata) = fs::metadata(path) {
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(metadata.mode() & 0o7000 | access));
    }
}

#[cfg(not(unix))]
fn set_access(_: &Path, _: u32) {}

fn swap(path: &Path, expected: &str, new_text: &str, lock: &Lock) -> io::Result<bool> {
    let metadata = fs::metadata(path)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = temporary_beside(path, lock)?;
    file.write_all(new_text.as_bytes())?;
    #[cfg(unix)]
    keep_owner(file.as_file(), &metadata);
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    // Other programs take no lock, so look as late as possible.
    if fs::read(path)? != expected.as_bytes() {
        return Ok(false);
    }
    file.persist(path)?;
    Ok(true)
}

/// Only root can give a file away, and others can give it only to a group of their own. What cannot be kept becomes
/// the writer's, as with any program that replaces a file.
#[cfg(unix)]
fn keep_owner(file: &fs::File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, None, Some(original.gid()));
    let _ = fchown(file, Some(original.uid()), None);
}

/// There is one name for each lock, so a file that has it is what a killed writer left.
fn temporary_beside(path: &Path, lock: &Lock) -> io::Result<NamedTempFile> {
    let name = format!(".voiden-ls-{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one((&lock.folder, path)));
    let folder = path.parent().unwrap_or(path);
    let _ = fs::remove_file(folder.join(&name));
    tempfile::Builder::new().prefix(&name).rand_bytes(0).tempfile_in(folder)
}
