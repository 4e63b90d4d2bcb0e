//! Which variables are secret by their use: in the file itself, or anywhere in its project.

use crate::stamp::Stamp;
use crate::state::Captures;
use crate::{Session, View, discovery};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_format::template;
use voiden_ls_model::{Captured, Credentials, Secrets};
use voiden_ls_project::{Environment, Files, Origin, looks_random};

/// How many files and folders are looked at. A project whose root is a home folder must not stall each run.
const MAX_ENTRIES: usize = 20_000;
/// How old a search of the project may be, for what is shown while a person types.
const MAX_AGE: Duration = Duration::from_secs(5);
const SHORTEST_TOKEN: usize = 8;

/// By project root. Each has a lock of its own, since a search holds it.
#[derive(Default)]
pub(crate) struct Index(Mutex<HashMap<PathBuf, Arc<Mutex<ProjectUses>>>>);

#[derive(Default)]
struct ProjectUses {
    files: HashMap<PathBuf, FileUses>,
    listed_at: Option<Instant>,
    /// For each name that has been asked about, the credentials of the files that mention it.
    answers: HashMap<String, Credentials>,
}

struct FileUses {
    stamp: Stamp,
    /// The variables that its text refers to.
    names: HashSet<String>,
    /// A file is parsed only once one of its names is in question.
    credentials: Option<Credentials>,
}

impl View {
    /// By their use in this file, or by where they were captured.
    pub(crate) fn credentials_with(&self, environment: &Environment, captures: &Captures) -> Credentials {
        let nodes = || self.sections.iter().flat_map(|section| section.nodes());
        let mut credentials = self.own_credentials.get_or_init(|| Credentials::used_in(nodes())).clone();
        add_secret_captures(&mut credentials, captures);
        credentials.follow(environment);
        credentials
    }
}

pub(crate) fn add_secret_captures(credentials: &mut Credentials, captures: &Captures) {
    for (name, _) in captures.iter().filter(|(_, capture)| capture.is_secret) {
        credentials.insert(format!("process.{name}"));
    }
}

impl Session {
    /// The variables that a view has to hide although their names do not say so.
    pub fn credentials(&self, view: &View) -> Credentials {
        let mut credentials = view.credentials_with(&view.environment, &view.captures.details);
        let since = Instant::now().checked_sub(MAX_AGE).unwrap_or_else(Instant::now);
        self.add_project_uses(&mut credentials, &view.project().root, &view.environment, &view.captures.values, since);
        credentials
    }

    /// Every secret that is known before anything in the view has run.
    pub fn secrets(&self, view: &View) -> Secrets {
        let captured = &view.captures.values;
        let mut secrets = Secrets::of(&view.environment, captured);
        secrets.add_used(&self.credentials(view), &view.environment, captured);
        secrets
    }

    /// Searches only if a value could be a token. The files are as they were at `since`, or later.
    pub(crate) fn add_project_uses(
        &self,
        credentials: &mut Credentials,
        root: &Path,
        environment: &Environment,
        captured: &Captured,
        since: Instant,
    ) {
        let names = names_in_question(credentials, environment, captured);
        if names.is_empty() {
            return;
        }
        let project = Arc::clone(self.workspace.credential_uses.0.lock().entry(root.to_owned()).or_default());
        let mut project = project.lock();
        if project.listed_at.is_none_or(|time| time < since) {
            project.list(root, self);
        }
        for name in names {
            credentials.extend(project.answer(name, self));
        }
        credentials.follow(environment);
    }
}

fn names_in_question(known: &Credentials, environment: &Environment, captured: &Captured) -> Vec<String> {
    let mut names = Vec::new();
    for (name, value) in captured {
        if may_hold_token(value) && !known.contains(&format!("process.{name}")) {
            names.push(name_of(&format!("process.{name}")));
        }
    }
    let captured_names = names.len();
    for (name, variable) in &environment.variables {
        let wraps_capture = || template::references(&variable.value).any(|it| names.contains(&name_of(it.name)));
        // The operating system has generated values that no request uses, and each run would search for them.
        let is_generated = variable.origin != Origin::OperatingSystem && looks_random(&variable.value);
        if (is_generated && !environment.is_secret(name) && !known.contains(name))
            || (captured_names > 0 && wraps_capture())
        {
            names.push(name.clone());
        }
    }
    names
}

fn may_hold_token(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() >= SHORTEST_TOKEN && !text.contains(' ') && !text.contains("://"),
        Value::Array(items) => items.iter().any(may_hold_token),
        Value::Object(members) => members.values().any(may_hold_token),
        _ => false,
    }
}

/// The variable that a reference starts at.
fn name_of(reference: &str) -> String {
    match reference.strip_prefix("process.") {
        Some(path) => format!("process.{}", template::captured_name(path).to_lowercase()),
        None => reference.to_owned(),
    }
}

impl ProjectUses {
    fn list(&mut self, root: &Path, files: &dyn Files) {
        let mut earlier = std::mem::take(self).files;
        self.listed_at = Some(Instant::now());
        for entry in discovery::walk(root).flatten().take(MAX_ENTRIES).filter(discovery::is_void_entry) {
            let Some(stamp) = Stamp::of(entry.path()) else {
                continue;
            };
            let read = || {
                let text = files.text(entry.path()).unwrap_or_default();
                let names = template::references(&text).map(|reference| name_of(reference.name)).collect();
                FileUses { stamp, names, credentials: None }
            };
            let uses = earlier.remove(entry.path()).filter(|uses| uses.stamp == stamp).unwrap_or_else(read);
            self.files.insert(entry.into_path(), uses);
        }
    }

    fn answer(&mut self, name: String, files: &dyn Files) -> &Credentials {
        self.answers.entry(name).or_insert_with_key(|name| {
            let mut found = Credentials::default();
            for (path, uses) in self.files.iter_mut().filter(|(_, uses)| uses.names.contains(name)) {
                found.extend(uses.credentials.get_or_insert_with(|| {
                    let Ok(document) = files.document(path) else { return Credentials::default() };
                    Credentials::used_in(document.blocks().iter().filter_map(|block| block.node.as_deref()))
                }));
            }
            found
        })
    }
}
