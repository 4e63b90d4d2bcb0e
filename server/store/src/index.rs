//! What a search of a whole project has found, so that a keystroke or a run need not search again.

use crate::documents::disk;
use crate::stamp::Stamp;
use crate::{Event, Session, Store, discovery, is_void_file};
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use voiden_ls_analysis::references::variable_of;
use voiden_ls_analysis::{Pattern, ToolPlace, names_in_question, tools};
use voiden_ls_format::{Document, template};
use voiden_ls_model::{Captured, Credentials};
use voiden_ls_project::{Environment, INHERITED_FILE, Project};

/// How many files and folders a search for credentials looks at. A project whose root is a home folder must not
/// stall each run.
const MAX_ENTRIES: usize = 20_000;

/// How many patterns are carried over to a new search. Each letter typed into one leaves another behind.
const MAX_PREPARED: usize = 20;

/// By project root.
#[derive(Default)]
pub(crate) struct Indexes(Mutex<HashMap<PathBuf, Arc<Slot>>>);

#[derive(Default)]
struct Slot {
    /// The latest search, and when it began.
    latest: Mutex<Option<(Instant, Arc<Index>)>>,
    /// Held by a caller that waits for a new search, so that others can share it.
    searching: Mutex<()>,
    /// Whether a file is known to have changed since.
    is_outdated: AtomicBool,
    is_being_renewed: AtomicBool,
}

/// The `.void` files of a project as they are on disk. Each is read only once a question needs it.
#[derive(Default)]
pub(crate) struct Index {
    files: BTreeMap<PathBuf, Arc<IndexedFile>>,
    /// Whether the search stopped at [`MAX_ENTRIES`].
    is_partial: bool,
    /// Whether it would have gone on beyond that.
    is_unlimited: bool,
    tools: OnceLock<HashMap<String, Vec<ToolPlace>>>,
    patterns: Mutex<HashMap<String, bool>>,
    /// For each variable, the files that mention it.
    mentions: OnceLock<HashMap<String, Vec<PathBuf>>>,
    /// For each variable that has been asked about, the credentials of those files.
    uses: Mutex<HashMap<String, Credentials>>,
}

struct IndexedFile {
    stamp: Stamp,
    variables: OnceLock<HashSet<String>>,
    tools: OnceLock<Vec<(String, usize)>>,
    credentials: OnceLock<Credentials>,
}

impl Index {
    /// `earlier` itself, if no file has changed.
    fn search(root: &Path, is_complete: bool, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        let mut index = Self { is_unlimited: is_complete, ..Self::default() };
        let mut entries = discovery::walk(root).flatten();
        let limit = if is_complete { usize::MAX } else { MAX_ENTRIES };
        let mut unchanged = 0;
        for entry in entries.by_ref().take(limit).filter(discovery::is_void_entry) {
            let stamp = Stamp::of(entry.path());
            let known = earlier.and_then(|it| it.files.get(entry.path())).filter(|it| stamp.confirms(it.stamp));
            let file = match known {
                Some(file) => {
                    unchanged += 1;
                    Arc::clone(file)
                }
                None => {
                    let (variables, tools, credentials) = Default::default();
                    Arc::new(IndexedFile { stamp, variables, tools, credentials })
                }
            };
            index.files.insert(entry.into_path(), file);
        }
        index.is_partial = entries.next().is_some();
        let is_same = |it: &&Arc<Self>| {
            (it.files.len(), index.files.len(), it.is_partial) == (unchanged, unchanged, index.is_partial)
        };
        earlier.filter(is_same).map_or_else(|| Arc::new(index), Arc::clone)
    }

    /// Works out the answers that `earlier` has given, so that the next keystroke finds them ready.
    fn prepare_like(&self, earlier: &Self, root: &Path) {
        if earlier.tools.get().is_some() {
            self.tools_named("");
        }
        let patterns = Vec::from_iter(earlier.patterns.lock().keys().take(MAX_PREPARED).cloned());
        for pattern in patterns {
            self.has_file_matching(root, &pattern);
        }
        let names = Vec::from_iter(earlier.uses.lock().keys().cloned());
        if !names.is_empty() {
            self.credential_uses(&names);
        }
    }

    fn serves(&self, needs_all_files: bool) -> bool {
        !needs_all_files || !self.is_partial
    }

    fn request_files(&self) -> impl Iterator<Item = (&PathBuf, &Arc<IndexedFile>)> {
        self.files.iter().filter(|(path, _)| !path.ends_with(INHERITED_FILE))
    }

    pub(crate) fn tools_named(&self, name: &str) -> Vec<ToolPlace> {
        let tools = self.tools.get_or_init(|| {
            let mut tools: HashMap<String, Vec<ToolPlace>> = HashMap::new();
            for (path, file) in self.request_files() {
                for (name, line) in file.tools.get_or_init(|| read_tools(path)) {
                    tools.entry(name.clone()).or_default().push((path.clone(), *line));
                }
            }
            tools
        });
        tools.get(name).cloned().unwrap_or_default()
    }

    pub(crate) fn has_file_matching(&self, root: &Path, written: &str) -> bool {
        *self.patterns.lock().entry(written.to_owned()).or_insert_with(|| {
            let pattern = Pattern::new(written);
            self.request_files().any(|(path, _)| pattern.matches(&Project::name_in(root, path)))
        })
    }

