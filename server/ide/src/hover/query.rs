//! On the path of an assertion or a capture: what it selects in the last response. On a step: what that does.

use super::Hover;
use super::variable::shown_value;
use crate::markdown::code;
use serde_json::Value;
use std::time::Duration;
use voiden_ls_analysis::{Run, Snapshot, View};
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Span, Text};
use voiden_ls_model::exchange::Exchange;
use voiden_ls_model::place::Place;
use voiden_ls_model::query::{Quantity, Query, step_at};
use voiden_ls_model::{HIDDEN, Interpolator, Plan, Secrets, portability};

/// A hover must not keep the editor waiting.
const TIME_LIMIT: Duration = Duration::from_millis(500);
const MAX_ITEMS: usize = 10;
/// A value of more bytes is not even parsed.
const MAX_BYTES: usize = 256 << 10;

/// A query, with its span in the file.
struct Written {
    text: Text,
    is_capture: bool,
}

pub(super) fn hover(snapshot: &Snapshot, offset: usize) -> Option<Hover> {
    let place = snapshot.sections_at(offset).next()?;
    let (view, written) = (place.chunk.view(), query_at(&Plan::read(place.resolved()), offset)?);
    let Text { value: query, span } = &written.text;
    let mut parts = Vec::new();
    // The cell's quotes and braces are in the span too.
    let start = span.start + snapshot.document.slice(*span).find(query.as_str()).unwrap_or(0);
    if let Some((_, Some(step))) = offset.checked_sub(start).and_then(|at| step_at(query, at)) {
        let usage = step.argument.map_or_else(|| step.name.to_owned(), |argument| format!("{} {argument}", step.name));
        parts.push(format!("`{usage}`: {}", step.help));
    }
    let run = snapshot.latest_runs().remove(&place.index);
    parts.push(
        run.and_then(|run| selected(view, &run, &written))
            .unwrap_or_else(|| "Run this section to see what the path selects.".to_owned()),
    );
    let unknown = if written.is_capture { portability::of_reference(query) } else { portability::of_field(query) };
    parts.extend(unknown.map(|what| format!("The Voiden app does not know {what}.")));
    Some(Hover { span: *span, markdown: parts.join("\n\n") })
}

fn query_at(plan: &Plan, offset: usize) -> Option<Written> {
    if let Some(assertion) = plan.assertions.iter().find(|it| it.field.span.contains(offset)) {
        return Some(Written { text: assertion.field.clone(), is_capture: false });
    }
    let cell = &plan.captures.iter().find(|row| row.value.span.contains(offset))?.value;
    let queries = template::references(&cell.value).filter(|it| it.source() == Source::Exchange);
    let reference = queries.min_by_key(|it| distance(it.span.after(cell.span.start), offset))?;
    Some(Written { text: Text::new(reference.name, cell.span), is_capture: true })
}

fn distance(span: Span, offset: usize) -> usize {
    span.start.saturating_sub(offset) + offset.saturating_sub(span.end)
}

/// Nothing for a run that got no response.
fn selected(view: &View, run: &Run, written: &Written) -> Option<String> {
    let exchange = Exchange { request: run.outcome.request.as_ref()?, response: run.outcome.response.as_ref()? };
    let mut secrets = run.outcome.secrets.clone();
    let mut problems = Vec::new();
    let mut interpolator = Interpolator::new(&view.sources, view.environment(), &view.captures().values, None);
    let text = interpolator.fill(&written.text, Place::Query, &mut problems);
    if let Some(problem) = problems.pop() {
        return Some(problem.to_string());
    }
    let query = Query::parse(&text).ok()?;
    let selection = match written.is_capture {
        true => exchange.select_reference(&query, &mut secrets, TIME_LIMIT),
        false => exchange.select_field(&query, &mut secrets, TIME_LIMIT),
    };
    let selection = match selection {
        Ok(selection) => selection,
        Err(reason) => return Some(format!("In the last response: {}", code(&secrets.mask().text(&reason)))),
    };
    let mut values = Vec::new();
    for (position, item) in selection.items.iter().enumerate().take(MAX_ITEMS) {
        let path = selection.path_of(&query.path, position).unwrap_or_else(|| query.path.head.to_owned());
        values.push(match &item.value {
            None => Value::Null,
            Some(found) if found.long_size() > MAX_BYTES => format!("({} bytes)", found.long_size()).into(),
            Some(found) if view.context.reveals_secrets => found.tree().into_owned(),
            Some(found) if Secrets::is_secret_at(&path, &found.outline()) && !query.gives_no_secret() => HIDDEN.into(),
            Some(found) => secrets.mask().value(&found.tree()),
        });
    }
    let (count, items) = (selection.items.len(), &selection.items);
    Some(match selection.quantity {
        _ if items.iter().all(|item| item.value.is_none()) => "It selects nothing in the last response.".to_owned(),
        Quantity::One if values[0] == HIDDEN => shown_value(HIDDEN),
        Quantity::One => format!("{}\n\nIn the last response.", shown_value(&values[0].to_string())),
        _ => {
            let noun = if count == 1 { "item" } else { "items" };
            let shown =
                if count > MAX_ITEMS { format!(", of which these are the first {MAX_ITEMS}") } else { String::new() };
            format!("{}\n\n{count} {noun} in the last response{shown}.", shown_value(&Value::from(values).to_string()))
        }
    })
}
