//! What is drawn on and beside the text: the standing of each variable, its value, rows that are not sent, and the
//! outcome of each run.

use crate::{data, occurrences, summary};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Shift, Span};
use voiden_ls_model::captured::SectionCaptures;
use voiden_ls_model::dynamic;
use voiden_ls_model::scoped::Held;
use voiden_ls_model::{HIDDEN, Plan};

/// What kind of value a reference has.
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

/// A `{{reference}}` in a block.
#[derive(Clone)]
struct Use {
    span: Span,
    name: Arc<str>,
    /// Whether it names a column of the section's data, which lies over the environment.
    is_column: bool,
}

/// The end of a row that is not sent.
#[derive(Clone)]
struct EmptyRow(Span);

impl Shift for Use {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
    }
}

impl Shift for EmptyRow {
    fn shift(&mut self, by: isize) {
        self.0.shift(by);
    }
}

/// Braces in a script are mostly its language's own.
fn uses_around(snapshot: &Snapshot, range: Span) -> Vec<Use> {
    snapshot.collect_in(range, |chunk| {
        let (mut uses, columns) = (Vec::new(), data::columns(chunk));
        for block in chunk.chunk.blocks() {
            if occurrences::takes_variables(block) && !occurrences::is_script(block) {
                let references = occurrences::references(snapshot.document.slice(block.content), block.content.start);
                uses.extend(references.map(|it| Use {
                    span: it.span,
                    name: it.name.into(),
                    is_column: columns.examples.contains_key(it.name),
                }));
            }
        }
        uses
    })
}

/// Every reference, in order.
pub fn highlights(snapshot: &Snapshot) -> Vec<(Span, VariableStanding)> {
    let context = &snapshot.context;
    let mut captured: HashSet<String> = context.captures.values.keys().map(|name| name.to_ascii_lowercase()).collect();
    captured.extend(occurrences::captures_in(snapshot).iter().map(|it| it.symbol.name.to_ascii_lowercase()));
    let is_captured = |name: &str| captured.contains(&name.to_ascii_lowercase());
    let set_by_scripts = SectionCaptures::after(&context.captures.values);

    let standing = |reference: Reference<'_>| match reference.source() {
        Source::Environment(name) if dynamic::is_known(name) => VariableStanding::Defined,
        Source::Environment(name) if Held::find(name, &context.environment, &set_by_scripts).is_none() => {
            VariableStanding::Undefined
        }
        Source::Captured(path) if !is_captured(template::captured_name(path)) && !is_captured(path) => {
            VariableStanding::Undefined
        }
        Source::Faker(call) if !call.contains("{{") && voiden_ls_faker::check(call).is_err() => {
            VariableStanding::Undefined
        }
        _ if snapshot.values().is_secret(context, reference) => VariableStanding::Secret,
        Source::Captured(_) | Source::Exchange => VariableStanding::Captured,
        Source::Environment(_) | Source::Faker(_) => VariableStanding::Defined,
    };
    let (mut highlights, mut known) = (Vec::new(), HashMap::new());
    for Use { span, name, is_column } in uses_around(snapshot, Span::new(0, snapshot.document.text().len())) {
        if is_column {
            highlights.push((span, VariableStanding::Defined));
            continue;
        }
        highlights.push((span, *known.entry(name).or_insert_with_key(|name| standing(Reference { span, name }))));
    }
    highlights
}

/// The value behind each reference in `range` that has a fixed one and is no secret.
pub fn value_hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let (mut hints, mut labels) = (Vec::new(), HashMap::new());
    for Use { span, name, .. } in
        uses_around(snapshot, range).into_iter().filter(|it| !it.is_column && range.touches(it.span.end))
    {
        let label = labels.entry(name).or_insert_with_key(|name| {
            if let Source::Exchange | Source::Faker(_) = (Reference { span, name }).source() {
                return None;
            }
            let value = snapshot.values().shown(&snapshot.context, name).ok().filter(|value| &**value != HIDDEN)?;
            Some(format!("= {}", summary::glimpse(&value)))
        });
        hints.extend(label.clone().map(|label| Hint { offset: span.end, label }));
    }
    hints
}

/// Marks each row in `range` that is left out because its value is empty.
pub fn empty_row_hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let rows = snapshot.collect_in(range, |chunk| {
        let view = chunk.view();
        let rows = view.sections.iter().flat_map(|section| Plan::read(section).empty_rows);
        let own = rows.filter(|row| view.sources.is_own(row.key.span));
        own.map(|row| EmptyRow(Span::empty(row.value.span.end.max(row.key.span.end)))).collect()
    });
    let mut offsets: Vec<usize> = rows.into_iter().map(|row| row.0.end).filter(|it| range.touches(*it)).collect();
    offsets.sort_unstable();
    offsets.into_iter().map(|offset| Hint { offset, label: "empty, so not sent".to_owned() }).collect()
}

/// The outcome of each run, for an editor that shows no lenses.
pub fn outcome_hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let (runs, mut hints) = (snapshot.latest_runs(), Vec::new());
    for section in snapshot.sections().filter(|section| range.touches(section.head.end)) {
        if let Some(run) = runs.get(&section.index) {
            let (icon, outcome) = crate::lenses::outcome(run, section);
            hints.push(Hint { offset: section.head.end, label: format!("{icon} {outcome}") });
        }
    }
    hints
}