    pub(crate) fn credential_uses(&self, names: &[String]) -> Credentials {
        let mentions = self.mentions.get_or_init(|| {
            let mut mentions: HashMap<String, Vec<PathBuf>> = HashMap::new();
            for (path, file) in &self.files {
                for name in file.variables.get_or_init(|| read_variables(path)) {
                    mentions.entry(name.clone()).or_default().push(path.clone());
                }
            }
            mentions
        });
        let (mut uses, mut all) = (self.uses.lock(), Credentials::default());
        for name in names {
            all.extend(uses.entry(name.clone()).or_insert_with(|| {
                let mut found = Credentials::default();
                for path in mentions.get(name).into_iter().flatten() {
                    found.extend(self.files[path].credentials.get_or_init(|| read_credentials(path)));
                }
                found
            }));
        }
        all
    }
}

fn read_tools(path: &Path) -> Vec<(String, usize)> {
    // Few files have one, and looking at the text is much quicker than parsing it.
    let text = disk::read(path).ok().filter(|text| text.contains("tool"));
    text.map(|text| tools::tool_names(&Document::parse(text))).unwrap_or_default()
}

fn read_variables(path: &Path) -> HashSet<String> {
    template::references(&disk::read(path).unwrap_or_default()).map(|it| variable_of(it.name)).collect()
}

fn read_credentials(path: &Path) -> Credentials {
    let document = Document::parse(disk::read(path).unwrap_or_default());
    Credentials::used_in(document.blocks().iter().filter_map(|block| block.node.as_deref()))
}

impl Indexes {
    /// Has the next question about a project that holds `path` start a new search, if such a path can matter.
    pub(crate) fn note_change(&self, path: &Path) {
        if is_void_file(path) || path.ends_with(".gitignore") || path.extension().is_none() {
            for (_, slot) in self.0.lock().iter().filter(|(root, _)| path.starts_with(root)) {
                slot.is_outdated.store(true, Ordering::Relaxed);
            }
        }
    }

    fn slot(&self, root: &Path) -> Arc<Slot> {
        Arc::clone(self.0.lock().entry(root.to_owned()).or_default())
    }
}

impl Slot {
    /// A search that began at `since` or later.
    fn index_since(&self, root: &Path, is_complete: bool, since: Instant) -> Arc<Index> {
        let _turn = self.searching.lock();
        let latest = self.latest.lock().clone();
        match latest {
            Some((began, index)) if began >= since && index.serves(is_complete) => index,
            _ => self.search(root, is_complete, latest.map(|(_, index)| index).as_ref()),
        }
    }

    fn search(&self, root: &Path, is_complete: bool, earlier: Option<&Arc<Index>>) -> Arc<Index> {
        let began = Instant::now();
        let index = Index::search(root, is_complete || earlier.is_some_and(|it| it.is_unlimited), earlier);
        if let Some(earlier) = earlier.filter(|earlier| !Arc::ptr_eq(earlier, &index)) {
            index.prepare_like(earlier, root);
        }
        let mut latest = self.latest.lock();
        if latest.as_ref().is_none_or(|(other, _)| *other <= began) {
            *latest = Some((began, Arc::clone(&index)));
        }
        index
    }

    /// Searches on a thread of its own, while questions are answered from `earlier`.
    fn renew(self: Arc<Self>, root: PathBuf, earlier: Arc<Index>, store: Arc<Store>) {
        if self.is_being_renewed.swap(true, Ordering::Relaxed) {
            return;
        }
        self.is_outdated.store(false, Ordering::Relaxed);
        std::thread::spawn(move || {
            let has_changed = !Arc::ptr_eq(&self.search(&root, false, Some(&earlier)), &earlier);
            self.is_being_renewed.store(false, Ordering::Relaxed);
            // A change that was noted meanwhile needs another question to start another search.
            if has_changed || self.is_outdated.load(Ordering::Relaxed) {
                store.announce(&Event::Search(root));
            }
        });
    }
}

impl Session {
    /// A search of the project that is as recent as this client needs.
    pub(crate) fn index(&self, root: &Path, is_complete: bool, asked_at: Instant) -> Arc<Index> {
        let slot = self.store.indexes.slot(root);
        let Some(lifetime) = self.policy.search_lifetime else { return slot.index_since(root, is_complete, asked_at) };
        let latest = slot.latest.lock().clone();
        match latest.filter(|(_, index)| index.serves(is_complete)) {
            Some((began, index)) => {
                if began.elapsed() > lifetime || slot.is_outdated.load(Ordering::Relaxed) {
                    slot.renew(root.to_owned(), Arc::clone(&index), Arc::clone(&self.store));
                }
                index
            }
            None => slot.index_since(root, is_complete, Instant::now()),
        }
    }

    /// Adds the variables that other files use as credentials. The files are as they were at `since`, or later.
    pub fn add_project_uses(
        &self,
        credentials: &mut Credentials,
        root: &Path,
        environment: &Environment,
        captured: &Captured,
        since: Instant,
    ) {
        let names = names_in_question(credentials, environment, captured);
        if !names.is_empty() {
            credentials.extend(&self.project_uses(root, &names, since));
            credentials.follow(environment);
        }
    }

    /// The credentials of the project's files that mention one of `names`.
    pub fn project_uses(&self, root: &Path, names: &[String], since: Instant) -> Credentials {
        self.store.indexes.slot(root).index_since(root, false, since).credential_uses(names)
    }
}
