//! A file as one editor has it open.

use super::disk;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::watch;
use voiden_ls_format::{Document, TextEdit};

/// How many texts of the disk a lagging buffer may still catch up with.
const MAX_MISSED: usize = 64;

/// Asks the editor to make an edit. An error is its reason for refusing.
pub type EditSink = Box<dyn Fn(BufferEdit) -> BoxFuture<'static, Result<(), String>> + Send + Sync>;

/// An edit that is only right for one version of a buffer.
pub struct BufferEdit {
    pub version: i32,
    pub document: Arc<Document>,
    pub edit: TextEdit,
}

/// How a buffer and the disk stand against the buffer's base: the last text at which the two were seen equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Saved,
    /// Only the disk has changed.
    Stale,
    /// Only the buffer has changed.
    Edited,
    Conflict,
}

pub struct Buffer {
    path: PathBuf,
    pub(crate) session_id: u64,
    pub(super) state: watch::Sender<State>,
    base: Mutex<Base>,
    pub(super) sink: EditSink,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) version: i32,
    pub(super) document: Arc<Document>,
    pub(super) is_open: bool,
}

struct Base {
    text: String,
    /// Digests of what the disk has held since. An editor may reload one of them after the disk has moved on again.
    missed: Vec<u64>,
}

impl Buffer {
    pub(crate) fn open(path: PathBuf, session_id: u64, version: i32, text: String, sink: EditSink) -> Self {
        let base = Mutex::new(Base { text: disk::read(&path).unwrap_or_default(), missed: Vec::new() });
        let state = watch::Sender::new(State { version, document: Arc::new(Document::parse(text)), is_open: true });
        Self { path, session_id, state, base, sink }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The editor's version number, and the document.
    pub fn current(&self) -> (i32, Arc<Document>) {
        let state = self.state.borrow();
        (state.version, Arc::clone(&state.document))
    }

    /// Never waits for a writer.
    pub fn change(&self, version: i32, document: Arc<Document>) {
        let on_disk = disk::read(&self.path).unwrap_or_default();
        // A save or a reload need not be announced, so look on both sides of the change.
        self.standing_against(&on_disk);
        self.state.send_modify(|state| (state.version, state.document) = (version, document));
        self.standing_against(&on_disk);
    }

    pub fn close(&self) {
        self.state.send_modify(|state| state.is_open = false);
    }

    pub fn is_open(&self) -> bool {
        self.state.borrow().is_open
    }

    pub fn standing(&self) -> Standing {
        self.standing_against(&disk::read(&self.path).unwrap_or_default())
    }

    /// Moves the base on if the two are now equal.
    pub(super) fn standing_against(&self, on_disk: &str) -> Standing {
        let mut base = self.base.lock();
        let (_, document) = self.current();
        let text = document.text();
        if is_same_text(text, on_disk) {
            if base.text != text {
                text.clone_into(&mut base.text);
            }
            base.missed.clear();
            return Standing::Saved;
        }
        if is_same_text(on_disk, &base.text) {
            return Standing::Edited;
        }
        let on_disk = digest(on_disk);
        if base.missed.last() != Some(&on_disk) && base.missed.len() < MAX_MISSED {
            base.missed.push(on_disk);
        }
        if base.missed.contains(&digest(text)) {
            text.clone_into(&mut base.text);
        }
        if is_same_text(text, &base.text) { Standing::Stale } else { Standing::Conflict }
    }
}

/// Editors change line ends, the byte-order mark and the final newline on their own.
fn comparable_lines(text: &str) -> std::str::Lines<'_> {
    text.trim_start_matches('\u{feff}').lines()
}

pub(super) fn is_same_text(a: &str, b: &str) -> bool {
    a == b || comparable_lines(a).eq(comparable_lines(b))
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    comparable_lines(text).for_each(|line| line.hash(&mut hasher));
    hasher.finish()
}
