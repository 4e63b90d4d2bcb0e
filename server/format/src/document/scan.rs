//! Finds the blocks in a stretch of text. The grammar is the only judge of where they are.

use super::chunk::Contents;
use super::{conflicts, samples};
use crate::block::declared_type;
use crate::{Block, Span, Text};
use rayon::prelude::*;
use std::collections::HashMap;
use tree_sitter::Parser;

/// So many new fences are worth the start of more threads.
const MANY_FENCES: usize = 200;

/// Reads `window`, which starts where the text or a section does. A fence whose text is `known` is not read again.
pub(super) fn scan(text: &str, window: Span, known: &HashMap<&str, &Block>) -> Contents {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_void::LANGUAGE.into()).expect("the grammar matches the tree-sitter library");
    let tree = parser.parse(&text[window.range()], None).expect("a parse without a time limit gives a tree");

    let mut contents = Contents { start: window.start, ..Contents::default() };
    let (mut fences, mut hidden, mut closed_samples) = (Vec::new(), Vec::new(), Vec::new());
    for node in tree.root_node().children(&mut tree.walk()) {
        let (kind, span) = (node.kind(), Span::from(node.byte_range()).after(window.start));
        contents.missing_end = None;
        if kind == "prose" || kind == "heading" {
            contents.file_mentions.extend(mentioned_files(text, span));
            continue;
        }
        contents.non_prose.push(span);
        let fence = Fence::at(node, window.start);
        if kind == "code_block" && Fence::rejoin_record(&mut fences, text, &fence) {
            contents.rejoined.push(span);
            continue;
        }
        contents.missing_end = missing_end(kind, &text[span.range()], fence.is_closed);
        if kind == "void_block" {
            fences.push(fence);
        } else if kind == "front_matter" {
            continue;
        } else if let Some(block) = samples::hidden_blocks(text, span, fence.is_closed) {
            hidden.push(block);
        } else {
            contents.prose_problems.extend(samples::sample_that_voiden_runs(text, span));
            closed_samples.push(span);
        }
    }

    let read = |fence: &Fence| fence.read(text, known);
    let is_much_work = fences.len() >= known.len() + MANY_FENCES;
    contents.blocks =
        if is_much_work { fences.par_iter().map(read).collect() } else { fences.iter().map(read).collect() };
    if !hidden.is_empty() {
        contents.blocks.append(&mut hidden);
        contents.blocks.sort_by_key(|block| block.span);
    }
    if conflicts::has_markers(&text[window.range()]) {
        conflicts::mark(text, &closed_samples, &mut contents.blocks);
    }
    contents
}

/// What would close a fence or a comment that is left open.
fn missing_end(kind: &str, text: &str, is_closed_fence: bool) -> Option<String> {
    let text = text.trim_start_matches(['\u{feff}', ' ']);
    match kind {
        "void_block" | "code_block" if !is_closed_fence => text.split(|c| c != '`' && c != '~').next().map(Into::into),
        "html_comment" if !text.contains("-->") => Some("-->".to_owned()),
        _ => None,
    }
}

/// A `void` fence, as the tree has it.
struct Fence {
    span: Span,
    /// Counted from the start of the fence.
    content: Span,
    is_closed: bool,
}

impl Fence {
    /// `base` is the offset of the text that was parsed.
    fn at(node: tree_sitter::Node<'_>, base: usize) -> Self {
        let span = Span::from(node.byte_range());
        let closing = node.child(node.child_count().saturating_sub(1)).filter(|last| last.kind() == "fence_close");
        let start = node.child(0).map_or(span.start, |opening| opening.end_byte());
        let end = closing.map_or(span.end, |closing| closing.start_byte());
        let content = Span::new(start - span.start, end - span.start);
        Self { span: span.after(base), content, is_closed: closing.is_some() }
    }

    /// A save in the Voiden app can move a fence of a recorded body to the start of its line. The record then ends
    /// early, and its own last line opens a `stray` fence, which takes in the next block. This undoes both.
    fn rejoin_record(fences: &mut Vec<Self>, text: &str, stray: &Self) -> bool {
        let Some(record) = fences.last_mut() else { return false };
        let has_ended = |end: usize| text[..end].trim_end().ends_with("\n---");
        let opening = Span::new(0, stray.content.start).after(stray.span.start);
        let is_rest_of_record = text[opening.range()].trim_end() == "```"
            && has_ended(opening.start)
            && !has_ended(record.span.start + record.content.end)
            && declared_type(&text[record.span.range()]) == Some("response");
        if !is_rest_of_record {
            return false;
        }
        record.span.end = opening.end;
        record.content.end = opening.start - record.span.start;

        let taken_in = &text[stray.span.range()];
        if let Some(start) = samples::first_void_opening(taken_in) {
            let first_line = taken_in[start..].split_inclusive('\n').next().unwrap_or_default();
            fences.push(Self {
                span: Span::new(stray.span.start + start, stray.span.end),
                content: Span::new(first_line.len(), stray.content.end.saturating_sub(start).max(first_line.len())),
                is_closed: stray.is_closed,
            });
        }
        true
    }

    fn read(&self, text: &str, known: &HashMap<&str, &Block>) -> Block {
        let fence = &text[self.span.range()];
        let key = if self.is_closed { fence.trim_end_matches(['\r', '\n']) } else { fence };
        let block = known.get(key).map(|&block| block.clone()).unwrap_or_else(|| {
            #[cfg(test)]
            super::tests::FENCES_READ.set(super::tests::FENCES_READ.get() + 1);
            Block::read(fence, self.content, self.is_closed)
        });
        block.moved_to(self.span.start)
    }
}

fn mentioned_files(text: &str, span: Span) -> impl Iterator<Item = Text> {
    const OPENING: &str = "{{fileLink|";
    let prose = &text[span.range()];
    prose.match_indices(OPENING).filter_map(move |(index, _)| {
        let start = index + OPENING.len();
        let (fields, _) = prose[start..].split_once("}}")?;
        let (path, rest) = fields.split_once('|')?;
        (!rest.ends_with("|true")).then(|| Text::new(path, Span::new(start, start + path.len()).after(span.start)))
    })
}
