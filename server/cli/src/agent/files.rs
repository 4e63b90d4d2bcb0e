//! A project's files, each replaced in one step. An empty text stands for a file that is not there.

use anyhow::{Context, ensure};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use voiden_ls_format::lines;
use voiden_ls_store::{StateDir, real_path};

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_NOTE: &str = "# voiden-ls agent: this holds paths of one machine";

pub(super) struct ProjectFiles {
    pub(super) root: PathBuf,
    pub(super) state: StateDir,
}

impl ProjectFiles {
    pub(super) fn open(folder: &Path) -> anyhow::Result<Self> {
        ensure!(folder.is_dir(), "`{}` is not a folder", folder.display());
        Ok(Self { root: real_path(folder), state: StateDir::from_environment()? })
    }

    pub(super) fn read(&self, name: &str) -> anyhow::Result<String> {
        match std::fs::read_to_string(self.root.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.with_context(|| format!("{name} cannot be read")),
        }
    }

    pub(super) fn write(&self, name: &str, before: &str, after: &str) -> anyhow::Result<()> {
        let path = self.root.join(name);
        let written = match after {
            _ if after == before => Ok(()),
            "" => std::fs::remove_file(&path).map(|()| self.remove_empty_folders(&path)),
            _ => self.state.replace_file(&real_path(&path), before, after),
        };
        written.with_context(|| format!("{name} cannot be written"))
    }

    /// Removes the folders that held only what was at `path`.
    fn remove_empty_folders(&self, path: &Path) {
        for folder in path.ancestors().skip(1) {
            if folder == self.root || std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
    }

    pub(super) fn ignore(&self, name: &str) -> anyhow::Result<()> {
        let before = self.read(IGNORE_FILE)?;
        let is_in_git = self.root.ancestors().any(|folder| folder.join(".git").exists());
        if !is_in_git || before.lines().any(|line| line.trim_start_matches('/') == name) {
            return Ok(());
        }
        self.write(IGNORE_FILE, &before, &lines::appended(&before, &ignore_lines(name)))
    }

    pub(super) fn stop_ignoring(&self, name: &str) -> anyhow::Result<()> {
        let before = self.read(IGNORE_FILE)?;
        self.write(IGNORE_FILE, &before, &before.replace(&lines::like(&before, &ignore_lines(name)), ""))
    }
}

fn ignore_lines(name: &str) -> String {
    format!("{IGNORE_NOTE}\n/{name}\n")
}
