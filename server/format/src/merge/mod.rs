//! Joins two texts of a file that were edited apart from one base.
//!
//! Sections are matched first, and lines only within one. Sections look so much alike that a comparison of the whole
//! texts could move an edit from one into its neighbour.

mod change;
mod lines;

pub use change::{Declined, Merging};
use std::collections::HashSet;

use crate::{Document, Span};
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
    /// The uid of its separator, or else all the text of that.
    key: &'a str,
    label: Option<&'a str>,
}

/// What one side has made of the sections of the base.
struct Side<'a> {
    /// For each section of the base, unless it is deleted.
    kept: Vec<Option<Part<'a>>>,
    /// The indexes of those that stand elsewhere now.
    moved: HashSet<usize>,
    /// What has come before each section of the base, and lastly behind all.
    arrivals: Vec<Vec<Arrival<'a>>>,
}

#[derive(Clone, Copy)]
enum Arrival<'a> {
    New(Part<'a>),
    /// The section of the base that has this index.
    Moved(usize),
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
    let base = parts(&base);
    let (our_side, their_side) = (Side::of(&base, ours), Side::of(&base, &theirs));
    let line_end = ours.with_own_line_ends("\n");

    let mut sections = Vec::new();
    for (index, base) in base.iter().enumerate() {
        sections.push(match (our_side.kept[index], their_side.kept[index]) {
            (Some(ours), Some(theirs)) => {
                let text = lines::merged(base.text, ours.text, theirs.text, &line_end)
                    .map_err(|span| Conflict { ours: span.after(ours.start) })?;
                Some((text, if ours.gap == base.gap { theirs.gap } else { ours.gap }))
            }
            (Some(ours), None) if ours.text != base.text => return Err(ours.conflict()),
            (None, Some(theirs)) if theirs.text != base.text => {
                let next = our_side.kept[index..].iter().flatten().next();
                return Err(Conflict { ours: Span::empty(next.map_or(ours.text().len(), |part| part.start)) });
            }
            _ => None,
        });
    }

    let mut joined = Joined { text: mark.to_owned(), gap: "", line_end };
    for index in 0..=base.len() {
        let mut arrivals = our_side.arrivals[index].clone();
        for arrival in &their_side.arrivals[index] {
            let is_there = match arrival {
                Arrival::Moved(index) => our_side.moved.contains(index),
                Arrival::New(part) => our_side.has_added(part)?,
            };
            if !is_there {
                arrivals.push(*arrival);
            }
        }
        if index < base.len() && !our_side.moved.contains(&index) && !their_side.moved.contains(&index) {
            arrivals.push(Arrival::Moved(index));
        }
        for arrival in arrivals {
            match arrival {
                Arrival::New(part) => joined.push(part.text, part.gap),
                Arrival::Moved(index) => {
                    if let Some((text, gap)) = &sections[index] {
                        joined.push(text, gap);
                    }
                }
            }
        }
    }
    Ok(joined.text + joined.gap)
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

impl Part<'_> {
    fn conflict(&self) -> Conflict {
        Conflict { ours: Span::new(0, self.text.len()).after(self.start) }
    }
}

impl<'a> Side<'a> {
    fn of(base: &[Part<'_>], document: &'a Document) -> Self {
        let parts = parts(document);
        let (old_keys, keys) =
            (Vec::from_iter(base.iter().map(|it| it.key)), Vec::from_iter(parts.iter().map(|it| it.key)));
        let (mut kept, mut unmatched, mut next) = (vec![None; base.len()], Vec::new(), 0);
        for operation in capture_diff_slices(Algorithm::Patience, &old_keys, &keys) {
            for (position, part) in parts[operation.new_range()].iter().enumerate() {
                match operation {
                    DiffOp::Equal { .. } => kept[next + position] = Some(*part),
                    _ => unmatched.push((next, *part)),
                }
            }
            next += operation.old_range().len();
        }
        let mut side = Self { kept, moved: HashSet::new(), arrivals: vec![Vec::new(); base.len() + 1] };
        for (place, part) in unmatched {
            let origin = (0..base.len()).find(|index| side.kept[*index].is_none() && base[*index].key == part.key);
            side.arrivals[place].push(origin.map_or(Arrival::New(part), Arrival::Moved));
            if let Some(index) = origin {
                side.kept[index] = Some(part);
                side.moved.insert(index);
            }
        }
        side
    }

    /// Whether this side has added the same section. A different one of the same uid or label is a conflict.
    fn has_added(&self, theirs: &Part<'_>) -> Result<bool, Conflict> {
        let mut rival = None;
        for arrival in self.arrivals.iter().flatten() {
            match arrival {
                Arrival::New(ours) if ours.text == theirs.text => return Ok(true),
                Arrival::New(ours)
                    if ours.key == theirs.key || (ours.label.is_some() && ours.label == theirs.label) =>
                {
                    rival = Some(ours.conflict());
                }
                _ => {}
            }
        }
        rival.map_or(Ok(false), Err)
    }
}

/// The first is what stands above any separator, and may be empty.
fn parts(document: &Document) -> Vec<Part<'_>> {
    let text = document.text();
    let first = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    let mut parts = vec![Part { text: "", gap: "", start: first, key: "", label: None }];
    for chunk in document.chunks() {
        if let Some(separator) = chunk.blocks().first().filter(|block| block.is_separator) {
            let attr = |name| separator.node.as_ref()?.attrs.get(name)?.as_str();
            let key = attr("uid").unwrap_or_else(|| document.slice(separator.span));
            parts.push(Part { start: separator.span.start.max(first), key, label: attr("label"), ..parts[0] });
        }
    }
    let mut end = text.len();
    for part in parts.iter_mut().rev() {
        part.text = text[part.start..end].trim_end();
        (part.gap, end) = (&text[part.start + part.text.len()..end], part.start);
    }
    parts
}

#[cfg(test)]
mod tests;
