//! A text with its blocks. An edit gives a new document and leaves this one as it is.

mod chunk;
mod conflicts;
mod reparse;
mod revision;
mod samples;
mod scan;

pub use chunk::{Chunk, ChunkId};
pub use reparse::common_prefix;
pub use revision::Revision;

use crate::{Block, Encoding, Node, Span, TextEdit, lines};
use ropey::Rope;
use std::collections::HashMap;
use std::sync::OnceLock;

/// The text of a `.void` file, cut into one [`Chunk`] for each section. Versions share the chunks that an edit spares.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) rope: Rope,
    /// The rope in one piece, for readers that want slices.
    text: String,
    /// There is always at least one.
    chunks: Vec<Chunk>,
    /// Whether it is another kind of text, of which only the lines and columns are wanted.
    is_plain: bool,
    all_blocks: OnceLock<Vec<Block>>,
    /// For each uid, the indexes of the chunks that have it.
    uids: OnceLock<HashMap<String, Vec<usize>>>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Document {}

impl Document {
    pub fn parse(text: String) -> Self {
        let contents = scan::scan(&text, Span::new(0, text.len()), &HashMap::new());
        let chunks = Chunk::split(contents, &text, text.len());
        Self::new(Rope::from_str(&text), text, chunks)
    }

    /// Parses again only around the edit, and reads only the fences whose text has changed.
    #[must_use]
    pub fn edited(&self, edit: &TextEdit) -> Self {
        let mut revision = Revision::of(self);
        revision.edit(edit);
        revision.finish()
    }

    /// Like [`Document::edited`], where all that is known is the whole new text.
    #[must_use]
    pub fn replaced(&self, text: String) -> Self {
        let (edit, mut rope) = (self.edit_to(&text), self.rope.clone());
        let start = rope.byte_to_char(edit.span.start);
        rope.remove(start..rope.byte_to_char(edit.span.end));
        rope.insert(start, &edit.new_text);
        self.next_version(rope, text)
    }

    fn next_version(&self, rope: Rope, text: String) -> Self {
        if self.is_plain {
            return Self::without_blocks(rope, text);
        }
        let chunks = reparse::chunks_of(&text, self);
        Self::new(rope, text, chunks)
    }

    /// A text that is no `.void` file. It has no blocks, and nor have its later versions.
    pub fn plain(text: String) -> Self {
        Self::without_blocks(Rope::from_str(&text), text)
    }

    fn without_blocks(rope: Rope, text: String) -> Self {
        let chunks = Chunk::split(chunk::Contents::default(), &text, text.len());
        Self { is_plain: true, ..Self::new(rope, text, chunks) }
    }

    /// The one edit that turns this text into `text`. It splits no character and no line end.
    pub fn edit_to(&self, text: &str) -> TextEdit {
        let mut span = reparse::changed_span(self.text.as_bytes(), text.as_bytes());
        let splits = |text: &str, at: usize| !text.is_char_boundary(at) || text[..at].ends_with('\r');
        while splits(&self.text, span.start) {
            span.start -= 1;
        }
        while span.end < self.text.len() && splits(&self.text, span.end) {
            span.end += 1;
        }
        TextEdit::replace(span, &text[span.start..text.len() - (self.text.len() - span.end)])
    }

    /// Where the text goes on after a byte-order mark and the front matter, if it has those.
    pub fn content_start(&self) -> usize {
        let text = self.text.trim_start_matches('\u{feff}');
        let start = self.text.len() - text.len();
        match self.chunks[0].contents().non_prose.first() {
            Some(first) if first.start <= start && text.starts_with("---") => first.end,
            _ => start,
        }
    }

    /// What would close a fence or a comment that runs to the end of the text.
    pub fn missing_end(&self) -> Option<&str> {
        self.chunk_at(self.text.len()).contents().missing_end.as_deref()
    }

