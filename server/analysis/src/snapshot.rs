//! One version of a file, analysed chunk by chunk.

use crate::chunk::{ChunkCache, Slot};
use crate::memo::Memo;
use crate::run_matching::{Names, SectionMatcher};
use crate::tools::{self, Tool};
use crate::{ChunkAnalysis, Context, Heading, Run, SectionChoice, Source, Values, View};
use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use voiden_ls_format::{Chunk, ChunkId, Document, Problem, Shift, Span, lines};
use voiden_ls_model::Credentials;
use voiden_ls_project::{LinkTally, Section};

/// One version of a file in its context. It never changes, and all requests about that version share it.
pub struct Snapshot {
    pub context: Arc<Context>,
    pub document: Arc<Document>,
    pub source: Source,
    path: PathBuf,
    /// One for each chunk of the document.
    slots: Vec<Slot>,
    whole: OnceLock<Arc<View>>,
    values: OnceLock<Arc<Values>>,
    tools: OnceLock<Vec<Tool>>,
    memo: Memo,
}

/// A section, and where it stands in a snapshot.
#[derive(Clone, Copy)]
pub struct SectionPlace<'a> {
    /// Its index in the whole file.
    pub index: usize,
    pub heading: &'a Heading,
    /// As in [`Section`].
    pub head: Span,
    pub extent: Span,
    pub chunk: ChunkAnalysis<'a>,
}

struct Fingerprints(Vec<u64>);

impl<'a> SectionPlace<'a> {
    pub fn resolved(self) -> &'a Section {
        &self.chunk.view().sections[self.index - self.chunk.first_section()]
    }

    pub fn fingerprint(self) -> u64 {
        let of_chunk = || Fingerprints(self.chunk.view().sections.iter().map(Section::fingerprint).collect());
        self.chunk.cached(of_chunk).0[self.index - self.chunk.first_section()]
    }
}

impl Snapshot {
    /// `document` as the text of the file at `path`, which is a real path.
    pub fn new(context: Arc<Context>, path: &Path, document: &Arc<Document>, source: Source) -> Self {
        Self::reusing(&[], context, path, document, source)
    }

    pub fn of(view: &View) -> Self {
        Self::new(Arc::clone(&view.context), view.path(), view.document(), view.source)
    }

    /// The snapshot of the same file with this text, in the world as it is now. It is `self` if nothing has changed.
    pub fn updated(self: &Arc<Self>, document: &Arc<Document>) -> Arc<Self> {
        if !self.context.inputs.are_current() {
            let host = Arc::clone(self.context.inputs.host());
            let context = Context::load(host, self.path.parent().unwrap_or(&self.path));
            return Arc::new(Self::new(Arc::new(context), &self.path, document, self.source));
        }
        if Arc::ptr_eq(document, &self.document) {
            return Arc::clone(self);
        }
        // Quick fixes are written with the document's line ends.
        let has_same_line_ends = lines::like(document.text(), "\n") == lines::like(self.document.text(), "\n");
        let earlier = if has_same_line_ends { &self.slots[..] } else { &[] };
        Arc::new(Self::reusing(earlier, Arc::clone(&self.context), &self.path, document, self.source))
    }

    fn reusing(earlier: &[Slot], context: Arc<Context>, path: &Path, document: &Arc<Document>, source: Source) -> Self {
        let mut snapshot = Self {
            context,
            document: Arc::clone(document),
            source,
            path: path.to_owned(),
            slots: Vec::with_capacity(document.chunks().len()),
            whole: OnceLock::new(),
            values: OnceLock::new(),
            tools: OnceLock::new(),
            memo: Memo::default(),
        };
        let reusable = earlier.iter().map(|slot| &slot.cache).filter(|cache| !cache.reads_other_chunks);
        let caches: HashMap<&ChunkId, &Arc<ChunkCache>> = reusable.map(|cache| (&cache.id, cache)).collect();

        let (mut first_section, mut imported_before) = (0, 0);
        for chunk in document.chunks() {
            let view = OnceLock::new();
            let cache = match caches.get(&chunk.id()) {
                Some(cache) if cache.imported == 0 || LinkTally::is_within_limit(imported_before + cache.imported) => {
                    Arc::clone(cache)
                }
                _ => {
                    let view = view.get_or_init(|| snapshot.resolve(chunk, imported_before));
                    Arc::new(ChunkCache::new(chunk, view, imported_before))
                }
            };
            let (sections, imported) = (cache.headings.len(), cache.imported);
            snapshot.slots.push(Slot { cache, first_section, imported_before, view });
            first_section += sections;
            imported_before += imported;
        }
        snapshot
    }

    pub(crate) fn resolve(&self, chunk: &Chunk, imported_before: usize) -> Arc<View> {
        let (context, chunks) = (Arc::clone(&self.context), std::slice::from_ref(chunk));
        Arc::new(View::of_chunks(context, &self.path, &self.document, self.source, chunks, imported_before))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole file, resolved. That takes time in a long one, so what runs at each keystroke goes by chunks.
    pub fn view(&self) -> &Arc<View> {
        self.whole
            .get_or_init(|| Arc::new(View::new(Arc::clone(&self.context), &self.path, &self.document, self.source)))
    }

    fn chunk(&self, index: usize) -> ChunkAnalysis<'_> {
        ChunkAnalysis { chunk: &self.document.chunks()[index], snapshot: self, slot: &self.slots[index] }
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = ChunkAnalysis<'_>> {
        (0..self.slots.len()).map(|index| self.chunk(index))
    }

