//! Joins two texts of a file that were edited apart from one base.
//!
//! Sections are matched first, and lines only within one. Sections look so much alike that a comparison of the whole
//! texts could move an edit from one into its neighbour.

mod change;
mod lines;

pub use change::{Declined, Merging};

use crate::{Chunk, Document, Span};
use similar::{Algorithm, DiffOp, capture_diff_slices};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Both sides have changed the same lines.
#[derive(Debug, PartialEq, Eq)]
pub struct Conflict {
    /// What our side has in their place. It is empty where we have deleted them.
    pub ours: Span,
}

/// One section of one of the three texts.
#[derive(Clone, Copy)]
struct Part<'a> {
    /// Without the blank lines behind it, which depend on whether a section follows.
    text: &'a str,
    gap: &'a str,
    start: usize,
}

/// What one side has made of the sections of the base.
struct Side<'a> {
    /// For each section of the base, unless it is deleted.
    kept: Vec<Option<Part<'a>>>,
    /// The new sections before each section of the base, and lastly those behind all.
    added: Vec<Vec<Part<'a>>>,
}

/// Both sets of changes, with the line ends and the byte-order mark of `ours`.
pub fn merged(base: &str, ours: &Document, theirs: &str) -> Result<String, Conflict> {
    if base == ours.text() {
        return Ok(theirs.to_owned());
    }
    let mark = &ours.text()[..ours.text().len() - ours.text().trim_start_matches(BYTE_ORDER_MARK).len()];
    let like_ours = |text: &str| {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let has_our_line_ends = crate::lines::like(text, "\n") == ours.with_own_line_ends("\n");
        let text =
            if has_our_line_ends { text.to_owned() } else { ours.with_own_line_ends(&text.replace("\r\n", "\n")) };
        ours.replaced(format!("{mark}{text}"))
    };
    let (base, theirs) = (like_ours(base), like_ours(theirs));
    let (keys, base) = parts(&base);
    let (our_side, their_side) = (Side::of(&keys, ours), Side::of(&keys, &theirs));

    let mut joined = Joined { text: mark.to_owned(), gap: "", line_end: ours.with_own_line_ends("\n") };
    for index in 0..=base.len() {
        let our_added = &our_side.added[index];
        let is_new = |part: &&Part<'_>| our_added.iter().all(|ours| ours.text != part.text);
        for part in our_added.iter().chain(their_side.added[index].iter().filter(is_new)) {
            joined.push(part.text, part.gap);
        }
        let Some(base) = base.get(index) else { break };
        match (our_side.kept[index], their_side.kept[index]) {
            (Some(ours), Some(theirs)) => {
                let text = lines::merged(base.text, ours.text, theirs.text, &joined.line_end)
                    .map_err(|span| Conflict { ours: span.after(ours.start) })?;
                joined.push(&text, if ours.gap == base.gap { theirs.gap } else { ours.gap });
            }
            (Some(ours), None) if ours.text != base.text => {
                return Err(Conflict { ours: Span::new(0, ours.text.len()).after(ours.start) });
            }
            (None, Some(theirs)) if theirs.text != base.text => {
                let next = our_side.kept[index..].iter().flatten().next();
                return Err(Conflict { ours: Span::empty(next.map_or(ours.text().len(), |part| part.start)) });
            }
            _ => {}
        }
    }
    let text = joined.text + joined.gap;
    // A section that both sides have moved, or that we have taken in and then changed, would be there twice.
    let result = ours.replaced(text);
    let count =
        |document: &Document, key: &str| document.chunks().iter().filter(|it| key_of(document, it) == key).count();
    for part in their_side.added.iter().flatten() {
        let key = key_of(&theirs, theirs.chunk_at(part.start));
        let twin = ours.chunks().iter().find(|chunk| key_of(ours, chunk) == key);
        if let Some(twin) = twin.filter(|_| count(&result, &key) > count(ours, &key).max(count(&theirs, &key))) {
            return Err(Conflict { ours: twin.span });
        }
    }
    Ok(result.text().to_owned())
}

/// The result so far.
struct Joined<'a> {
    text: String,
    /// What follows its last section.
    gap: &'a str,
    line_end: String,
}

impl<'a> Joined<'a> {
    fn push(&mut self, text: &str, gap: &'a str) {
        self.text.push_str(self.gap);
        if !self.text.trim_start_matches(BYTE_ORDER_MARK).is_empty() && !self.text.ends_with(['\n', '\r']) {
            self.text.push_str(&self.line_end);
        }
        self.text.push_str(text);
        self.gap = gap;
    }
}

impl<'a> Side<'a> {
    fn of(base_keys: &[String], document: &'a Document) -> Self {
        let (keys, parts) = parts(document);
        let mut side = Self { kept: vec![None; base_keys.len()], added: vec![Vec::new(); base_keys.len() + 1] };
        let mut next = 0;
        for operation in capture_diff_slices(Algorithm::Patience, base_keys, &keys) {
            let new = &parts[operation.new_range()];
            if matches!(operation, DiffOp::Equal { .. }) {
                for (kept, part) in side.kept[operation.old_range()].iter_mut().zip(new) {
                    *kept = Some(*part);
                }
            } else {
                side.added[next].extend(new);
            }
            next += operation.old_range().len();
        }
        side
    }
}

/// The sections with their keys. The first is what stands above any separator, and may be empty.
fn parts(document: &Document) -> (Vec<String>, Vec<Part<'_>>) {
    let text = document.text();
    let (mut keys, mut starts) =
        (vec![String::new()], vec![text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len()]);
    for chunk in document.chunks() {
        if let Some(separator) = chunk.blocks().first().filter(|block| block.is_separator) {
            keys.push(key_of(document, chunk));
            starts.push(separator.span.start.max(starts[0]));
        }
    }
    let ends = starts[1..].iter().copied().chain([text.len()]);
    let part = |(&start, end): (&usize, usize)| {
        let filled = text[start..end].trim_end();
        Part { text: filled, gap: &text[start + filled.len()..end], start }
    };
    (keys, starts.iter().zip(ends).map(part).collect())
}

/// What a section is known by: the uid of its separator, or else all the text of that.
fn key_of(document: &Document, chunk: &Chunk) -> String {
    let Some(separator) = chunk.blocks().first().filter(|block| block.is_separator) else { return String::new() };
    let uid = separator.node.as_ref().and_then(|node| node.uid());
    uid.unwrap_or_else(|| document.slice(separator.span)).to_owned()
}

#[cfg(test)]
mod tests;
