//! What has been worked out for one chunk of a document, kept from one version to the next.

use crate::memo::Memo;
use crate::{Snapshot, View, tools};
use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use voiden_ls_format::{Chunk, ChunkId, Shift, Span};
use voiden_ls_project::{LinkTally, Section};

/// What there is to know about a section without resolving it.
pub struct Heading {
    pub label: Option<String>,
    pub request_uid: Option<String>,
    pub title: String,
    pub is_runnable: bool,
    /// As in [`Section`], where the chunk stood when it was resolved.
    pub(crate) head: Span,
    pub(crate) extent: Span,
}

/// A value, and where its chunk started when it was worked out.
struct Stored<T>(T, usize);

/// All that is kept for a chunk. It holds for as long as the chunk's text and the context do.
pub(crate) struct ChunkCache {
    pub(crate) id: ChunkId,
    /// Where the chunk started when it was resolved.
    pub(crate) start: usize,
    pub(crate) headings: Vec<Heading>,
    /// How many blocks its links import.
    pub(crate) imported: usize,
    pub(crate) has_tool: bool,
    /// Whether it also rests on other chunks: it links to one, or they have used up the limit on links.
    pub(crate) reads_other_chunks: bool,
    memo: Memo,
}

impl ChunkCache {
    pub(crate) fn new(chunk: &Chunk, view: &View, imported_before: usize) -> Self {
        let heading = |section: &Section| Heading {
            label: section.label.clone(),
            request_uid: section.request_uid().map(str::to_owned),
            title: section.title(),
            is_runnable: section.is_runnable(),
            head: section.head,
            extent: section.extent,
        };
        let imported = view.links.imported - imported_before;
        Self {
            id: chunk.id(),
            start: chunk.span.start,
            headings: view.sections.iter().map(heading).collect(),
            imported,
            has_tool: tools::tool_blocks(view.document(), chunk.blocks()).next().is_some(),
            reads_other_chunks: view.links.reads_own_file
                || (imported > 0 && !LinkTally::is_within_limit(view.links.imported)),
            memo: Memo::default(),
        }
    }
}

/// A chunk's place in one snapshot.
pub(crate) struct Slot {
    pub(crate) cache: Arc<ChunkCache>,
    /// How many sections the chunks above it have.
    pub(crate) first_section: usize,
    pub(crate) imported_before: usize,
    pub(crate) view: OnceLock<Arc<View>>,
}

/// One chunk of a [`Snapshot`].
#[derive(Clone, Copy)]
pub struct ChunkAnalysis<'a> {
    pub chunk: &'a Chunk,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) slot: &'a Slot,
}

/// A value that may have been worked out while its chunk stood elsewhere.
pub struct Cached<T> {
    stored: Arc<Stored<T>>,
    moved_by: isize,
}

impl<T> Cached<T> {
    /// A part of the value, with its spans as they are now.
    pub fn moved<S: Clone + Shift>(&self, part: &S) -> S {
        let mut part = part.clone();
        part.shift(self.moved_by);
        part
    }
}

impl<T> Deref for Cached<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.stored.0
    }
}

impl<'a> ChunkAnalysis<'a> {
    /// The sections of this chunk alone. Spans count in the whole document.
    pub fn view(self) -> &'a Arc<View> {
        self.slot.view.get_or_init(|| self.snapshot.resolve(self.chunk, self.slot.imported_before))
    }

    /// The index in the whole file of the first section of [`ChunkAnalysis::view`].
    pub fn first_section(self) -> usize {
        self.slot.first_section
    }

    /// Works a value out once for all versions that have this chunk. There is one value of each type.
    ///
    /// `compute` may read the chunk and the context, and no other part of the document.
    pub fn cached<T: Any + Send + Sync>(self, compute: impl FnOnce() -> T) -> Cached<T> {
        self.cached_while(|_| true, compute)
    }

    /// Like [`ChunkAnalysis::cached`], for a value that notes what else it rests on, so that `holds` can check that.
    pub fn cached_while<T: Any + Send + Sync>(
        self,
        holds: impl Fn(&T) -> bool,
        compute: impl FnOnce() -> T,
    ) -> Cached<T> {
        let (memo, start) = (&self.slot.cache.memo, self.chunk.span.start);
        let stored = memo.get::<Stored<T>>().filter(|stored| holds(&stored.0));
        let stored = stored.unwrap_or_else(|| memo.insert(Stored(compute(), start)));
        Cached { moved_by: start.wrapping_sub(stored.1).cast_signed(), stored }
    }
}