    fn new(rope: Rope, text: String, chunks: Vec<Chunk>) -> Self {
        Self { rope, text, chunks, is_plain: false, all_blocks: OnceLock::new(), uids: OnceLock::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn chunk_index_at(&self, offset: usize) -> usize {
        self.chunks.partition_point(|chunk| chunk.span.start <= offset) - 1
    }

    pub fn chunk_at(&self, offset: usize) -> &Chunk {
        &self.chunks[self.chunk_index_at(offset)]
    }

    /// Every block. After an edit this has to move all that follow it, so work for each keystroke goes by chunks.
    pub fn blocks(&self) -> &[Block] {
        if let [only] = &self.chunks[..] {
            return only.blocks();
        }
        self.all_blocks.get_or_init(|| self.chunks.iter().flat_map(Chunk::blocks).cloned().collect())
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let blocks = self.chunk_at(offset).blocks();
        let index = blocks.partition_point(|block| block.span.end < offset);
        blocks.get(index).filter(|block| block.span.touches(offset))
    }

    /// The blocks from the separator at or above `offset` up to the next one.
    pub fn section_blocks_at(&self, offset: usize) -> &[Block] {
        match self.chunk_at(offset).blocks() {
            [first, ..] if first.is_separator && offset < first.span.start => &[],
            blocks => blocks,
        }
    }

    /// Each node with this uid, at any depth and in order, with the block that holds it.
    pub fn nodes_with_uid<'a>(&'a self, uid: &'a str) -> impl Iterator<Item = (&'a Block, &'a Node)> {
        let indexes = self.uids.get_or_init(|| self.index_uids()).get(uid).into_iter().flatten();
        indexes.flat_map(|index| self.chunks[*index].blocks()).flat_map(move |block| {
            let nodes = block.node.iter().flat_map(|node| node.descendants());
            nodes.filter(move |node| node.uid() == Some(uid)).map(move |node| (block, node))
        })
    }

    fn index_uids(&self) -> HashMap<String, Vec<usize>> {
        let mut uids: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, chunk) in self.chunks.iter().enumerate() {
            let nodes = chunk.unmoved_blocks().filter_map(|(_, block)| block.node.as_deref());
            for uid in nodes.flat_map(Node::descendants).filter_map(Node::uid) {
                let indexes = uids.entry(uid.to_owned()).or_default();
                if indexes.last() != Some(&index) {
                    indexes.push(index);
                }
            }
        }
        uids
    }

    /// Whether `offset` is in running text: not in a fence of any kind, a comment or the front matter.
    pub fn is_prose_at(&self, offset: usize) -> bool {
        let non_prose = &self.chunk_at(offset).contents().non_prose;
        let holder = non_prose.get(non_prose.partition_point(|span| span.end <= offset));
        self.block_at(offset).is_none() && holder.is_none_or(|span| offset <= span.start)
    }

    /// The edit that adds `blocks` as a paragraph of their own at `offset`, which is the end of a block or of the text.
    pub fn addition(&self, offset: usize, blocks: &str) -> TextEdit {
        // The line of `offset` and the one above decide the gap.
        let start = self.line_at(self.line_at(offset).start.saturating_sub(1)).start;
        let mut before = self.text[start..offset].trim_start_matches('\u{feff}').to_owned();
        let known = before.len();
        let end_line = |text: &mut String| {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
        };
        end_line(&mut before);
        if offset == self.text.len() {
            before.extend(self.chunk_at(offset).contents().missing_end.as_deref());
            end_line(&mut before);
        }
        if before.lines().next_back().is_some_and(|line| !line.is_empty()) {
            before.push('\n');
        }
        let after = if offset == self.text.len() { "\n" } else { "" };
        TextEdit::insert(offset, self.with_own_line_ends(&format!("{}{blocks}{after}", &before[known..])))
    }

    /// `text` with the line ends that this document uses.
    pub fn with_own_line_ends(&self, text: &str) -> String {
        lines::like(&self.text, text)
    }

    /// The line and column that a person would name, both counted from one.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let position = self.position(offset, Encoding::Characters);
        (position.line + 1, position.column + 1)
    }
}

#[cfg(test)]
pub(crate) mod tests;
