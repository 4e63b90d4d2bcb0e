//! Joins two edits of one section, line by line.

use crate::Span;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

/// Some lines of the base, and the lines of one side that have taken their place.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

impl Hunk {
    /// Whether each of its old lines still has a line of its own.
    fn is_in_place(&self) -> bool {
        self.old.len() == self.new.len()
    }

    /// Lines that are added next to others that come or go may belong to those, so they count as touching them.
    fn collides_with(&self, other: &Self) -> bool {
        let overlaps = self.old.start < other.old.end && other.old.start < self.old.end;
        let touches = self.old.start <= other.old.end && other.old.start <= self.old.end;
        overlaps || (touches && !self.is_in_place() && !other.is_in_place())
    }
}

/// The texts have no line end behind their last line. An error is the span of our lines that they have changed too.
pub(super) fn merged(base: &str, ours: &str, theirs: &str, line_end: &str) -> Result<String, Span> {
    if ours == base || ours == theirs {
        return Ok(theirs.to_owned());
    }
    if theirs == base {
        return Ok(ours.to_owned());
    }
    let our_length = ours.len();
    let texts =
        [base, ours, theirs].map(|text| if text.is_empty() { String::new() } else { format!("{text}{line_end}") });
    let [base, ours, theirs] = texts.each_ref().map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let our_hunks = hunks(&base, &ours);

    let mut changes: Vec<_> = our_hunks.iter().map(|hunk| (hunk.old.clone(), &ours[hunk.new.clone()])).collect();
    for hunk in hunks(&base, &theirs) {
        let new = &theirs[hunk.new.clone()];
        let mut rivals = our_hunks.iter().filter(|ours| ours.collides_with(&hunk)).peekable();
        let Some(first) = rivals.peek().copied() else {
            changes.push((hunk.old, new));
            continue;
        };
        if first.old != hunk.old || ours[first.new.clone()] != *new {
            let offset = |line: usize| ours[..line].iter().map(|line| line.len()).sum::<usize>().min(our_length);
            return Err(Span::new(offset(first.new.start), offset(rivals.last().unwrap_or(first).new.end)));
        }
    }
    changes.sort_by_key(|(old, _)| (old.start, old.end));

    let (mut lines, mut done) = (Vec::new(), 0);
    for (old, new) in changes {
        lines.extend(base[done..old.start].iter().chain(new).copied());
        done = old.end;
    }
    lines.extend(&base[done..]);
    Ok(lines.concat().trim_end().to_owned())
}

/// A change of several lines in place is one hunk for each, since the rows of a table are neighbours.
fn hunks(base: &[&str], changed: &[&str]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let (mut old, mut new) = (0, 0);
    // This algorithm starts from the lines that occur once, such as those of uids.
    for operation in capture_diff_slices(Algorithm::Patience, base, changed) {
        let hunk = Hunk { old: old..old + operation.old_range().len(), new: new..new + operation.new_range().len() };
        (old, new) = (hunk.old.end, hunk.new.end);
        match operation {
            DiffOp::Equal { .. } => {}
            _ if hunk.is_in_place() => {
                hunks.extend(hunk.old.zip(hunk.new).map(|(old, new)| Hunk { old: old..old + 1, new: new..new + 1 }));
            }
            _ => hunks.push(hunk),
        }
    }
    hunks
}
