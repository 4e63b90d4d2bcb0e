//! One client's connection: who it is, what it may do, and the environment that it has selected.

use crate::{Buffer, EditSink, Policy, StateError, Store, real_path};
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use voiden_ls_analysis::{Captures, Host, Scope};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::{GateMode, Project, Selection, SelectionError};

/// What a client process brings with it. The hub's own folder and environment never count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Client {
    pub root: PathBuf,
    /// An editor's further workspace folders, or the folders named on the command line.
    #[serde(skip)]
    pub other_roots: Vec<PathBuf>,
    pub os_environment: OsEnvironment,
    /// The umask for the files that it creates, if that is not the serving process's own.
    pub umask: Option<u32>,
    pub settings: Settings,
}

/// Defaults are left out on the wire, so that an older hub refuses only a setting that is really in use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    #[serde(skip_serializing_if = "is_default")]
    pub version_gate: GateMode,
    /// The profile and environment to use until one is selected.
    #[serde(skip_serializing_if = "is_default")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub environment: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub reveal_secrets: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_scripts: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_plugin_install: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub allowed_hosts: Vec<String>,
    /// A `.env` file to lay over every environment.
    #[serde(skip_serializing_if = "is_default")]
    pub env_file: Option<PathBuf>,
    /// Offer no tool that writes.
    #[serde(skip_serializing_if = "is_default")]
    pub read_only: bool,
    /// Offer the tools of the project's `tool` blocks too.
    #[serde(skip_serializing_if = "is_default")]
    pub publishes_tools: bool,
    /// Neither read nor write the stored captured variables.
    #[serde(skip_serializing_if = "is_default")]
    pub no_session: bool,
    /// Why this server shares nothing with others, if it serves outside the hub.
    #[serde(skip)]
    pub unshared: Option<String>,
}

/// The environments that a client has selected, by project root.
pub type Selections = BTreeMap<PathBuf, Selection>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One client's way to the store.
pub struct Session {
    pub store: Arc<Store>,
    pub policy: Policy,
    pub os_environment: OsEnvironment,
    pub(crate) id: u64,
    pub(crate) root: PathBuf,
    pub(crate) umask: Option<u32>,
    /// The captured variables of an isolated session, which end with it.
    pub(crate) own_captures: Option<Mutex<HashMap<Scope, Captures>>>,
    /// Whether [`Session::expect_many_files`] has been called.
    pub(crate) is_one_command: AtomicBool,
    /// Each view holds the session, to ask it further questions.
    itself: Weak<Self>,
    /// The real path of every folder that the client has open. An editor's can change.
    roots: RwLock<Vec<PathBuf>>,
    home: Option<PathBuf>,
    settings: RwLock<Settings>,
    /// By project root.
    selections: Mutex<HashMap<PathBuf, Option<Selection>>>,
}

impl Session {
    pub fn new(store: Arc<Store>, policy: Policy, client: Client) -> Arc<Self> {
        Self::open(store, policy, client, None)
    }

    /// A session with captured variables and latest runs of its own, which end with it.
    pub fn isolated(store: Arc<Store>, policy: Policy, client: Client) -> Arc<Self> {
        Self::open(store, policy, client, Some(Mutex::default()))
    }

    fn open(
        store: Arc<Store>,
        policy: Policy,
        client: Client,
        own_captures: Option<Mutex<HashMap<Scope, Captures>>>,
    ) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let Client { root, other_roots, os_environment, umask, settings } = client;
        let home = os_environment.get("HOME").map(PathBuf::from).or_else(std::env::home_dir);
        let session = Arc::new_cyclic(|itself| Self {
            store,
            policy,
            os_environment,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            root: real_path(&root),
            umask,
            own_captures,
            is_one_command: AtomicBool::new(false),
            itself: Weak::clone(itself),
            roots: RwLock::default(),
            home: home.map(|home| real_path(&home)),
            settings: RwLock::new(settings),
            selections: Mutex::default(),
        });
        session.set_roots([root].into_iter().chain(other_roots));
        session
    }

    pub fn as_host(&self) -> Arc<dyn Host> {
        self.itself.upgrade().expect("a session is only ever made inside an `Arc`")
    }

    pub fn is_isolated(&self) -> bool {
        self.own_captures.is_some()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Every folder that the client has open.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.roots.read().clone()
    }

    pub fn set_roots(&self, folders: impl Iterator<Item = PathBuf>) {
        let (mut roots, mut seen) = (Vec::new(), HashSet::new());
        for folder in folders {
            let real = real_path(&folder);
            if seen.insert(real.clone()) {
                roots.push(real);
            }
        }
        *self.roots.write() = roots;
    }

    pub fn settings(&self) -> Settings {
        self.settings.read().clone()
    }

    pub fn set_settings(&self, settings: Settings) {
        *self.settings.write() = settings;
    }

    pub fn reveals_secrets(&self) -> bool {
        self.settings.read().reveal_secrets && self.policy.may_reveal_secrets
    }

    /// From now until it is closed or dropped, the buffer takes part in deciding which text is the document.
    pub fn open_buffer(&self, path: &Path, version: i32, text: String, sink: EditSink) -> Arc<Buffer> {
        let path = self.roots.read().first().unwrap_or(&self.root).join(path);
        let buffer = Arc::new(Buffer::open(real_path(&path), self.id, version, text, sink, self.store.state.clone()));
        self.store.documents.add(&buffer);
        buffer
    }

    /// The project of the files in `folder`, which is a real path.
    pub fn project_in(&self, folder: &Path) -> Project {
        let open_folder = self.roots.read().iter().find(|root| folder.starts_with(root)).cloned();
        let client_root = match &open_folder {
            Some(root) => root,
            // The editor has closed the folder that it started on.
            None if folder.starts_with(&self.root) => folder,
            None => &self.root,
        };
        Project::find(folder, client_root, self.home.as_deref(), self)
    }

    /// An editor's choice is also remembered for the next time the project is opened.
    pub fn select(&self, project: &Project, selection: Selection) -> Result<(), StateError> {
        self.selections.lock().insert(project.root.clone(), Some(selection.clone()));
        if self.policy.remembers_selection {
            self.store.state.update_preferences(&project.root, |it| it.selection = Some(selection))?;
        }
        Ok(())
    }

    pub fn selections(&self) -> Selections {
        let selections = self.selections.lock();
        selections.iter().filter_map(|(root, selection)| Some((root.clone(), selection.clone()?))).collect()
    }

    /// Takes over what the client selected in an earlier hub, unless it has selected something since.
    pub fn restore_selections(&self, earlier: &Selections) {
        let mut selections = self.selections.lock();
        for (root, selection) in earlier {
            selections.entry(root.clone()).or_default().get_or_insert_with(|| selection.clone());
        }
    }

    /// What this client has selected for the project at `root`, now or the last time.
    pub(crate) fn selected(&self, root: &Path) -> Option<Selection> {
        let remembered = || self.store.state.preferences(root).ok()?.selection;
        let first = || if self.policy.remembers_selection { remembered() } else { None };
        self.selections.lock().entry(root.to_owned()).or_insert_with(first).clone()
    }

    /// What the person has last selected in an editor.
    pub fn selected_by_person(&self, project: &Project) -> Option<Selection> {
        self.store.state.preferences(&project.root).ok()?.selection
    }

    /// What it has selected, or else what it was started with, if anything.
    pub fn selection(&self, project: &Project) -> Result<Option<Selection>, SelectionError> {
        self.choices(&project.root).selection(project, self)
    }
}
