//! The text of one section, and what was read from it. An edit elsewhere only moves it.

use super::conflicts;
use crate::{Block, Problem, Shift, Span, Text};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// What was found in a stretch of text, with the offsets that it had then.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    pub(super) start: usize,
    pub(super) blocks: Vec<Block>,
    pub(super) prose_problems: Vec<Problem>,
    pub(super) file_mentions: Vec<Text>,
    /// The fences of any kind, the comments and the front matter.
    pub(super) non_prose: Vec<Span>,
    /// The stray fences that were given back to a record.
    pub(super) rejoined: Vec<Span>,
    /// What closes a fence or comment that runs to its end.
    pub(super) missing_end: Option<String>,
}

/// The text from one separator up to the next. The first chunk starts with the document.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub span: Span,
    /// Whether its own text alone decides what it holds. An open fence or a merge conflict reaches further.
    pub(super) is_self_contained: bool,
    as_read: Arc<Contents>,
    /// The same at the chunk's present offset, once somebody has asked for it.
    moved: OnceLock<Box<Contents>>,
}

/// Stays the same from one version of a document to the next, for as long as the chunk's text does.
#[derive(Clone, Debug)]
pub struct ChunkId(Arc<Contents>);

impl PartialEq for ChunkId {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for ChunkId {}

impl Hash for ChunkId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

impl Chunk {
    /// Cuts what a scan has found up to `end` at each separator.
    pub(super) fn split(mut contents: Contents, text: &str, mut end: usize) -> Vec<Self> {
        let mut chunks = Vec::new();
        while let Some(index) = contents.blocks.iter().rposition(|block| block.is_separator).filter(|index| *index > 0)
        {
            let last = contents.split_off(index);
            let start = last.start;
            chunks.push(Self::new(last, text, end));
            end = start;
        }
        contents.blocks.shrink_to_fit();
        chunks.push(Self::new(contents, text, end));
        chunks.reverse();
        chunks
    }

    fn new(contents: Contents, text: &str, end: usize) -> Self {
        let span = Span::new(contents.start, end);
        // The search for the end of front matter stops only at a fence that is not indented.
        let is_self_contained = (span.start == 0 || text[span.range()].starts_with(['`', '~']))
            && contents.rejoined.is_empty()
            && contents.blocks.iter().all(|block| !block.may_hide_blocks)
            && contents.non_prose.first().is_none_or(|first| span.start == 0 || first.start == span.start)
            && !conflicts::has_markers(&text[span.range()]);
        Self { span, is_self_contained, as_read: Arc::new(contents), moved: OnceLock::new() }
    }

    pub(super) fn moved_to(&self, start: usize) -> Self {
        Self {
            span: Span::new(start, start + self.span.range().len()),
            is_self_contained: self.is_self_contained,
            as_read: Arc::clone(&self.as_read),
            moved: OnceLock::new(),
        }
    }

    pub fn id(&self) -> ChunkId {
        ChunkId(Arc::clone(&self.as_read))
    }

    pub(super) fn contents(&self) -> &Contents {
        if self.span.start == self.as_read.start {
            return &self.as_read;
        }
        self.moved.get_or_init(|| Box::new(self.as_read.moved_to(self.span.start)))
    }

    pub fn blocks(&self) -> &[Block] {
        &self.contents().blocks
    }

    /// The problems that belong to no block.
    pub fn prose_problems(&self) -> &[Problem] {
        &self.contents().prose_problems
    }

    /// The paths of the `{{fileLink|PATH|NAME|false}}` mentions in its prose.
    pub fn file_mentions(&self) -> &[Text] {
        &self.contents().file_mentions
    }

    /// The spans of its blocks, for much less than [`Chunk::blocks`] costs after an edit.
    pub fn block_spans(&self) -> impl Iterator<Item = Span> {
        self.unmoved_blocks().map(|(span, _)| span)
    }

    /// Each block as it was read, with the span that it has now. This moves nothing.
    pub(super) fn unmoved_blocks(&self) -> impl Iterator<Item = (Span, &Block)> {
        self.as_read.blocks.iter().map(|block| {
            let start = block.span.start - self.as_read.start + self.span.start;
            (Span::new(start, start + block.span.range().len()), block)
        })
    }
}

impl Contents {
    /// Takes out the block at `index` and all that follows it.
    fn split_off(&mut self, index: usize) -> Self {
        fn from<T>(items: &mut Vec<T>, start: usize, span_of: fn(&T) -> Span) -> Vec<T> {
            items.split_off(items.partition_point(|item| span_of(item).start < start))
        }
        let start = self.blocks[index].span.start;
        let mut non_prose = from(&mut self.non_prose, start, |span| *span);
        // A separator that a stray fence has taken in starts inside that fence.
        if let Some(stray) = self.non_prose.last().filter(|span| span.end > start) {
            non_prose.insert(0, *stray);
        }
        Self {
            start,
            blocks: self.blocks.drain(index..).collect(),
            prose_problems: from(&mut self.prose_problems, start, |problem| problem.span),
            file_mentions: from(&mut self.file_mentions, start, |path| path.span),
            non_prose,
            rejoined: from(&mut self.rejoined, start, |span| *span),
            missing_end: self.missing_end.take(),
        }
    }

    fn moved_to(&self, start: usize) -> Self {
        let by = start.wrapping_sub(self.start).cast_signed();
        let mut moved = Self { start, ..self.clone() };
        moved.blocks.shift(by);
        moved.prose_problems.shift(by);
        moved.file_mentions.shift(by);
        moved.non_prose.shift(by);
        moved
    }
}
