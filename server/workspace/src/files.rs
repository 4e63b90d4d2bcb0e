//! The files as one session sees them. For an agent this is where confinement is enforced, for every read and write.

use crate::store::{Snapshot, disk};
use crate::{Role, Session, is_void_file, real_path};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use voiden_ls_format::Document;
use voiden_ls_project::{FileError, Files};

impl Session {
    /// For a command that opens many files, each once. Few stay parsed, and each folder is listed only once,
    /// without its `.void` files, which say nothing about the project.
    pub fn expect_many_files(&mut self) {
        self.listings = Some(Default::default());
        self.workspace.store.reads_in_passing.store(true, Ordering::Relaxed);
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = self.reach(folder).ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
        let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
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
        Ok(self.snapshot(&self.reach(path)?)?.document)
    }

    fn text(&self, path: &Path) -> Result<String, FileError> {
        disk::read(&self.reach(path)?)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let Some(listings) = &self.listings else { return self.list(folder) };
        let others = || self.list(folder).into_iter().filter(|name| !is_void_file(name.as_ref())).collect();
        listings.lock().entry(folder.to_owned()).or_insert_with(others).clone()
    }
}
