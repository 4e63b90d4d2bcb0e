//! The files as one session sees them. For an agent this is where confinement is enforced, for every read and write.

use crate::store::{Snapshot, disk};
use crate::{Role, Session, real_path};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_format::Document;
use voiden_ls_project::{FileError, Files, is_setting};

impl Session {
    /// For a command that opens many files, each once. Few stay parsed, and each folder is listed only once.
    pub fn expect_many_files(&mut self) {
        self.listings = Some(Default::default());
        self.workspace.store.reads_in_passing.store(true, Ordering::Relaxed);
    }

    /// For a command that runs nothing which could change one. Each folder's environment is read only once.
    pub fn expect_steady_environments(&mut self) {
        self.environments = Some(Default::default());
    }

    /// Sorted; none if the folder cannot be read.
    pub fn names_in(&self, folder: &Path, is_wanted: fn(&str) -> bool) -> Vec<String> {
        let entries = self.reach(folder).ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(|name| is_wanted(name)).collect();
        names.sort_unstable();
        names
    }

    /// The real path, whether or not anything is there, so that a refusal says nothing about what lies outside.
    pub(crate) fn reach(&self, path: &Path) -> Result<PathBuf, FileError> {
        let real = real_path(&self.root.join(path));
        if matches!(self.role, Role::Agent) && !real.starts_with(&self.root) {
            return Err(FileError::OutsideRoot(self.root.clone()));
        }
        Ok(real)
    }

    /// `path` comes from [`Session::reach`].
    pub(crate) fn snapshot(&self, path: &Path) -> Result<Snapshot, FileError> {
        let store = &self.workspace.store;
        if matches!(self.role, Role::Agent) {
            return store.shared_snapshot(path);
        }
        match store.buffers_of(path).into_iter().find(|buffer| buffer.session_id == self.id) {
            Some(own) => Ok(Snapshot::of_buffer(own)),
            None => store.disk_snapshot(path),
        }
    }
}

impl Files for Session {
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError> {
        let real = self.reach(path)?;
        let is_there = real.exists() || !self.workspace.store.buffers_of(&real).is_empty();
        is_there.then_some(real).ok_or(FileError::Missing)
    }

    fn document(&self, path: &Path) -> Result<Arc<Document>, FileError> {
        // Most folders hand nothing down, and a command has no buffer that could stand in for the file.
        if matches!(self.role, Role::CommandLine) && self.root.join(path).try_exists().is_ok_and(|is_there| !is_there) {
            return Err(FileError::Missing);
        }
        Ok(self.snapshot(&self.reach(path)?)?.document)
    }

    fn text(&self, path: &Path) -> Result<String, FileError> {
        // Resolving a path takes a system call for each of its parts, and only confinement needs it here.
        disk::read(&if matches!(self.role, Role::Agent) { self.reach(path)? } else { self.root.join(path) })
    }

    fn settings_in(&self, folder: &Path) -> Vec<String> {
        let list = || self.names_in(folder, is_setting);
        let Some(listings) = &self.listings else { return list() };
        listings.lock().entry(folder.to_owned()).or_insert_with(list).clone()
    }
}
