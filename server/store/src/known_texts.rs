//! The texts that agents have been told the version of. An edit that is made on one can be merged with later ones.

use crate::Session;
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_TEXTS: usize = 256;
/// The newest text stays whatever its size.
const MAX_BYTES: usize = 16 << 20;

/// One version of a file.
#[derive(Clone)]
pub struct KnownText {
    pub source: Arc<str>,
    /// Its short form as the agent has typed it, if it has. That may be spaced or spelt otherwise than usual.
    pub typed: Option<Arc<str>>,
}

struct Entry {
    path: PathBuf,
    version: String,
    session_id: u64,
    text: KnownText,
}

#[derive(Default)]
pub(crate) struct KnownTexts {
    /// Oldest first.
    entries: Mutex<VecDeque<Entry>>,
    /// The secrets that have been hidden in any of them, by their numbers.
    secrets: Mutex<HashMap<String, usize>>,
}

impl Session {
    /// What a secret is shown to agents by. If that changed between versions, an edit could put back another secret.
    pub fn number_of_secret(&self, secret: &str) -> usize {
        let mut secrets = self.store.known_texts.secrets.lock();
        let next = secrets.len() + 1;
        *secrets.entry(secret.to_owned()).or_insert(next)
    }

    /// `path` is a real path.
    pub fn remember_text(&self, path: &Path, version: &str, text: KnownText) {
        let mut entries = self.store.known_texts.entries.lock();
        entries.retain(|it| it.session_id != self.id || it.version != version || it.path != path);
        entries.push_back(Entry { path: path.to_owned(), version: version.to_owned(), session_id: self.id, text });
        let size = |entry: &Entry| entry.text.source.len() + entry.text.typed.as_ref().map_or(0, |typed| typed.len());
        let mut bytes: usize = entries.iter().map(size).sum();
        while entries.len() > MAX_TEXTS || (bytes > MAX_BYTES && entries.len() > 1) {
            bytes -= entries.pop_front().as_ref().map_or(0, size);
        }
    }

    /// Where MCP has no sessions, each call comes in a new one, so another session's text counts too.
    pub fn known_text(&self, path: &Path, version: &str) -> Option<KnownText> {
        let entries = self.store.known_texts.entries.lock();
        let fitting = entries.iter().filter(|it| it.version == version && it.path == path);
        fitting.max_by_key(|it| it.session_id == self.id).map(|it| it.text.clone())
    }
}
