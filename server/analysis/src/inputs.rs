//! The answers that an analysis rests on. What was worked out from them holds for as long as they all stay the same.

use crate::contract::Address;
use crate::{CaptureSet, Choices, Exposure, Host, Plugins, Scope, ToolPlace};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use voiden_ls_contract::File;
use voiden_ls_format::Document;
use voiden_ls_model::Credentials;
use voiden_ls_project::{FileError, Files, Project};

/// How many more answers than twice the first ones may pile up. Each letter typed into a path leaves one behind.
const SPARE_ANSWERS: usize = 100;

/// Asks a [`Host`] each question once, and keeps the answer.
pub struct Inputs {
    host: Arc<dyn Host>,
    created_at: Instant,
    /// How many answers it may hold before it is better started anew.
    limit: OnceLock<usize>,
    projects: Answers<PathBuf, Project>,
    choices: Answers<PathBuf, Choices>,
    plugins: Answers<PathBuf, Plugins>,
    captures: Answers<Scope, Result<Arc<CaptureSet>, String>>,
    locations: Answers<PathBuf, Result<PathBuf, FileError>>,
    documents: Answers<PathBuf, Result<Arc<Document>, FileError>>,
    texts: Answers<PathBuf, Result<String, FileError>>,
    bytes: Answers<PathBuf, Result<Vec<u8>, FileError>>,
    description_files: Answers<Address, Result<Arc<File>, FileError>>,
    listings: Answers<PathBuf, Vec<String>>,
    exposures: Answers<PathBuf, Option<Exposure>>,
    /// The asking file is left out, so that saving it changes no answer.
    tools: Answers<(PathBuf, String, PathBuf), Vec<ToolPlace>>,
    patterns: Answers<(PathBuf, String), bool>,
    uses: Answers<(PathBuf, Vec<String>), Credentials>,
}

/// One kind of question, and the answers so far.
struct Answers<K, V> {
    ask: fn(&dyn Host, &K, Instant) -> V,
    known: Mutex<HashMap<K, V>>,
}

/// What all kinds of [`Answers`] can do.
trait Recheck {
    fn count(&self) -> usize;
    fn are_current(&self, host: &dyn Host) -> bool;
}

impl<K: Clone + Eq + Hash, V: Clone + PartialEq> Answers<K, V> {
    fn new(ask: fn(&dyn Host, &K, Instant) -> V) -> Self {
        Self { ask, known: Mutex::default() }
    }

    fn get(&self, inputs: &Inputs, question: K) -> V {
        if let Some(answer) = self.known.lock().get(&question) {
            return answer.clone();
        }
        let answer = (self.ask)(&*inputs.host, &question, inputs.created_at);
        // If two threads have asked, both go on with the first answer.
        self.known.lock().entry(question).or_insert(answer).clone()
    }

    fn questions(&self) -> Vec<K> {
        self.known.lock().keys().cloned().collect()
    }
}

impl<K, V: PartialEq> Recheck for Answers<K, V> {
    fn count(&self) -> usize {
        self.known.lock().len()
    }

    fn are_current(&self, host: &dyn Host) -> bool {
        let now = Instant::now();
        self.known.lock().iter().all(|(question, answer)| (self.ask)(host, question, now) == *answer)
    }
}

impl Inputs {
    pub fn new(host: Arc<dyn Host>) -> Arc<Self> {
        Arc::new(Self {
            host,
            created_at: Instant::now(),
            limit: OnceLock::new(),
            projects: Answers::new(|host, folder, _| host.project_in(folder)),
            choices: Answers::new(|host, root, _| host.choices(root)),
            plugins: Answers::new(|host, root, _| host.plugins(root)),
            captures: Answers::new(|host, scope, _| host.captures(scope)),
            locations: Answers::new(|host, path, _| host.locate(path)),
            documents: Answers::new(|host, path, _| host.document(path)),
            texts: Answers::new(|host, path, _| host.text(path)),
            bytes: Answers::new(|host, path, _| host.bytes(path)),
            description_files: Answers::new(|host, address, _| host.description_file(address)),
            listings: Answers::new(|host, folder, _| host.settings_in(folder)),
            exposures: Answers::new(|host, file, _| host.exposure(file)),
            tools: Answers::new(|host, (root, name, own_file), at| {
                host.tools_named(root, name, at).into_iter().filter(|(file, _)| file != own_file).collect()
            }),
            patterns: Answers::new(|host, (root, pattern), at| host.has_file_matching(root, pattern, at)),
            uses: Answers::new(|host, (root, names), at| host.credential_uses(root, names, at)),
        })
    }

