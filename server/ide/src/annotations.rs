//! What is drawn on and beside the text: the standing of each variable, its value, rows that are not sent, and the
//! outcome of each run.

use crate::occurrences::{self, Symbol};
use crate::summary;
use crate::values::{self, HIDDEN, Values};
use std::collections::HashMap;
use voiden_ls_format::Span;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_model::Plan;
use voiden_ls_workspace::{Session, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableStanding {
    Defined,
    Captured,
    Secret,
    Undefined,
}

#[derive(Debug, PartialEq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
}

/// Braces in a script are mostly its language's own.
fn references_in(view: &View, range: Span) -> impl Iterator<Item = Reference<'_>> {
    let blocks =
        view.document().blocks().iter().filter(move |it| it.span.end >= range.start && it.span.start <= range.end);
    let templated = blocks.filter(|block| occurrences::takes_variables(block) && !occurrences::is_script(block));
    templated.flat_map(|block| occurrences::references(view.document().slice(block.content), block.content.start))
}

/// Every reference, in order.
pub fn highlights(session: &Session, view: &View) -> Vec<(Span, VariableStanding)> {
    let credentials = session.credentials(view);
    let stored = view.captures.values.keys().map(|name| Symbol { name: name.clone(), is_captured: true });
    let captured: Vec<Symbol> = occurrences::captures_in(view.document()).map(|it| it.symbol).chain(stored).collect();
    let is_captured = |name: &str| captured.iter().any(|symbol| symbol.name.eq_ignore_ascii_case(name));
    let standing = |reference: Reference<'_>| match reference.source() {
        Source::Environment(name) if !view.environment.variables.contains_key(name) => VariableStanding::Undefined,
        Source::Captured(path) if !is_captured(template::captured_name(path)) && !is_captured(path) => {
            VariableStanding::Undefined
        }
        Source::Faker(call) if !call.contains("{{") && voiden_ls_faker::check(call).is_err() => {
            VariableStanding::Undefined
        }
        _ if values::is_secret(view, &credentials, reference) => VariableStanding::Secret,
        Source::Captured(_) | Source::Exchange => VariableStanding::Captured,
        Source::Environment(_) | Source::Faker(_) => VariableStanding::Defined,
    };
    let whole = Span::new(0, view.document().text().len());
    references_in(view, whole).map(|reference| (reference.span, standing(reference))).collect()
}

/// The value behind each reference in `range` that has a fixed one and is no secret.
pub fn value_hints(session: &Session, view: &View, range: Span) -> Vec<Hint> {
    let values = Values::of(session, view);
    let mut reader = values.reader();
    let mut known = HashMap::new();
    let variables =
        references_in(view, range).filter(|it| matches!(it.source(), Source::Environment(_) | Source::Captured(_)));
    let hints = variables.filter_map(|reference| {
        let label = known.entry(reference.name).or_insert_with(|| {
            reader.shown(reference.name).ok().filter(|value| value != HIDDEN).map(|value| summary::glimpse(&value))
        });
        Some(Hint { offset: reference.span.end, label: format!("= {}", label.as_ref()?) })
    });
    hints.filter(|hint| range.touches(hint.offset)).collect()
}

/// Marks each row in `range` that is left out because its value is empty.
pub fn empty_row_hints(view: &View, range: Span) -> Vec<Hint> {
    let sections = view.sections.iter().filter(|it| it.extent.end >= range.start && it.extent.start <= range.end);
    let rows = sections.flat_map(|section| Plan::read(section).empty_rows);
    let own = rows.filter(|row| view.sources.is_own(row.key.span));
    let mut offsets: Vec<usize> = own.map(|row| row.value.span.end.max(row.key.span.end)).collect();
    // A link can bring a row of this file into another of its sections.
    offsets.sort_unstable();
    offsets.dedup();
    offsets.retain(|offset| range.touches(*offset));
    offsets.into_iter().map(|offset| Hint { offset, label: "empty, so not sent".to_owned() }).collect()
}

/// For an editor that shows no lenses.
pub fn outcome_hints(session: &Session, view: &View, range: Span) -> Vec<Hint> {
    let mut runs: Vec<_> = session.latest_runs(view).into_iter().collect();
    runs.sort_by_key(|(index, _)| *index);
    let hints = runs.into_iter().map(|(index, run)| {
        let section = &view.sections[index];
        let (icon, outcome) = crate::lenses::outcome(&run, section);
        Hint { offset: section.head.end, label: format!("{icon} {outcome}") }
    });
    hints.filter(|hint| range.touches(hint.offset)).collect()
}
