//! Where a file's project starts, and what the paths in the file mean.

use crate::profiles::profile_of_file;
use crate::{FileError, Files};
use std::path::{Path, PathBuf};
use voiden_ls_format::{Code, Problem, Text};

pub const INHERITED_FILE: &str = ".voiden-inherited.void";
/// Takes the place of a file's name for sections that are in none.
pub const UNSAVED_FILE: &str = "(not saved)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub root: PathBuf,
    /// Where it was found from. The `.env.NAME` files on the way there are environments too.
    pub folder: PathBuf,
    /// The folder that the editor, agent or command was started on.
    client_root: PathBuf,
}

impl Project {
    /// The project of the files in `folder`. An agent's [`Files`] shows nothing above its root, so the search ends there.
    pub fn find(folder: &Path, client_root: &Path, home: Option<&Path>, files: &dyn Files) -> Self {
        let mut git_top_level = None;
        let marked = folder.ancestors().find(|folder| {
            let names = files.settings_in(folder);
            let holds = |wanted: &str| names.iter().any(|name| name == wanted);
            git_top_level = git_top_level.or(holds(".git").then_some(*folder));
            (holds(".voiden") && Some(*folder) != home) || names.iter().any(|name| profile_of_file(name).is_some())
        });
        let root =
            marked.or(git_top_level).unwrap_or(if folder.starts_with(client_root) { client_root } else { folder });
        Self { root: root.to_owned(), folder: folder.to_owned(), client_root: client_root.to_owned() }
    }

    /// Finds a link's target or an upload. A leading `/` means the project root.
    pub fn locate(&self, written: &str, from_file: &Path, files: &dyn Files) -> Result<PathBuf, FileError> {
        let relative = written.replace('\\', "/");
        let other_bases = from_file.ancestors().skip(1).filter(|folder| {
            *folder != self.root && (folder.starts_with(&self.root) || folder.starts_with(&self.client_root))
        });
        let mut attempts = std::iter::once(self.root.as_path())
            .chain(other_bases)
            .map(|base| files.locate(&base.join(relative.trim_start_matches('/'))));
        attempts.find(|attempt| attempt != &Err(FileError::Missing)).unwrap_or(Err(FileError::Missing))
    }

    /// Like [`Project::locate`], but an absolute path may also mean just what it says.
    pub fn locate_upload(&self, written: &str, from_file: &Path, files: &dyn Files) -> Result<PathBuf, FileError> {
        match self.locate(written, from_file, files) {
            Err(FileError::Missing) if Path::new(written).is_absolute() => files.locate(Path::new(written)),
            found => found,
        }
    }

    pub fn broken_link(&self, written: &Text, error: &FileError) -> Problem {
        let problem = Problem::error(Code::BrokenLink, written.span, format!("`{}` {error}", written.value));
        match error {
            FileError::Missing => {
                problem.with_help(format!("paths start at the project root, `{}`", self.root.display()))
            }
            _ => problem,
        }
    }

    /// The folders from `folder` up to the root, nearest first.
    pub fn folders_up_from<'a>(&self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        folder.ancestors().take_while(|folder| folder.starts_with(&self.root))
    }

    /// A path as messages show it: from the root, with `/`.
    pub fn name_of(&self, path: &Path) -> String {
        Self::name_in(&self.root, path)
    }

    /// Like [`Project::name_of`], for the project at `root`.
    pub fn name_in(root: &Path, path: &Path) -> String {
        path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