    /// For a question whose answer nothing cached rests on.
    pub fn host(&self) -> &Arc<dyn Host> {
        &self.host
    }

    fn all(&self) -> [&dyn Recheck; 14] {
        [
            &self.projects,
            &self.choices,
            &self.plugins,
            &self.captures,
            &self.locations,
            &self.documents,
            &self.texts,
            &self.bytes,
            &self.description_files,
            &self.listings,
            &self.exposures,
            &self.tools,
            &self.patterns,
            &self.uses,
        ]
    }

    /// How many questions have been asked.
    pub fn count(&self) -> usize {
        self.all().iter().map(|answers| answers.count()).sum()
    }

    /// Asks every question again. This is what keeps a snapshot right when no watcher has reported a change.
    pub(crate) fn are_current(&self) -> bool {
        let count = self.count();
        count <= *self.limit.get_or_init(|| 2 * count + SPARE_ANSWERS)
            && self.all().iter().all(|answers| answers.are_current(&*self.host))
    }

    /// The files that have been read or looked for.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files =
            [self.locations.questions(), self.documents.questions(), self.texts.questions(), self.bytes.questions()]
                .concat();
        for address in self.description_files.questions() {
            if let Address::File(path) = address {
                files.push(path);
            }
        }
        files
    }

    /// Whether an answer rests on a search of the whole project.
    pub fn has_searched_project(&self) -> bool {
        self.tools.count() + self.patterns.count() + self.uses.count() > 0
    }

    pub(crate) fn project_in(&self, folder: &Path) -> Project {
        self.projects.get(self, folder.to_owned())
    }

    pub(crate) fn choices(&self, root: &Path) -> Choices {
        self.choices.get(self, root.to_owned())
    }

    pub(crate) fn plugins(&self, root: &Path) -> Plugins {
        self.plugins.get(self, root.to_owned())
    }

    pub(crate) fn captures(&self, scope: Scope) -> Result<Arc<CaptureSet>, String> {
        self.captures.get(self, scope)
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.bytes.get(self, path.to_owned())
    }

    pub(crate) fn description_file(&self, address: Address) -> Result<Arc<File>, FileError> {
        self.description_files.get(self, address)
    }

    pub(crate) fn exposure(&self, file: &Path) -> Option<Exposure> {
        self.exposures.get(self, file.to_owned())
    }

    pub(crate) fn tools_named(&self, root: &Path, name: &str, own_file: &Path) -> Vec<ToolPlace> {
        self.tools.get(self, (root.to_owned(), name.to_owned(), own_file.to_owned()))
    }

    pub(crate) fn has_file_matching(&self, root: &Path, pattern: &str) -> bool {
        self.patterns.get(self, (root.to_owned(), pattern.to_owned()))
    }

    pub(crate) fn credential_uses(&self, root: &Path, names: Vec<String>) -> Credentials {
        self.uses.get(self, (root.to_owned(), names))
    }
}

impl Files for Inputs {
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError> {
        self.locations.get(self, path.to_owned())
    }

    fn document(&self, path: &Path) -> Result<Arc<Document>, FileError> {
        self.documents.get(self, path.to_owned())
    }

    fn text(&self, path: &Path) -> Result<String, FileError> {
        self.texts.get(self, path.to_owned())
    }

    fn settings_in(&self, folder: &Path) -> Vec<String> {
        self.listings.get(self, folder.to_owned())
    }
}
