//! A file as one editor has it open.

use super::disk;
use crate::StateDir;
use crate::stamp::Stamp;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tokio::sync::watch;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::{Code, Document, Problem, TextEdit, common_prefix, merge};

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
    /// Both have changed. [`Buffer::merged`] tells whether that is in different lines.
    Diverged,
}

/// A file as one editor has it open.
pub struct Buffer {
    path: PathBuf,
    pub(crate) session_id: u64,
    pub(super) state: watch::Sender<State>,
    base: Mutex<Base>,
    /// What the disk was last seen to hold. Each keystroke compares the buffer with it.
    on_disk: Mutex<(Stamp, Arc<str>)>,
    /// The latest analysis, which the next one starts from.
    pub(crate) snapshot: Mutex<Option<Arc<Snapshot>>>,
    pub(super) sink: EditSink,
    /// Where the digest of its base is kept. A short form keeps its whole base itself.
    state_dir: Option<StateDir>,
    /// Whether it is a short form that nobody has changed. That has no edit of its own, even if it was opened from
    /// another buffer's unsaved text.
    pub(crate) is_untouched: AtomicBool,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) version: i32,
    pub(super) document: Arc<Document>,
    pub(super) is_open: bool,
}

struct Base {
    /// Absent if a restart has left only the knowledge that it was neither the buffer's text nor the disk's.
    text: Option<String>,
    /// Digests of what the disk has held since. An editor may reload one of them after the disk has moved on again.
    missed: Vec<u64>,
    /// The latest merge, which the person may be about to accept.
    merge: Option<Merge>,
}

/// The outcome of merging one text of the disk into one version of a buffer.
struct Merge {
    document: Arc<Document>,
    on_disk: u64,
    /// Absent if they conflict.
    result: Option<Arc<Document>>,
}

impl Buffer {
    pub(crate) fn open(
        path: PathBuf,
        session_id: u64,
        version: i32,
        text: String,
        sink: EditSink,
        state_dir: StateDir,
    ) -> Self {
        let base = first_base(&path, &text, &state_dir);
        let buffer = Self::with_base(path, session_id, version, Arc::new(Document::parse(text)), sink, base);
        Self { state_dir: Some(state_dir), ..buffer }
    }

    /// For a short form, whose `document` is the source that it stands for.
    pub(crate) fn with_base(
        path: PathBuf,
        session_id: u64,
        version: i32,
        document: Arc<Document>,
        sink: EditSink,
        base: Option<String>,
    ) -> Self {
        Self {
            path,
            session_id,
            state: watch::Sender::new(State { version, document, is_open: true }),
            base: Mutex::new(Base { text: base, missed: Vec::new(), merge: None }),
            on_disk: Mutex::new((Stamp::Unsettled, Arc::default())),
            snapshot: Mutex::default(),
            sink,
            state_dir: None,
            is_untouched: AtomicBool::new(false),
        }
    }

    pub(crate) fn is_short_form(&self) -> bool {
        self.state_dir.is_none()
    }

    /// The last text of the disk that the buffer has taken in.
    pub(crate) fn base_text(&self) -> Option<String> {
        self.base.lock().text.clone()
    }

    /// Notes that the buffer has taken in this text of the disk, besides its own edits.
    pub(crate) fn rebase(&self, on_disk: &str) {
        let mut base = self.base.lock();
        self.move_base(&mut base, on_disk);
        base.missed.clear();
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
        let on_disk = self.disk_text();
        // A save or a reload need not be announced, so look on both sides of the change.
        self.standing_against(&on_disk);
        self.state.send_modify(|state| (state.version, state.document) = (version, document));
        self.standing_against(&on_disk);
    }

    pub fn close(&self) {
        if self.standing() == Standing::Saved
            && let Some(state_dir) = &self.state_dir
        {
            state_dir.forget_base_digest(&self.path);
        }
        self.state.send_modify(|state| state.is_open = false);
    }

    pub fn is_open(&self) -> bool {
        self.state.borrow().is_open
    }

    pub fn standing(&self) -> Standing {
        self.standing_against(&self.disk_text())
    }

    pub(crate) fn disk_text(&self) -> Arc<str> {
        let (stamp, mut known) = (Stamp::of(&self.path), self.on_disk.lock());
        if !stamp.confirms(known.0) {
            *known = (stamp, disk::read(&self.path).unwrap_or_default().into());
        }
        Arc::clone(&known.1)
    }

