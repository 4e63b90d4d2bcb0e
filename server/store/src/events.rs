//! What has changed, and who hears of it.

use crate::Store;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

/// A change that no editor has typed. Paths are real paths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// A section of `file` has run, in the project at `root`.
    Run { root: PathBuf, file: PathBuf },
    /// A file or folder was written, created or removed.
    Path(PathBuf),
    /// A new search of the project at this root has found its files changed.
    Search(PathBuf),
    /// Anything may have changed.
    Unknown,
}

pub type Listener = dyn Fn(Event) + Send + Sync;

impl Store {
    /// Until it is dropped, the listener hears of each finished run and each write. It must return at once.
    pub fn listen(&self, listener: &Arc<Listener>) {
        let mut listeners = self.listeners.lock();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(listener));
    }

    /// Takes note of what a watcher or an editor has reported.
    pub fn note(&self, event: &Event) {
        if let Event::Path(path) = event {
            self.indexes.note_change(path);
        }
    }

    pub(crate) fn announce(&self, event: &Event) {
        self.note(event);
        for listener in self.listeners.lock().iter().filter_map(Weak::upgrade) {
            listener(event.clone());
        }
    }
}
