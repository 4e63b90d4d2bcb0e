//! What an import has done, and what is left to do, for a person to read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use voiden_ls_convert::import::{NewProject, Note};
use voiden_ls_format::quoted_list;
use voiden_ls_project::INHERITED_FILE;

#[derive(Default)]
pub struct Summary {
    /// The folder, as the caller has named it.
    into: PathBuf,
    pub request_count: usize,
    /// The `.void` files that a run takes, from that folder and in the order of a run.
    pub files: Vec<String>,
    pub notes: Vec<Note>,
    scripted_files: Vec<String>,
    environments: Vec<String>,
    /// Whether environments have come without requests, and so may have joined others.
    pub(super) adds_environment: bool,
    private_files: Vec<String>,
    undefined: BTreeSet<String>,
    /// What installs the libraries of the scripts.
    install_command: Option<String>,
}

impl Summary {
    pub(super) fn new(into: &Path) -> Self {
        Self { into: into.to_owned(), ..Self::default() }
    }

    /// `folder` is the project's, from the one that is imported into.
    pub(super) fn add(&mut self, folder: &str, project: &mut NewProject) {
        let in_folder = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        self.request_count += project.request_count;
        self.files.extend(
            project.files.iter().filter(|(name, _)| !name.ends_with(INHERITED_FILE)).map(|(name, _)| in_folder(name)),
        );
        self.scripted_files.extend(project.scripted_files.iter().map(|name| in_folder(name)));
        self.private_files.extend(project.environments.has_private().then(|| in_folder(".voiden/env-private.yaml")));
        self.undefined.extend(project.undefined.drain(..));
        self.notes.append(&mut project.notes);
        if project.environments.names.len() > self.environments.len() {
            self.environments.clone_from(&project.environments.names);
        }
    }

    pub(super) fn add_notes(&mut self, notes: Vec<Note>) {
        self.notes.extend(notes);
    }

    pub(super) fn set_packages(&mut self, packages: &BTreeMap<&str, &str>, are_listed: bool) {
        let named = packages.iter().filter(|_| !are_listed).map(|(name, version)| format!(" \"{name}@{version}\""));
        self.install_command = (!packages.is_empty()).then(|| format!("npm install{}", named.collect::<String>()));
    }

    fn headline(&self) -> String {
        let (count, into) = (self.request_count, self.into.display());
        match count {
            0 => format!("There was no new request to import into {into}."),
            1 => format!("Imported 1 request into {into}."),
            _ => format!("Imported {count} requests into {into}."),
        }
    }
}

fn list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, title: &str, lines: impl Iterator<Item = T>) -> fmt::Result {
    for (index, line) in lines.enumerate() {
        if index == 0 {
            write!(f, "\n\n{title}")?;
        }
        write!(f, "\n  {line}")?;
    }
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        let notes = |fails: bool| {
            self.notes.iter().filter(move |it| it.fails == fails).map(|it| format!("{}: {}", it.place, it.message))
        };
        list(f, "Not carried over, so that each of these requests fails until you mend it:", notes(true))?;
        list(f, "Left out or changed:", notes(false))?;
        list(
            f,
            "The Voiden app will not run the scripts in these files, while voiden-ls does:",
            self.scripted_files.iter(),
        )?;
        list(f, "Secrets are in these files, which Git ignores:", self.private_files.iter())?;

        let (into, mut steps) = (self.into.display(), Vec::new());
        steps.extend(
            self.install_command.iter().map(|command| format!("Scripts load libraries: run `{command}` in {into}")),
        );
        if !self.undefined.is_empty() {
            steps.push(format!(
                "Give these a value, in an environment or with `--env-var`: {}",
                quoted_list(&self.undefined)
            ));
        }
        match &self.environments[..] {
            [only] if self.adds_environment => steps.push(format!("voiden-ls run {into} --environment {only:?}")),
            [] | [_] => steps.push(format!("voiden-ls run {into}")),
            several => {
                steps.push(format!("voiden-ls run {into} --environment NAME, with one of {}", quoted_list(several)));
            }
        }
        list(f, "Next:", steps.iter())
    }
}
