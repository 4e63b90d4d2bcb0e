//! The files as one session sees them. For an agent this is where confinement is enforced, for every read and write.

use crate::documents::{Version, disk};
use crate::policy::TextSource;
use crate::{Session, Standing, real_path};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_format::Document;
use voiden_ls_project::{FileError, Files};

impl Session {
    /// For a command that opens many files, each once. Few stay parsed, and each folder is listed only once.
    pub fn expect_many_files(&self) {
        self.is_one_command.store(true, Ordering::Relaxed);
        self.store.documents.reads_in_passing.store(true, Ordering::Relaxed);
    }

    /// The real path, whether or not anything is there, so that a refusal says nothing about what lies outside.
    pub(crate) fn reach(&self, path: &Path) -> Result<PathBuf, FileError> {
        let real = real_path(&self.root.join(path));
        if self.policy.is_confined && !real.starts_with(&self.root) {
            return Err(FileError::OutsideRoot(self.root.clone()));
        }
        Ok(real)
    }

    /// The real path of a folder that the client may read, if that is what `path` names.
    pub fn folder(&self, path: &Path) -> Option<PathBuf> {
        self.reach(path).ok().filter(|real| real.is_dir())
    }

    /// A path that may be read. Resolving one takes a system call for each of its parts, so only confinement does.
    pub(crate) fn readable(&self, path: &Path) -> Result<PathBuf, FileError> {
        if self.policy.is_confined { self.reach(path) } else { Ok(self.root.join(path)) }
    }

    /// The text of a file that counts for this client. `path` comes from [`Session::reach`].
    pub(crate) fn version(&self, path: &Path) -> Result<Version, FileError> {
        let documents = &self.store.documents;
        if self.policy.text_source == TextSource::AnyBuffer {
            return documents.shared_version(path);
        }
        // An editor may have both the source and the short form open, and then the one that it has edited counts.
        let mut own = documents.buffers_of(path);
        own.retain(|buffer| buffer.session_id == self.id);
        if own.len() > 1 {
            own.sort_by_key(|buffer| {
                (buffer.is_untouched.load(Ordering::Relaxed), buffer.standing() != Standing::Edited)
            });
        }
        match own.into_iter().next() {
            Some(own) => Ok(Version::of_buffer(own)),
            None => documents.disk_version(path),
        }
    }
}

impl Files for Session {
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError> {
        let real = self.reach(path)?;
        if real.exists() || !self.store.documents.buffers_of(&real).is_empty() {
            Ok(real)
        } else {
            Err(FileError::Missing)
        }
    }

    fn document(&self, path: &Path) -> Result<Arc<Document>, FileError> {
        // Most folders hand nothing down, and no buffer can stand in for the file here.
        if self.policy.text_source == TextSource::Disk && matches!(self.root.join(path).try_exists(), Ok(false)) {
            return Err(FileError::Missing);
        }
        Ok(self.version(&self.reach(path)?)?.document)
    }

    fn text(&self, path: &Path) -> Result<String, FileError> {
        disk::read(&self.readable(path)?)
    }

    fn settings_in(&self, folder: &Path) -> Vec<String> {
        let Ok(folder) = self.readable(folder) else { return Vec::new() };
        self.store.listings.settings_in(&folder, self.is_one_command.load(Ordering::Relaxed))
    }
}
