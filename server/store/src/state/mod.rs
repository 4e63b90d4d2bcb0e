//! What is kept between runs, in a folder that only its owner can read.

mod bases;
mod captures;
mod clearings;
mod file;
mod history;
mod plugins;
mod preferences;
mod tokens;
mod unshared;
mod verdicts;

pub use captures::CaptureChanges;
pub use file::StateError;
pub use history::History;
pub use unshared::UnsharedMark;

use std::fs::{DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use uuid::Uuid;

#[derive(Clone, Debug)]
pub struct StateDir {
    path: PathBuf,
}

impl StateDir {
    /// Never derived from `XDG_*` or `TMPDIR`: MCP hosts strip those, and an agent would get a store of its own.
    pub fn from_environment() -> io::Result<Self> {
        let chosen = std::env::var_os("VOIDEN_LS_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(std::env::home_dir()?.join(".voiden").join("ls")));
        let path = path.ok_or_else(|| io::Error::other("there is no home folder; set `VOIDEN_LS_HOME`"))?;
        Ok(Self::at(std::path::absolute(path)?))
    }

    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates a folder inside, and this one with it.
    pub fn folder(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map(|()| path)
    }

    /// Waits until no other process is writing `target`. The lock lives here, so that projects stay clean.
    pub(crate) fn lock(&self, target: &Path) -> io::Result<File> {
        let file = self.lock_file(target)?;
        file.lock().map(|()| file)
    }

    fn lock_file(&self, target: &Path) -> io::Result<File> {
        File::create(self.folder("locks")?.join(name_for(target)))
    }

    /// Where a project's file of this name is kept.
    pub fn project_file(&self, root: &Path, name: &str) -> PathBuf {
        self.path.join("projects").join(name_for(root)).join(name)
    }
}

/// Stored files are found by this name, so it must never change.
pub(crate) fn name_for(path: &Path) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, path.to_string_lossy().as_bytes()).simple().to_string()
}