    /// The chunks that `span` touches.
    pub fn chunks_in(&self, span: Span) -> impl DoubleEndedIterator<Item = ChunkAnalysis<'_>> {
        let [first, last] = [span.start, span.end].map(|offset| self.document.chunk_index_at(offset));
        (first..=last).map(|index| self.chunk(index))
    }

    pub fn chunk_at(&self, offset: usize) -> ChunkAnalysis<'_> {
        self.chunk(self.document.chunk_index_at(offset))
    }

    pub fn sections(&self) -> impl DoubleEndedIterator<Item = SectionPlace<'_>> {
        self.chunks().flat_map(sections_of)
    }

    /// The sections that have something to run.
    pub fn runnable(&self) -> impl Iterator<Item = SectionPlace<'_>> {
        self.sections().filter(|section| section.heading.is_runnable)
    }

    /// The section with this index in the whole file.
    pub fn section(&self, index: usize) -> SectionPlace<'_> {
        let chunk = self.chunk(self.slots.partition_point(|slot| slot.first_section <= index) - 1);
        place(chunk, index - chunk.first_section())
    }

    /// The sections at or nearest above `offset`: one, unless a link brings in several.
    pub fn sections_at(&self, offset: usize) -> impl Iterator<Item = SectionPlace<'_>> {
        let has_sections = |chunk: &ChunkAnalysis<'_>| !chunk.slot.cache.headings.is_empty();
        let above = self.chunks_in(Span::new(0, offset)).rfind(has_sections);
        above.or_else(|| self.chunks().find(has_sections)).into_iter().flat_map(sections_of)
    }

    /// The items of all chunks in one list. Those of a chunk are [cached](ChunkAnalysis::cached) by their type.
    pub fn collect<T>(&self, of_chunk: impl Fn(ChunkAnalysis<'_>) -> Vec<T>) -> Vec<T>
    where
        T: Any + Clone + Send + Sync + Shift,
    {
        self.collect_in(Span::new(0, self.document.text().len()), of_chunk)
    }

    /// Like [`Snapshot::collect`], for the chunks that `span` touches.
    pub fn collect_in<T>(&self, span: Span, of_chunk: impl Fn(ChunkAnalysis<'_>) -> Vec<T>) -> Vec<T>
    where
        T: Any + Clone + Send + Sync + Shift,
    {
        let mut all = Vec::new();
        for chunk in self.chunks_in(span) {
            let items = chunk.cached(|| of_chunk(chunk));
            all.extend(items.iter().map(|item| items.moved(item)));
        }
        all
    }

    /// Works a value out once for this version. There is one value of each type.
    pub fn cached<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        self.memo.get().unwrap_or_else(|| self.memo.insert(compute()))
    }

    pub fn values(&self) -> &Arc<Values> {
        self.values.get_or_init(|| {
            let mut own = Credentials::default();
            for chunk in self.chunks() {
                own.merge(&chunk.cached(|| chunk.view().own_credentials().clone()));
            }
            self.context.values(own)
        })
    }

    /// The tools of the file, checked against the other tools of its project.
    pub fn tools(&self) -> &[Tool] {
        self.tools.get_or_init(|| tools::in_snapshot(self))
    }

    /// For each runnable section, by its index, what a command names it by.
    pub fn choices(&self) -> HashMap<usize, SectionChoice> {
        SectionChoice::of_each(&self.names())
    }

    /// For each section, by its index, the latest run in this environment, whoever made it.
    pub fn latest_runs(&self) -> HashMap<usize, Arc<Run>> {
        self.latest_of(self.runs())
    }

    /// The failed assertions and other findings of each section's latest run.
    pub fn run_findings(&self) -> Vec<Problem> {
        let runs = self.runs();
        if !runs.iter().any(|run| run.has_findings()) {
            return Vec::new();
        }
        let mut latest: Vec<_> = self.latest_of(runs).into_iter().filter(|(_, run)| run.has_findings()).collect();
        latest.sort_unstable_by_key(|(index, _)| *index);
        latest
            .iter()
            .flat_map(|(index, run)| run.findings_in(&self.document, self.section(*index).extent.start))
            .collect()
    }

    fn runs(&self) -> Vec<Arc<Run>> {
        self.context.host().runs(&self.path, &self.context.environment.key())
    }

    fn latest_of(&self, runs: Vec<Arc<Run>>) -> HashMap<usize, Arc<Run>> {
        if runs.is_empty() {
            return HashMap::new();
        }
        SectionMatcher::new(self.names(), |index| self.section(index).fingerprint()).latest(runs)
    }

    fn names(&self) -> Vec<(usize, Names<'_>)> {
        self.runnable().map(|it| (it.index, (it.heading.label.as_deref(), it.heading.request_uid.as_deref()))).collect()
    }
}

fn sections_of(chunk: ChunkAnalysis<'_>) -> impl DoubleEndedIterator<Item = SectionPlace<'_>> {
    (0..chunk.slot.cache.headings.len()).map(move |position| place(chunk, position))
}

/// `position` counts the sections of the chunk.
fn place(chunk: ChunkAnalysis<'_>, position: usize) -> SectionPlace<'_> {
    let cache = &chunk.slot.cache;
    let heading = &cache.headings[position];
    let mut spans = (heading.head, heading.extent);
    spans.shift(chunk.chunk.span.start.wrapping_sub(cache.start).cast_signed());
    SectionPlace { index: chunk.first_section() + position, heading, head: spans.0, extent: spans.1, chunk }
}
