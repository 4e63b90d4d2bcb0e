//! Which block or row of a section each typed one stems from.

use crate::short::piece::{Entry, Form, Piece};
use crate::short::source::SourceSection;
use std::collections::{HashMap, HashSet, VecDeque};

/// Pairs what both lists start and end with. Of several items that are alike, this keeps each in its place.
fn pair_edges<T>(old: &[T], new: &[T], is_same: impl Fn(&T, &T) -> bool) -> Vec<Option<usize>> {
    let before = old.iter().zip(new).take_while(|(old, new)| is_same(old, new)).count();
    let after =
        old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(old, new)| is_same(old, new)).count();
    let between = std::iter::repeat_n(None, new.len() - before - after);
    (0..before).map(Some).chain(between).chain((old.len() - after..old.len()).map(Some)).collect()
}

/// Gives each of `new` that has no origin yet the first of `old` that is free and that `is_same` holds for.
fn pair_up<T>(old: &[T], new: &[T], origins: &mut [Option<usize>], is_same: impl Fn(&T, &T) -> bool) {
    let mut is_taken = vec![false; old.len()];
    for origin in origins.iter().flatten() {
        is_taken[*origin] = true;
    }
    for (item, origin) in new.iter().zip(origins).filter(|(_, origin)| origin.is_none()) {
        *origin = (0..old.len()).find(|index| !is_taken[*index] && is_same(&old[*index], item));
        if let Some(index) = origin {
            is_taken[*index] = true;
        }
    }
}

/// For each new row, the index of the old one that it is, wherever that stood. One that has changed is known by its
/// values, and else by its place.
pub(super) fn row_origins(old: &[&Entry], new: &[&Entry]) -> Vec<Option<usize>> {
    fn values(row: &Entry) -> Vec<&str> {
        let count = row.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |index| index + 1);
        (0..count).map(|index| row.value(index)).collect()
    }
    let mut by_values: HashMap<_, VecDeque<usize>> = HashMap::new();
    let mut origins = pair_edges(old, new, |old, new| old.is_like(new));
    let paired: HashSet<usize> = origins.iter().flatten().copied().collect();
    for (index, row) in old.iter().enumerate().filter(|(index, row)| !row.is_blank() && !paired.contains(index)) {
        by_values.entry(values(row)).or_default().push_back(index);
    }
    // Of rows with the same values, those that also have the same flags go first.
    for needs_same_flags in [true, false] {
        for (row, origin) in new.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none()) {
            let Some(indexes) = by_values.get_mut(&values(row)) else { continue };
            let position = indexes.iter().position(|index| !needs_same_flags || old[*index].is_like(row));
            *origin = position.and_then(|position| indexes.remove(position));
        }
    }
    pair_up(old, new, &mut origins, |old, new| !new.value(0).is_empty() && old.value(0) == new.value(0));
    let mut is_free: Vec<bool> = old.iter().map(|row| !row.is_blank()).collect();
    for origin in origins.iter().flatten() {
        is_free[*origin] = false;
    }
    let mut next = 0;
    for (row, origin) in new.iter().zip(&mut origins) {
        while old.get(next).is_some_and(|row| row.is_blank()) {
            next += 1;
        }
        if origin.is_none() && !row.is_blank() && is_free.get_mut(next).is_some_and(std::mem::take) {
            *origin = Some(next);
        }
        next = origin.map_or(next, |index| index + 1);
    }
    origins
}

/// The typed pieces, each with the index of the unit that it stems from. Rows are dealt out to the tables that had them.
pub(super) fn with_origins(typed: &[Piece], earlier: &SourceSection) -> Vec<(Piece, Option<usize>)> {
    let (old, new) = (Vec::from_iter(earlier.pieces()), Vec::from_iter(typed));
    let mut origins = pair_edges(&old, &new, |old, new| old.is_like(new));
    let is_akin = |old: &&Piece, new: &&Piece| match new.form {
        _ if new.head.is_none() => false,
        Form::Block(_) => {
            old.form == new.form || (old.is_request() && new.is_request()) || (old.is_text_body() && new.is_text_body())
        }
        Form::Prose | Form::Opaque | Form::Unapplied => false,
    };
    pair_up(&old, &new, &mut origins, |old, new| new.head.is_some() && old.is_like(new));
    pair_up(&old, &new, &mut origins, is_akin);

    let (mut paired, mut owners) = (Vec::<(Piece, Option<usize>)>::new(), Vec::new());
    for (piece, origin) in typed.iter().zip(origins) {
        if piece.head.is_some() {
            paired.push((piece.clone(), origin));
            continue;
        }
        if owners.iter().all(|(form, _)| *form != piece.form) {
            owners.push((piece.form, owners_of_rows(piece.form, &old, typed)));
        }
        let Some((_, remaining)) = owners.iter_mut().find(|(form, _)| *form == piece.form) else { continue };
        let start = paired.len();
        for (row, owner) in piece.rows.iter().zip(remaining.drain(..piece.rows.len())) {
            let owner = owner.filter(|_| paired.iter().all(|(_, taken)| *taken != owner));
            match paired[start..].last_mut() {
                Some((part, taken)) if owner.is_none() || taken.is_none() => {
                    part.rows.push(row.clone());
                    *taken = taken.or(owner);
                }
                _ => paired.push((Piece::of_rows(piece.form, vec![row.clone()]), owner)),
            }
        }
    }
    for (piece, origin) in &mut paired {
        *origin = origin.map(|position| earlier.order[position].0);
        trim_blank_rows(&mut piece.rows);
    }
    paired.retain(|(piece, _)| piece.entries().next().is_some());
    paired
}

/// For each typed row of this form, the position of the old piece that has had it.
fn owners_of_rows(form: Form, old: &[&Piece], typed: &[Piece]) -> VecDeque<Option<usize>> {
    let tables = old.iter().enumerate().filter(|(_, piece)| piece.form == form);
    let (owners, old_rows): (Vec<usize>, Vec<&Entry>) =
        tables.flat_map(|(position, piece)| piece.rows.iter().map(move |row| (position, row))).unzip();
    let new_rows = Vec::from_iter(typed.iter().filter(|piece| piece.form == form).flat_map(|piece| &piece.rows));
    row_origins(&old_rows, &new_rows).into_iter().map(|origin| origin.map(|index| owners[index])).collect()
}

fn trim_blank_rows(rows: &mut Vec<Entry>) {
    rows.truncate(rows.iter().rposition(|row| !row.is_blank()).map_or(0, |index| index + 1));
    rows.drain(..rows.iter().position(|row| !row.is_blank()).unwrap_or(0));
}
