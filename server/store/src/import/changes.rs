//! What an import is going to write, and the writing of it.

use super::ImportError;
use super::sources::Data;
use crate::documents::disk::read_bytes;
use crate::edit::Appending;
use crate::{Event, Session, git};
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use voiden_ls_convert::import::{EnvironmentFiles, NewProject, Note};
use voiden_ls_format::lines;
use voiden_ls_model::scoped::{COLLECTION, GLOBALS};
use voiden_ls_model::{find_secrets, json_text};
use voiden_ls_project::env_file::{self, VariablePlace};
use voiden_ls_project::{Files, Project};

const PUBLIC_FILE: &str = ".voiden/env-public.yaml";
const PRIVATE_FILE: &str = ".voiden/env-private.yaml";

enum Change {
    Create {
        bytes: Vec<u8>,
        is_private: bool,
    },
    Copy(PathBuf),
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

fn unwritable(path: &Path, error: impl std::fmt::Display) -> ImportError {
    ImportError::Unwritable(path.to_owned(), error.to_string())
}

fn escaped_pattern(name: &str) -> String {
    name.chars().flat_map(|c| "\\*?[".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Whether its owner keeps a file out of Git, or it is an upload that spells out a secret.
fn is_private(file: &Path, name: &str) -> bool {
    let has_secret = |bytes: Vec<u8>| str::from_utf8(&bytes).is_ok_and(|text| !find_secrets(text).is_empty());
    git::is_ignored(file) || (name.starts_with("uploads/") && read_bytes(file).is_ok_and(has_secret))
}

/// The variables that a project's environments have.
pub(super) fn defined_names(root: &Path) -> Vec<String> {
    let names_in = |path: PathBuf| env_file::defined_names(&path, &fs::read_to_string(&path).unwrap_or_default());
    [PUBLIC_FILE, PRIVATE_FILE].into_iter().flat_map(|name| names_in(root.join(name))).map(|name| name.value).collect()
}

impl Changes {
    /// Adds a new file below `root`. The folder that it goes into must not be a link, which could lead anywhere.
    fn add_new(&mut self, root: &Path, name: &str, change: Change) -> Result<(), ImportError> {
        let path = root.join(name);
        let link = path.ancestors().take_while(|it| Some(*it) != root.parent()).find(|it| it.is_symlink());
        if let Some(taken) = link.or(Some(&*path).filter(|path| path.exists() || self.0.contains_key(*path))) {
            return Err(ImportError::InTheWay(taken.to_owned()));
        }
        self.0.insert(path, change);
        Ok(())
    }

    /// Changes a file's text, which is empty if the file is new.
    fn edit(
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

    fn ignore(&mut self, root: &Path, name: &str) -> Result<(), ImportError> {
        self.append_lines(&root.join(".gitignore"), [format!("/{}", escaped_pattern(name))])
    }

    /// Gives the path that the data has in the project. A copy that holds secrets is kept out of Git.
    pub(super) fn add_data(&mut self, root: &Path, data: &Data) -> Result<String, ImportError> {
        if data.real_path.starts_with(root) {
            return Ok(Project::name_in(root, &data.real_path));
        }
        let name = format!("iterations.{}", data.real_path.extension().unwrap_or("csv".as_ref()).to_string_lossy());
        if data.has_secret {
            self.ignore(root, &name)?;
        }
        self.add_new(root, &name, Change::Create { bytes: data.bytes.clone(), is_private: data.has_secret })?;
        Ok(name)
    }

    /// Gives a note for each variable that keeps the value that it has.
    pub(super) fn add_project(
        &mut self,
        session: &Session,
        root: &Path,
        project: NewProject,
        earlier_files: &[String],
    ) -> Result<Vec<Note>, ImportError> {
        let mut notes = Vec::new();
        let has_dotenv = session.settings_in(root).iter().any(|name| name.starts_with(".env."));
        if has_dotenv && !root.join(PUBLIC_FILE).exists() {
            return Err(unwritable(&root.join(PUBLIC_FILE), "it would hide the project's `.env` environments"));
        }
        if project.environments.has_private() {
            self.ignore(root, PRIVATE_FILE)?;
        }
        for (name, is_private) in [(PUBLIC_FILE, false), (PRIVATE_FILE, true)] {
            let (path, environments) = (root.join(name), &project.environments);
            if root.join(PUBLIC_FILE).exists() {
                notes.extend(self.add_variables(root, &path, environments, is_private, !earlier_files.is_empty())?);
            } else if !is_private || environments.has_private() {
                self.add_new(
                    root,
                    name,
                    Change::Create { bytes: environments.text(is_private).into_bytes(), is_private },
                )?;
            }
        }
        for (name, text) in project.files {
            if earlier_files.contains(&name) {
                self.0.insert(root.join(name), Change::AddSections(text.trim_end().to_owned()));
            } else {
                self.add_new(root, &name, Change::Create { bytes: text.into_bytes(), is_private: false })?;
            }
        }
        for (name, from) in project.copies {
            if is_private(&from, &name) {
                self.ignore(root, &name)?;
                let message = "this copy may hold a secret, so Git ignores it".to_owned();
                notes.push(Note { place: name.clone(), message, fails: false });
            }
            self.add_new(root, &name, Change::Copy(from))?;
        }
        Ok(notes)
    }

    /// Adds to the environments of a project. They go below the parents that an earlier import has made.
    fn add_variables(
        &mut self,
        root: &Path,
        path: &Path,
        new: &EnvironmentFiles,
        is_private: bool,
        is_repeat: bool,
    ) -> Result<Vec<Note>, ImportError> {
        let read = |name| fs::read_to_string(root.join(name)).unwrap_or_default();
        let (texts, mut notes, mut parents) = ([read(PUBLIC_FILE), read(PRIVATE_FILE)], Vec::new(), Vec::new());
        let known_names = defined_names(root);
        for parent in [GLOBALS, COLLECTION].map(str::to_owned) {
            if VariablePlace::at(path, &[&parents[..], std::slice::from_ref(&parent)].concat()).is_parent_in(&texts[0])
            {
                parents.push(parent);
            }
        }
        for definition in new.definitions.iter().filter(|it| it.is_private == is_private && !it.value.is_null()) {
            let (name, own) = (&definition.name, definition.environment.last().cloned().unwrap_or_default());
            let depth = parents.iter().position(|parent| *parent == own).unwrap_or(parents.len());
            let place = VariablePlace::at(path, &[&parents[..depth], &[own]].concat());
            // The environments of a description may have been renamed, and their values changed, on purpose.
            if is_repeat && known_names.contains(name) {
                continue;
            }
            if texts.iter().any(|text| place.has_in(text, name)) {
                let message = format!("`{name}` keeps the value that it has");
                notes.push(Note { place: Project::name_in(root, path), message, fails: false });
                continue;
            }
            self.edit(path, is_private, |text| place.with_variable(text, name, &json_text::plain(&definition.value)))?;
        }
        Ok(notes)
    }

    /// Says whether it has made the `package.json`. One that is there is left as it is.
    pub(super) fn add_packages(&mut self, folder: &Path, packages: &BTreeMap<&str, &str>) -> Result<bool, ImportError> {
        if packages.is_empty() || folder.join("package.json").exists() {
            return Ok(false);
        }
        let text = format!("{:#}\n", serde_json::json!({ "private": true, "dependencies": packages }));
        self.add_new(folder, "package.json", Change::Create { bytes: text.into_bytes(), is_private: false })?;
        self.ignore(folder, "node_modules/")?;
        Ok(true)
    }

    /// New files come first, and are removed again if anything fails.
    pub(super) async fn write(mut self, session: &Session) -> Result<(), ImportError> {
        self.0.sort_by_cached_key(|_, change| match change {
            Change::Create { .. } | Change::Copy(_) => 0,
            Change::AddSections(_) => 1,
            Change::Extend { .. } => 2,
        });
        let mut created = Vec::new();
        for (path, change) in &self.0 {
            let written = match change {
                Change::Create { bytes, is_private } => {
                    create(path, *is_private, &mut created).and_then(|mut it| it.write_all(bytes))
                }
                Change::Copy(from) => create(path, false, &mut created)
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
