//! Finds the chunks of a new version of a document, reading as little as it can.

use super::scan::scan;
use super::{Chunk, Document};
use crate::{Block, Span};
use std::collections::HashMap;

/// How many bytes are compared in one step.
const STRIDE: usize = 1024;

pub(super) fn chunks_of(text: &str, old: &Document) -> Vec<Chunk> {
    around_change(text, old).unwrap_or_else(|| read(text, Span::new(0, text.len()), old, &old.chunks))
}

/// Reads the chunks that have changed, and one more on each side. Those two show whether the change reaches further.
fn around_change(text: &str, old: &Document) -> Option<Vec<Chunk>> {
    if !old.chunks.iter().all(|chunk| chunk.is_self_contained) {
        return None;
    }
    let changed = changed_span(old.text.as_bytes(), text.as_bytes());
    let first = old.chunk_index_at(changed.start).saturating_sub(1);
    let after_change = old.chunk_index_at(changed.end) + 1;
    let (earlier, later) = old.chunks.split_at((after_change + 1).min(old.chunks.len()));
    let moved = |offset: usize| offset + text.len() - old.text.len();

    let window = Span::new(earlier[first].span.start, moved(earlier.last()?.span.end));
    let middle = read(text, window, old, &earlier[first..]);
    let ends_as_before = match old.chunks.get(after_change) {
        Some(next) => middle.len() > 1 && middle.last()?.span.start == moved(next.span.start),
        None => true,
    };
    if !ends_as_before || !middle.iter().all(|chunk| chunk.is_self_contained) {
        return None;
    }
    let mut chunks = Vec::with_capacity(first + middle.len() + later.len());
    chunks.extend(earlier[..first].iter().map(|chunk| chunk.moved_to(chunk.span.start)));
    chunks.extend(middle);
    chunks.extend(later.iter().map(|chunk| chunk.moved_to(moved(chunk.span.start))));
    Some(chunks)
}

/// Each fence and each chunk whose text is among `candidates` is taken from there.
fn read(text: &str, window: Span, old: &Document, candidates: &[Chunk]) -> Vec<Chunk> {
    let mut known_blocks: HashMap<&str, &Block> = HashMap::new();
    let mut known_chunks: HashMap<&str, &Chunk> = HashMap::new();
    for chunk in candidates {
        // What is said of a block that may hide others can depend on the text around it.
        for (span, block) in chunk.unmoved_blocks().filter(|(_, block)| !block.may_hide_blocks) {
            known_blocks.insert(old.slice(span), block);
        }
        if chunk.is_self_contained {
            known_chunks.insert(old.slice(chunk.span), chunk);
        }
    }
    let mut chunks = Chunk::split(scan(text, window, &known_blocks), text, window.end);
    for chunk in chunks.iter_mut().filter(|chunk| chunk.is_self_contained) {
        if let Some(known) = known_chunks.get(&text[chunk.span.range()]) {
            *chunk = known.moved_to(chunk.span.start);
        }
    }
    chunks
}

/// The part of `old` between the start and the end that it shares with `new`.
pub(super) fn changed_span(old: &[u8], new: &[u8]) -> Span {
    let start = common_prefix(old, new);
    let (old_rest, new_rest) = (&old[start..], &new[start..]);
    let strides = old_rest.rchunks_exact(STRIDE).zip(new_rest.rchunks_exact(STRIDE));
    let whole = STRIDE * strides.take_while(|(old, new)| old == new).count();
    let bytes = old_rest.iter().rev().skip(whole).zip(new_rest.iter().rev().skip(whole));
    Span::new(start, old.len() - whole - bytes.take_while(|(old, new)| old == new).count())
}

/// How many bytes two texts share at their start.
pub fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    let strides = one.chunks_exact(STRIDE).zip(other.chunks_exact(STRIDE));
    let whole = STRIDE * strides.take_while(|(one, other)| one == other).count();
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(one, other)| one == other).count()
}
