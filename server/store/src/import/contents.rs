//! The changes that a new project makes: its files, its variables, and what Git has to ignore of them.

use super::ImportError;
use super::changes::{Change, Changes, unwritable};
use super::sources::Data;
use crate::documents::disk::read_bytes;
use crate::{Session, git};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use voiden_ls_convert::import::{EnvironmentFiles, NewProject, Note};
use voiden_ls_model::scoped::{COLLECTION, GLOBALS};
use voiden_ls_model::{find_secrets, json_text};
use voiden_ls_project::env_file::{self, VariablePlace};
use voiden_ls_project::{Files, Project};

const PUBLIC_FILE: &str = ".voiden/env-public.yaml";
const PRIVATE_FILE: &str = ".voiden/env-private.yaml";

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
    fn ignore(&mut self, root: &Path, name: &str) -> Result<(), ImportError> {
        let mut pattern = String::from("/");
        for character in name.chars() {
            if "\\*?[".contains(character) {
                pattern.push('\\');
            }
            pattern.push(character);
        }
        self.append_lines(&root.join(".gitignore"), [pattern])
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
                self.add_sections(root.join(name), &text);
            } else {
                self.add_new(root, &name, Change::Create { bytes: text.into_bytes(), is_private: false })?;
            }
        }
        for (name, from) in project.copies {
            let is_private = is_private(&from, &name);
            if is_private {
                self.ignore(root, &name)?;
                let message = "this copy may hold a secret, so Git ignores it".to_owned();
                notes.push(Note { place: name.clone(), message, fails: false });
            }
            self.add_new(root, &name, Change::Copy { from, is_private })?;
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
}