    /// Moves the base on if the two are now equal.
    pub(super) fn standing_against(&self, on_disk: &str) -> Standing {
        let mut base = self.base.lock();
        let (_, document) = self.current();
        let text = document.text();
        if is_same_text(text, on_disk) {
            self.move_base(&mut base, text);
            base.missed.clear();
            return Standing::Saved;
        }
        if base.is(on_disk) {
            return Standing::Edited;
        }
        let (disk_text, on_disk) = (on_disk, digest(on_disk));
        let offered = base.merge.as_ref().filter(|it| it.on_disk == on_disk).and_then(|it| it.result.as_ref());
        if offered.is_some_and(|merged| is_same_text(merged.text(), text)) {
            self.move_base(&mut base, disk_text);
            base.missed.clear();
            return Standing::Edited;
        }
        if base.missed.last() != Some(&on_disk) && base.missed.len() < MAX_MISSED {
            base.missed.push(on_disk);
        }
        if base.missed.contains(&digest(text)) {
            self.move_base(&mut base, text);
        }
        if base.is(text) { Standing::Stale } else { Standing::Diverged }
    }

    /// For a buffer that has diverged from `on_disk`, `document` with the changes of the disk. Absent if they conflict.
    pub(super) fn merged(&self, document: &Arc<Document>, on_disk: &str) -> Option<Arc<Document>> {
        let (base, disk_digest) = (self.base_text()?, digest(on_disk));
        if let Some(known) = &self.base.lock().merge
            && Arc::ptr_eq(&known.document, document)
            && known.on_disk == disk_digest
        {
            return known.result.clone();
        }
        // No lock is held meanwhile, since each keystroke takes it.
        let result = merge::merged(&base, document, on_disk).ok().map(|text| Arc::new(document.replaced(text)));
        self.base.lock().merge =
            Some(Merge { document: Arc::clone(document), on_disk: disk_digest, result: result.clone() });
        result
    }

    /// The warning for a buffer that lags behind the disk. `document` is one of its versions.
    pub fn lag(&self, document: &Arc<Document>) -> Option<Problem> {
        let on_disk = self.disk_text();
        let warning = |message| Problem::warning(Code::StaleBuffer, document.line_at(0), message);
        match self.standing_against(&on_disk) {
            Standing::Saved | Standing::Edited => None,
            Standing::Stale => Some(
                warning("this file has changed on disk")
                    .with_help("reload it before you edit, or saving will undo that change"),
            ),
            Standing::Diverged => match self.merged(document, &on_disk) {
                Some(merged) if is_same_text(merged.text(), document.text()) => None,
                Some(merged) => Some(
                    warning("this file has changed on disk, in other lines than here")
                        .with_help("merge those changes, or saving will undo them")
                        .with_fix("Merge the changes on disk", [document.edit_to(merged.text())]),
                ),
                None => Some(
                    warning("this file has changed on disk in lines that are edited here, so agents cannot use it")
                        .with_help("save it to keep your text, or reload it to keep the other"),
                ),
            },
        }
    }

    fn move_base(&self, base: &mut Base, text: &str) {
        if base.text.as_deref() != Some(text) {
            base.merge = None;
            base.text = Some(text.to_owned());
            if let Some(state_dir) = &self.state_dir {
                state_dir.save_base_digest(&self.path, digest(text));
            }
        }
    }
}

impl Base {
    fn is(&self, text: &str) -> bool {
        self.text.as_ref().is_some_and(|base| is_same_text(base, text))
    }
}

/// The base of a buffer that is being opened. That is the disk, unless the editor had it open before a restart.
fn first_base(path: &Path, text: &str, state_dir: &StateDir) -> Option<String> {
    let Ok(on_disk) = disk::read(path) else { return Some(String::new()) };
    let disk_digest = digest(&on_disk);
    match state_dir.base_digest(path) {
        Some(earlier) if earlier == disk_digest => Some(on_disk),
        Some(earlier) if !is_same_text(text, &on_disk) => {
            if earlier == digest(text) {
                Some(text.to_owned())
            } else {
                None
            }
        }
        _ => {
            state_dir.save_base_digest(path, disk_digest);
            Some(on_disk)
        }
    }
}

/// Editors change line ends, the byte-order mark and the final newline on their own.
fn comparable_lines(text: &str) -> std::str::Lines<'_> {
    text.trim_start_matches('\u{feff}').lines()
}

pub(crate) fn is_same_text(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim_start_matches('\u{feff}'), b.trim_start_matches('\u{feff}'));
    // Comparing bytes is far quicker than comparing lines, so only the lines from the first difference are compared.
    let shared = &a.as_bytes()[..common_prefix(a.as_bytes(), b.as_bytes())];
    let line_start = shared.iter().rposition(|byte| *byte == b'\n').map_or(0, |index| index + 1);
    a[line_start..].lines().eq(b[line_start..].lines())
}

fn digest(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    for line in comparable_lines(text) {
        line.hash(&mut hasher);
    }
    hasher.finish()
}
