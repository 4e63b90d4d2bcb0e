//! Whole requests from the operations of a description.

use crate::completion::{Completion, CompletionKind, Snippet};
use crate::outline::has_in_order;
use std::sync::Arc;
use voiden_ls_analysis::contract::{Link, known_value, with_request};
use voiden_ls_analysis::{Snapshot, View, coverage};
use voiden_ls_contract::{Description, Operation, Route, sample_plan};
use voiden_ls_convert::short;
use voiden_ls_format::{Document, Span, template};
use voiden_ls_model::Plan;
use voiden_ls_model::write::{NewSection, description_link};

/// Each is written out in full. With the blocks that are offered beside them, the editor asks again after each letter.
const MAX_OFFERED: usize = 25;

/// A section for an operation. `base` goes ahead of its path.
pub fn new_section(operation: Operation<'_>, base: &str) -> NewSection {
    let label = Some(operation.summary())
        .filter(|it| !it.is_empty() && it.len() <= 80)
        .map_or_else(|| operation.name(), str::to_owned);
    NewSection { label: template::escaped(label.trim_end_matches('.')), plan: sample_plan(operation, base) }
}

/// The environment's first public URL, with the path that the description's server adds to it.
pub fn usual_base(view: &View, description: &Description) -> String {
    let value_of = |name: &str| known_value(view, view.environment(), name);
    let is_url = |name: &&String| value_of(name).is_some_and(|value| value.starts_with("http"));
    let mut names: Vec<&String> = view.environment().defined_names().filter(is_url).collect();
    names.sort_by_key(|name| !name.to_lowercase().contains("base"));
    let variable = format!("{{{{{}}}}}", names.first().map_or("BASE_URL", |name| name));
    format!("{variable}{}", Route::of(&variable, &value_of).missing_base(description))
}

/// Each operation that fits what is typed, with the text of its section.
fn sections(snapshot: &Snapshot, offset: usize, typed: &str) -> Option<Vec<(Completion, String)>> {
    let above = snapshot.sections().rev().filter(|it| it.extent.start <= offset).take(2);
    let linked =
        above.map(|it| (it.chunk.view(), it.resolved())).find_map(|(view, it)| Some((view, it, Link::of(view, it)?)));
    let view = linked.as_ref().map_or_else(|| snapshot.chunk_at(offset).view(), |it| it.0);
    let link = linked.as_ref().map(|it| it.2.clone()).or_else(|| Link::inherited(view))?;
    let description = link.description(view, view.environment()).ok()?;
    let as_above = linked.and_then(|(_, section, _)| {
        let plan = Plan::read(section);
        let operation = with_request(view, &plan, |request| request.operation(&description))?;
        coverage::base_of(&plan.url.value, operation.path)
    });
    let (base, inherited) =
        (as_above.unwrap_or_else(|| usual_base(view, &description)), view.sources.inherited_tables(view.files()));
    let mut found = Vec::new();
    for operation in description.operations().filter(|it| has_in_order(&it.name(), typed)).take(MAX_OFFERED) {
        let mut text = new_section(operation, &base).text(&inherited);
        if !link.is_inherited {
            text = format!("{text}\n\n{}", description_link(&link.written.value));
        }
        let (label, detail) = (operation.name(), operation.summary().to_owned());
        found.push((Completion { label, detail, kind: CompletionKind::Snippet, ..Completion::default() }, text));
    }
    Some(found)
}

/// `span` holds the word that has been typed.
pub(crate) fn in_prose(snapshot: &Snapshot, span: Span) -> Vec<Completion> {
    let document = &snapshot.document;
    let place = |(completion, text): (Completion, String)| Completion {
        span,
        insertion: Snippet::fixed(document.with_own_line_ends(&(text + "\n"))),
        ..completion
    };
    let typed = document.slice(span).trim_start_matches('/');
    sections(snapshot, span.start, typed).unwrap_or_default().into_iter().map(place).collect()
}

/// A section that `has_request` gets a new one below it, and else only the request. `offset` counts in the source.
pub(crate) fn in_short_form(
    snapshot: &Snapshot,
    offset: usize,
    shown: &Document,
    span: Span,
    has_request: bool,
) -> Vec<Completion> {
    let has_label = shown.text()[..span.start].trim_end().lines().last().is_some_and(|line| line.starts_with("###"));
    let place = |(completion, text): (Completion, String)| {
        let text = short::show(&Arc::new(Document::parse(text)));
        let text = if has_label && !has_request { text.split_once('\n').map_or("", |it| it.1) } else { &text };
        Completion { span, insertion: Snippet::fixed(shown.with_own_line_ends(text.trim_end())), ..completion }
    };
    sections(snapshot, offset, shown.slice(span)).unwrap_or_default().into_iter().map(place).collect()
}
