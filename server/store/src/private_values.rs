//! Keeps a value in the project's private environment file, and that file out of Git.

use crate::documents::disk;
use crate::{Event, Session, StateError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use voiden_ls_format::lines;
use voiden_ls_project::env_file::VariablePlace;
use voiden_ls_project::{Environment, FileError, Project, SelectionError};

#[derive(Debug, thiserror::Error)]
pub enum VariableError {
    #[error("select an environment first: {0}")]
    NoEnvironment(#[from] SelectionError),
    #[error(transparent)]
    State(#[from] StateError),
    #[error(transparent)]
    WrongEnvironment(SelectionError),
    #[error("`{0}` {1}")]
    Unreadable(String, FileError),
    #[error("`{0}` cannot be written: {1}")]
    Unwritable(String, io::Error),
    #[error("`{0}` is laid out in a way that cannot be added to; define the variable there by hand")]
    Layout(String),
    #[error("Git tracks `{0}`, so it is no place for a secret; run `git rm --cached` on it first")]
    Tracked(String),
    #[error("`{0}` is no name for {1}; use letters, digits, `_` and `-`")]
    BadName(String, &'static str),
    #[error("`{0}` is a secret, which only the person sets; name it among `secrets`, with no value")]
    Secret(String),
    #[error("`{0}` is also set in `{1}`, which would hide the new value; ask the person to change it there")]
    Hidden(String, String),
}

impl Session {
    /// Defines `name` for the selected environment, and returns the name of the file that holds it.
    pub fn define_privately(
        &self,
        project: &Project,
        environment: &Environment,
        name: &str,
        value: &str,
    ) -> Result<String, VariableError> {
        let place = VariablePlace::private(project, environment, self)?;
        let shown = project.name_of(&place.path);
        self.keep_out_of_git(project, &shown)?;
        self.create_privately(project, &place.path)?;
        self.rewrite(project, &place.path, |text| place.with_variable(text, name, value))?;
        Ok(shown)
    }

    /// Makes an empty file that only its owner can read, unless it is there.
    pub(crate) fn create_privately(&self, project: &Project, path: &Path) -> Result<(), VariableError> {
        let real = self.reach(path).map_err(|error| VariableError::Unreadable(project.name_of(path), error))?;
        if real.exists() {
            return Ok(());
        }
        create_owner_only(&real).map_err(|error| VariableError::Unwritable(project.name_of(path), error))
    }

    /// `file` is a path from the project's root. A project that is no repository yet gets the line all the same.
    pub fn keep_out_of_git(&self, project: &Project, file: &str) -> Result<(), VariableError> {
        // Git answers 0 for ignored, and 1 for a file that no pattern covers or that it already tracks.
        let verdict = || {
            let mut git = Command::new("git");
            git.env_clear().envs(self.os_environment.iter()).current_dir(&project.root);
            git.args(["check-ignore", "--quiet", "--", file]).output().ok()?.status.code()
        };
        if verdict() == Some(0) {
            return Ok(());
        }
        self.add_to_gitignore(project, file)?;
        if verdict() == Some(1) { Err(VariableError::Tracked(file.to_owned())) } else { Ok(()) }
    }

    pub(crate) fn add_to_gitignore(&self, project: &Project, file: &str) -> Result<(), VariableError> {
        let pattern = format!("/{file}");
        self.rewrite(project, &project.root.join(".gitignore"), |text| {
            let is_listed = text.lines().any(|line| line == pattern);
            Some(if is_listed { text.to_owned() } else { lines::appended(text, &format!("{pattern}\n")) })
        })
    }

    pub(crate) fn rewrite(
        &self,
        project: &Project,
        path: &Path,
        change: impl Fn(&str) -> Option<String>,
    ) -> Result<(), VariableError> {
        let (real, text, new_text) = self.rewritten(project, path, change)?;
        let written = self.store.state.replace_file(&real, &text, &new_text);
        written.map_err(|error| VariableError::Unwritable(project.name_of(path), error))?;
        self.store.announce(&Event::Path(real));
        Ok(())
    }

    /// The real path of a file, its text, and what `change` would make of that.
    pub(crate) fn rewritten(
        &self,
        project: &Project,
        path: &Path,
        change: impl Fn(&str) -> Option<String>,
    ) -> Result<(PathBuf, String, String), VariableError> {
        let shown = || project.name_of(path);
        let real = self.reach(path).map_err(|error| VariableError::Unreadable(shown(), error))?;
        let text = match disk::read(&real) {
            Err(FileError::Missing) => String::new(),
            read => read.map_err(|error| VariableError::Unreadable(shown(), error))?,
        };
        let new_text = change(&text).ok_or_else(|| VariableError::Layout(shown()))?;
        Ok((real, text, new_text))
    }
}

fn create_owner_only(path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // A temporary file is readable by its owner alone, and stays so.
    tempfile::NamedTempFile::new_in(folder)?.persist_noclobber(path)?;
    Ok(())
}
