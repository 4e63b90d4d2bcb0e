//! What editors, agents and commands share: open buffers, files on disk, stored state and recent runs.
//!
//! A process has one [`Store`]. Each client works on it through its own [`Session`], which is the only source of what
//! analysis knows.

mod backlog;
mod capture_cache;
mod captures;
mod dependencies;
mod descriptions;
mod discovery;
mod documents;
mod edit;
mod events;
mod files;
mod git;
mod host;
mod hub_access;
pub mod import;
mod index;
pub mod jobs;
mod known_texts;
mod ledger;
mod listings;
mod natural_order;
mod policy;
mod private_values;
mod public_values;
mod section_result;
mod session;
mod short;
mod stamp;
mod state;
mod stored;
mod views;
mod watch;

pub use backlog::Backlog;
pub use dependencies::Dependencies;
pub use descriptions::{UnsavedDescription, may_be_description};
pub use discovery::{Search, folders_in, is_void_file, request_files_in, search_void_files, void_files_in};
pub use documents::{Buffer, BufferEdit, ChangeError, EditSink, Standing, WriteError, read_text, real_path};
pub use events::{Event, Listener};
pub use git::exposure_of;
pub use hub_access::HubAccess;
pub use known_texts::KnownText;
pub use ledger::{ListedRun, Originator};
pub use natural_order::NaturalKey;
pub use policy::Policy;
pub use private_values::VariableError;
pub use public_values::{NewVariables, WrittenVariables};
pub use section_result::{Finding, FinishedSection, SectionResult, Spool, Step};
pub use session::{Client, Selections, Session, Settings};
pub use short::{SaveError, ShortBuffer, ShortFile, ShortOpening};
pub use state::{CaptureChanges, History, StateDir, StateError, UnsharedMark};
pub use views::OpenError;
pub use watch::{NewWatches, Watcher};

use parking_lot::Mutex;
use std::sync::{Arc, OnceLock, Weak};

/// The documents and the state of all clients of a process.
pub struct Store {
    pub state: StateDir,
    /// Set by a command, whose store is its own.
    pub hub: OnceLock<Arc<dyn HubAccess>>,
    documents: documents::Documents,
    descriptions: descriptions::Descriptions,
    known_texts: known_texts::KnownTexts,
    ledger: ledger::Ledger,
    indexes: index::Indexes,
    listings: listings::Listings,
    exposures: git::Exposures,
    capture_cache: capture_cache::CaptureCache,
    listeners: Mutex<Vec<Weak<Listener>>>,
}

impl Store {
    pub fn new(state: StateDir) -> Arc<Self> {
        Arc::new(Self {
            state,
            hub: OnceLock::new(),
            documents: documents::Documents::default(),
            descriptions: descriptions::Descriptions::default(),
            known_texts: known_texts::KnownTexts::default(),
            ledger: ledger::Ledger::default(),
            indexes: index::Indexes::default(),
            listings: listings::Listings::default(),
            exposures: git::Exposures::default(),
            capture_cache: capture_cache::CaptureCache::default(),
            listeners: Mutex::default(),
        })
    }
}
