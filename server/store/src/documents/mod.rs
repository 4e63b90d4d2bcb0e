//! Which text is the document: an editor's buffer, or the disk. Documents are keyed by their real path.

mod buffer;
pub(crate) mod disk;
mod lock;
mod write;

pub(crate) use buffer::is_same_text;
pub use buffer::{Buffer, BufferEdit, EditSink, Standing};
pub use disk::{read as read_text, real_path};
pub use write::{ChangeError, WriteError};

use crate::stamp::Stamp;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use voiden_ls_analysis::Source;
use voiden_ls_format::Document;
use voiden_ls_project::FileError;

/// How many files on disk stay parsed.
const MAX_CACHED: usize = 64;
/// The same for a command, which comes back only to linked and inherited files.
const MAX_CACHED_IN_PASSING: usize = 8;

/// A document at one moment. No lock is held while it is in use.
pub(crate) struct Version {
    pub(crate) document: Arc<Document>,
    /// The buffers that hold this text. With none, it is from the disk.
    holders: Vec<Arc<Buffer>>,
    pub(crate) source: Source,
}

impl Version {
    pub(crate) fn of_buffer(buffer: Arc<Buffer>) -> Self {
        Self { document: buffer.current().1, holders: vec![buffer], source: Source::Buffer }
    }

    /// A file that is yet to be created.
    pub(crate) fn empty() -> Self {
        Self::on_disk(Arc::new(Document::parse(String::new())))
    }

    fn on_disk(document: Arc<Document>) -> Self {
        Self { document, holders: Vec::new(), source: Source::Disk }
    }
}

/// The open buffers of all editors, and the files that have lately been parsed.
#[derive(Default)]
pub(crate) struct Documents {
    buffers: Mutex<Vec<Weak<Buffer>>>,
    parsed: Mutex<HashMap<PathBuf, (Stamp, Arc<Document>)>>,
    pub(crate) reads_in_passing: AtomicBool,
    write_queues: Mutex<HashMap<PathBuf, Weak<tokio::sync::Mutex<()>>>>,
}

impl Documents {
    pub(crate) fn add(&self, buffer: &Arc<Buffer>) {
        let mut buffers = self.buffers.lock();
        buffers.retain(|buffer| buffer.strong_count() > 0);
        buffers.push(Arc::downgrade(buffer));
    }

    pub(crate) fn buffers_of(&self, path: &Path) -> Vec<Arc<Buffer>> {
        let buffers = self.buffers.lock();
        buffers.iter().filter_map(Weak::upgrade).filter(|buffer| buffer.path() == path && buffer.is_open()).collect()
    }

    /// The buffers that have edits of their own, each with whether the disk has changed too.
    pub(crate) fn edited_buffers(&self, path: &Path, on_disk: &str) -> Vec<(Arc<Buffer>, Standing)> {
        let mut edited = Vec::new();
        for buffer in self.buffers_of(path) {
            let standing = buffer.standing_against(on_disk);
            if matches!(standing, Standing::Edited | Standing::Diverged) && !buffer.is_untouched.load(Ordering::Relaxed)
            {
                edited.push((buffer, standing));
            }
        }
        edited
    }

    /// The disk, unless a buffer has unsaved edits. Where both have changed, it is the two merged.
    pub(crate) fn shared_version(&self, path: &Path) -> Result<Version, FileError> {
        let (stamp, on_disk) = (Stamp::of(path), disk::read(path));
        let disk_text = on_disk.as_deref().unwrap_or_default();
        let mut shared: Option<Version> = None;
        for (buffer, standing) in self.edited_buffers(path, disk_text) {
            let mut own = Version::of_buffer(buffer);
            if standing == Standing::Diverged {
                own.source = Source::Merged;
                own.document = own.holders[0].merged(&own.document, disk_text).ok_or(FileError::Conflict(
                    "it has unsaved edits in an editor, and has also changed on disk in a way that cannot be merged; ask the person to save or reload it",
                ))?;
            }
            match &mut shared {
                None => shared = Some(own),
                Some(first) if is_same_text(first.document.text(), own.document.text()) => {
                    first.holders.extend(own.holders);
                }
                Some(_) => {
                    return Err(FileError::Conflict(
                        "two editors have different unsaved edits; ask the person to save one and reload the other",
                    ));
                }
            }
        }
        match shared {
            Some(version) => Ok(version),
            None => Ok(Version::on_disk(self.parse(path, stamp, on_disk?))),
        }
    }

    pub(crate) fn disk_version(&self, path: &Path) -> Result<Version, FileError> {
        let stamp = Stamp::of(path);
        let known = self.parsed.lock().get(path).filter(|(earlier, _)| stamp.confirms(*earlier)).cloned();
        let document = match known {
            Some((_, document)) if stamp != Stamp::Missing => document,
            _ => self.parse(path, stamp, disk::read(path)?),
        };
        Ok(Version::on_disk(document))
    }

    /// A text that has been parsed before keeps its document.
    fn parse(&self, path: &Path, stamp: Stamp, text: String) -> Arc<Document> {
        let earlier = self.parsed.lock().get(path).map(|(_, document)| Arc::clone(document));
        let document = match earlier {
            Some(earlier) if earlier.text() == text => earlier,
            Some(earlier) => Arc::new(earlier.replaced(text)),
            None => Arc::new(Document::parse(text)),
        };
        let mut parsed = self.parsed.lock();
        let limit = if self.reads_in_passing.load(Ordering::Relaxed) { MAX_CACHED_IN_PASSING } else { MAX_CACHED };
        if parsed.len() >= limit && !parsed.contains_key(path) {
            // A document that a snapshot holds takes no memory of its own here.
            parsed.retain(|_, (_, document)| Arc::strong_count(document) > 1);
        }
        parsed.insert(path.to_owned(), (stamp, Arc::clone(&document)));
        document
    }
}
