//! Which earlier section each typed one stems from. A view has no uids, so this goes by what the sections say.

use super::piece::{Form, Piece};
use std::cmp::Reverse;
use std::collections::HashSet;
use voiden_ls_format::Kind;

/// How many pairs of sections are compared letter by letter.
const MAX_COMPARED: usize = 2500;

/// What a section is known by.
pub(super) struct Traits<'a> {
    text: &'a str,
    label: &'a str,
    request: Option<&'a Piece>,
    /// The lines that stand for its records and other blocks.
    opaque: Vec<&'a str>,
    lines: HashSet<&'a str>,
}

impl<'a> Traits<'a> {
    pub(super) fn of(view: &'a str, pieces: &'a [Piece]) -> Self {
        Self {
            text: view.trim(),
            label: pieces.first().filter(|piece| piece.is(Kind::Separator)).map_or("", |piece| piece.value(0)),
            request: pieces.iter().find(|piece| piece.is_request()),
            opaque: pieces.iter().filter(|piece| piece.form == Form::Opaque).map(|piece| piece.value(0)).collect(),
            lines: view.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "###").collect(),
        }
    }

    fn has_same_text(&self, other: &Self) -> bool {
        self.text == other.text
    }

    fn has_same_label(&self, other: &Self) -> bool {
        !self.label.is_empty() && self.label == other.label
    }

    fn has_same_request(&self, other: &Self) -> bool {
        self.request.zip(other.request).is_some_and(|(one, other)| one.is_like(other))
    }

    fn shares_block(&self, other: &Self) -> bool {
        self.opaque.iter().any(|line| other.opaque.contains(line))
    }

    /// How many lines two sections share, and then how many thousandths of their pairs of letters.
    fn likeness(&self, other: &Self) -> (usize, usize) {
        let pairs = |text: &'a str| text.as_bytes().windows(2).collect::<HashSet<_>>();
        let (own, others) = (pairs(self.text), pairs(other.text));
        (self.shared_lines(other), 1000 * own.intersection(&others).count() / own.union(&others).count().max(1))
    }

    fn shared_lines(&self, other: &Self) -> usize {
        self.lines.intersection(&other.lines).count()
    }
}

/// The signs that two sections are one, surest first.
const TESTS: [fn(&Traits<'_>, &Traits<'_>) -> bool; 6] = [
    |old, new| old.has_same_text(new),
    |old, new| old.has_same_label(new) && old.has_same_request(new),
    |old, new| old.shares_block(new) && (old.has_same_label(new) || old.has_same_request(new)),
    |old, new| old.has_same_label(new),
    |old, new| old.has_same_request(new),
    |old, new| old.shares_block(new) || 2 * old.shared_lines(new) > old.lines.len().max(new.lines.len()),
];

/// Of the sections that pass a test, the one that has the most in common with `new`, and the first of those.
fn likest(old: &[Traits<'_>], passing: impl DoubleEndedIterator<Item = usize>, new: &Traits<'_>) -> Option<usize> {
    passing.rev().max_by_key(|index| old[*index].shared_lines(new))
}

/// For each of `new`, the index of the one of `old` that it is. The first `replaced` of those stood where `new` now do.
pub(super) fn origins(old: &[Traits<'_>], replaced: usize, new: &[Traits<'_>]) -> Vec<Option<usize>> {
    let (mut origins, mut is_free) = (vec![None; new.len()], vec![true; old.len()]);
    for test in TESTS {
        for (section, origin) in new.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none()) {
            *origin =
                likest(old, (0..old.len()).filter(|index| is_free[*index] && test(&old[*index], section)), section);
            if let Some(index) = origin {
                is_free[*index] = false;
            }
        }
    }
    // Where sections have come or gone as well, places say little, so the likest of those that are left go together.
    let left_old: Vec<usize> = (0..replaced).filter(|index| is_free[*index]).collect();
    let left_new: Vec<usize> = (0..new.len()).filter(|index| origins[*index].is_none()).collect();
    if left_old.len() != left_new.len() && left_old.len() * left_new.len() <= MAX_COMPARED {
        let mut pairs: Vec<(usize, usize)> =
            left_old.iter().flat_map(|old| left_new.iter().map(move |new| (*old, *new))).collect();
        pairs.sort_by_cached_key(|(one, other)| Reverse(old[*one].likeness(&new[*other])));
        for (one, other) in pairs {
            if origins[other].is_none() && std::mem::take(&mut is_free[one]) {
                origins[other] = Some(one);
            }
        }
    }
    // A section that has changed beyond recognition is the one that stood in its place.
    let mut next = 0;
    for origin in &mut origins {
        if origin.is_none() && next < replaced && std::mem::take(&mut is_free[next]) {
            *origin = Some(next);
        }
        next = origin.map_or(next, |index| index + 1);
    }
    origins
}

/// The one of `old` that a further section is a copy of, if any. A like label or request alone may be chance.
pub(super) fn original(old: &[Traits<'_>], new: &Traits<'_>) -> Option<usize> {
    let [same_text, same_names, .., similar] = TESTS;
    let is_renamed =
        |old: &Traits<'_>, new: &Traits<'_>| old.has_same_request(new) && old.shared_lines(new) + 1 >= old.lines.len();
    let find = |test: fn(&Traits<'_>, &Traits<'_>) -> bool| {
        likest(old, (0..old.len()).filter(|index| test(&old[*index], new)), new)
    };
    [same_text, same_names, is_renamed, similar].into_iter().find_map(find).filter(|_| !new.lines.is_empty())
}
