//! Keeps a value in the project's private environment file, and that file out of Git.

use crate::documents::disk;
use crate::{Event, Session, real_path};
use std::io;
use std::path::Path;
use std::process::Command;
use voiden_ls_format::lines;
use voiden_ls_project::env_file::PrivatePlace;
use voiden_ls_project::{Environment, FileError, Project, SelectionError};

#[derive(Debug, thiserror::Error)]
pub enum PrivateValueError {
    #[error("select an environment first: {0}")]
    NoEnvironment(#[from] SelectionError),
    #[error("`{0}` {1}")]
    Unreadable(String, FileError),
    #[error("`{0}` cannot be written: {1}")]
    Unwritable(String, io::Error),
    #[error("`{0}` is laid out in a way that cannot be added to; define the variable there by hand")]
    Layout(String),
    #[error("Git tracks `{0}`, so it is no place for a secret; run `git rm --cached` on it first")]
    Tracked(String),
}

impl Session {
    /// Defines `name` for the selected environment, and returns the name of the file that holds it.
    pub fn define_privately(
        &self,
        project: &Project,
        environment: &Environment,
        name: &str,
        value: &str,
    ) -> Result<String, PrivateValueError> {
        let place = PrivatePlace::find(project, environment, self)?;
        let shown = project.name_of(&place.path);
        self.keep_out_of_git(project, &shown)?;
        if !place.path.exists() {
            create_owner_only(&place.path).map_err(|error| PrivateValueError::Unwritable(shown.clone(), error))?;
        }
        self.rewrite(project, &place.path, |text| place.with_variable(text, name, value))?;
        self.store.announce(&Event::Path(real_path(&place.path)));
        Ok(shown)
    }

    /// `file` is a path from the project's root. A project that is no repository yet gets the line all the same.
    pub fn keep_out_of_git(&self, project: &Project, file: &str) -> Result<(), PrivateValueError> {
        // Git answers 0 for ignored, and 1 for a file that no pattern covers or that it already tracks.
        let verdict = || {
            let mut git = Command::new("git");
            git.env_clear().envs(self.os_environment.iter()).current_dir(&project.root);
            git.args(["check-ignore", "--quiet", "--", file]).output().ok()?.status.code()
        };
        if verdict() == Some(0) {
            return Ok(());
        }
        let pattern = format!("/{file}");
        self.rewrite(project, &project.root.join(".gitignore"), |text| {
            let is_listed = text.lines().any(|line| line == pattern);
            Some(if is_listed { text.to_owned() } else { lines::appended(text, &format!("{pattern}\n")) })
        })?;
        if verdict() == Some(1) { Err(PrivateValueError::Tracked(file.to_owned())) } else { Ok(()) }
    }

    fn rewrite(
        &self,
        project: &Project,
        path: &Path,
        change: impl Fn(&str) -> Option<String>,
    ) -> Result<(), PrivateValueError> {
        let shown = || project.name_of(path);
        let real = self.reach(path).map_err(|error| PrivateValueError::Unreadable(shown(), error))?;
        let text = match disk::read(&real) {
            Err(FileError::Missing) => String::new(),
            read => read.map_err(|error| PrivateValueError::Unreadable(shown(), error))?,
        };
        let new_text = change(&text).ok_or_else(|| PrivateValueError::Layout(shown()))?;
        self.store
            .state
            .replace_file(&real, &text, &new_text)
            .map_err(|error| PrivateValueError::Unwritable(shown(), error))
    }
}

fn create_owner_only(path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // A temporary file is readable by its owner alone, and stays so.
    tempfile::NamedTempFile::new_in(folder)?.persist_noclobber(path)?;
    Ok(())
}
