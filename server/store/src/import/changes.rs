//! What an import is going to write, and the writing of it.

use super::ImportError;
use crate::edit::Appending;
use crate::{Event, Session};
use indexmap::IndexMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use voiden_ls_format::lines;

pub(super) enum Change {
    Create {
        bytes: Vec<u8>,
        is_private: bool,
    },
    Copy {
        from: PathBuf,
        is_private: bool,
    },
    /// A text that only adds to the one before it.
    Extend {
        before: String,
        after: String,
    },
    /// Sections for a `.void` file, which an editor may have open.
    AddSections(String),
}

/// The change to each file, by its real path.
#[derive(Default)]
pub(super) struct Changes(IndexMap<PathBuf, Change>);

pub(super) fn unwritable(path: &Path, error: impl std::fmt::Display) -> ImportError {
    ImportError::Unwritable(path.to_owned(), error.to_string())
}

impl Changes {
    /// Adds a new file below `root`. The folder that it goes into must not be a link, which could lead anywhere.
    pub(super) fn add_new(&mut self, root: &Path, name: &str, change: Change) -> Result<(), ImportError> {
        let path = root.join(name);
        let link = path.ancestors().take_while(|it| Some(*it) != root.parent()).find(|it| it.is_symlink());
        if let Some(taken) = link.or(Some(&*path).filter(|path| path.exists() || self.0.contains_key(*path))) {
            return Err(ImportError::InTheWay(taken.to_owned()));
        }
        self.0.insert(path, change);
        Ok(())
    }

    /// Changes a file's text, which is empty if the file is new.
    pub(super) fn edit(
        &mut self,
        path: &Path,
        is_private: bool,
        change: impl FnOnce(&str) -> Option<String>,
    ) -> Result<(), ImportError> {
        let refusal = || unwritable(path, "it is laid out in a way that cannot be added to");
        let new = match self.0.shift_remove(path) {
            Some(Change::Extend { before, after }) => {
                Change::Extend { after: change(&after).ok_or_else(refusal)?, before }
            }
            Some(Change::Create { bytes, is_private }) => Change::Create {
                bytes: change(&String::from_utf8_lossy(&bytes)).ok_or_else(refusal)?.into_bytes(),
                is_private,
            },
            _ if path.exists() => {
                let before = fs::read_to_string(path).map_err(|error| unwritable(path, error))?;
                Change::Extend { after: change(&before).ok_or_else(refusal)?, before }
            }
            _ => Change::Create { bytes: change("").ok_or_else(refusal)?.into_bytes(), is_private },
        };
        self.0.insert(path.to_owned(), new);
        Ok(())
    }

    /// Adds the lines that a file does not have yet.
    pub(super) fn append_lines(
        &mut self,
        path: &Path,
        new_lines: impl IntoIterator<Item = String>,
    ) -> Result<(), ImportError> {
        self.edit(path, false, |text| {
            let known: std::collections::HashSet<&str> = text.lines().collect();
            let missing: String =
                new_lines.into_iter().filter(|line| !known.contains(line.as_str())).map(|line| line + "\n").collect();
            Some(if missing.is_empty() { text.to_owned() } else { lines::appended(text, &missing) })
        })
    }

    /// Adds sections to a file that is there.
    pub(super) fn add_sections(&mut self, path: PathBuf, text: &str) {
        match self.0.get_mut(&path) {
            Some(Change::AddSections(earlier)) => earlier.extend(["\n\n", text.trim_end()]),
            _ => drop(self.0.insert(path, Change::AddSections(text.trim_end().to_owned()))),
        }
    }

    /// New files come first, and are removed again if anything fails.
    pub(super) async fn write(mut self, session: &Session) -> Result<(), ImportError> {
        self.0.sort_by_cached_key(|_, change| match change {
            Change::Create { .. } | Change::Copy { .. } => 0,
            Change::AddSections(_) => 1,
            Change::Extend { .. } => 2,
        });
        let mut created = Vec::new();
        for (path, change) in &self.0 {
            let written = match change {
                Change::Create { bytes, is_private } => {
                    create(path, *is_private, &mut created).and_then(|mut it| it.write_all(bytes))
                }
                Change::Copy { from, is_private } => create(path, *is_private, &mut created)
                    .and_then(|mut it| io::copy(&mut File::open(from)?, &mut it).map(drop)),
                Change::Extend { before, after } if before == after => Ok(()),
                Change::Extend { before, after } => session.store.state.replace_file(path, before, after),
                Change::AddSections(text) => session
                    .write(path, None, &Appending(text.clone()))
                    .await
                    .map(drop)
                    .map_err(|it| io::Error::other(it.to_string())),
            };
            if let Err(error) = written {
                for path in created.iter().rev() {
                    // What cannot be removed stays.
                    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
                }
                return Err(unwritable(path, error));
            }
        }
        for path in self.0.into_keys() {
            session.store.announce(&Event::Path(path));
        }
        Ok(())
    }
}

/// Makes a file and the folders that it needs, and adds each to `created`.
fn create(path: &Path, is_private: bool, created: &mut Vec<PathBuf>) -> io::Result<File> {
    let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        created.push(folder.to_owned());
    }
    let file = if is_private {
        // A temporary file is readable by its owner alone, and stays so.
        tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?.persist_noclobber(path)?
    } else {
        File::create_new(path)?
    };
    created.push(path.to_owned());
    Ok(file)
}
