//! Completion inside a described request: its path, its parameters, its body and its query.

use super::{Described, json_completion};
use crate::completion::{Completion, CompletionKind, Piece, Snippet};
use crate::outline::has_in_order;
use voiden_ls_analysis::contract::known_value;
use voiden_ls_contract::request::written;
use voiden_ls_contract::{Location, Parameter, Route, Shape, outline};
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::{Document, Kind, Span, Text};
use voiden_ls_model::json_text;

/// An editor asks again after each letter once a list is this long.
const MAX_PATHS: usize = 100;

/// The cursor, in the text that the editor shows.
#[derive(Clone, Copy)]
pub(crate) struct Typing<'a> {
    pub(crate) shown: &'a Document,
    pub(crate) shown_at: usize,
    pub(crate) form: Option<&'a ShortForm>,
}

impl<'a> Typing<'a> {
    /// The cursor's line up to it.
    pub(super) fn before(self) -> &'a str {
        self.shown.slice(Span::new(self.shown.line_at(self.shown_at).start, self.shown_at))
    }

    pub(super) fn after(self) -> &'a str {
        self.shown.slice(Span::new(self.shown_at, self.shown.line_at(self.shown_at).end.max(self.shown_at)))
    }

    /// The run of such characters that the cursor touches.
    pub(super) fn word(self, is_part: impl Fn(char) -> bool + Copy) -> Span {
        let (before, after) = (self.before(), self.after());
        let (back, ahead) = (
            before.len() - before.trim_end_matches(is_part).len(),
            after.len() - after.trim_start_matches(is_part).len(),
        );
        Span::new(self.shown_at - back, self.shown_at + ahead)
    }
}

/// Absent where a description has nothing to offer, and inside a variable.
pub(crate) fn completions(described: &Described<'_>, typing: Typing<'_>) -> Option<Vec<Completion>> {
    if typing.before().rsplit_once("{{").is_some_and(|(_, name)| !name.contains('}')) {
        return None;
    }
    let url = typing.form.map_or(described.plan.url.span, |form| form.in_view(described.plan.url.span));
    let found = if url.touches(typing.shown_at) {
        in_url(described, typing)?
    } else if let Some(before) = described.plan.body.text().and_then(|text| text_before(described, text, typing)) {
        let variables = described.variables();
        let schema = variables.as_ref().map(|it| it.root()).or_else(|| described.operation()?.json_body()?.schema)?;
        json_completion::complete(Shape::of(schema), before, typing)?
    } else {
        let (graphql, schema) = described.graphql()?;
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (before, span) = (text_before(described, &graphql.query, typing)?, typing.word(is_part));
        let before = if span.start < typing.shown_at { before.trim_end_matches(is_part) } else { before };
        let entries = schema.choices(&voiden_ls_format::template::with_stand_ins(before, "x")).into_iter();
        entries
            .map(|it| field(&it.name, it.signature.trim_start_matches(": ").to_owned(), span, Snippet::fixed(&it.name)))
            .collect()
    };
    (!found.is_empty()).then_some(found)
}

pub(super) fn field(label: &str, detail: String, span: Span, insertion: Snippet) -> Completion {
    Completion {
        label: label.to_owned(),
        kind: CompletionKind::Field,
        detail,
        span,
        insertion,
        ..Completion::default()
    }
}

/// A body or a query up to the cursor, which may be on a blank line at its end.
fn text_before<'a>(described: &Described<'_>, text: &Text, typing: Typing<'a>) -> Option<&'a str> {
    let sources = &described.view.sources;
    let span = match typing.form {
        Some(form) => sources.is_own(text.span).then(|| form.in_view(text.span))?,
        None => written(text.span, sources).map(|(start, whole)| Span::new(0, whole.len()).after(start))?,
    };
    let before = typing.shown.text().get(span.start..typing.shown_at)?;
    before.get(span.range().len()..).is_none_or(|rest| rest.trim().is_empty()).then_some(before)
}

fn in_url(described: &Described<'_>, typing: Typing<'_>) -> Option<Vec<Completion>> {
    let description = described.description.as_deref()?;
    let url = typing.word(|c| !c.is_whitespace() && !"\"'".contains(c));
    let typed = typing.shown.slice(Span::new(url.start, typing.shown_at));
    if let Some((_, query)) = typed.split_once('?') {
        let pair = query.rsplit('&').next().unwrap_or(query);
        let (span, name) =
            (typing.word(|c| !c.is_whitespace() && !"\"'?&=".contains(c)), pair.split_once('=').map(|it| it.0));
        let ending = if name.is_some() || typing.shown.text()[span.end..].starts_with('=') { "" } else { "=" };
        let choices = cell_choices(described, Kind::Query, name).into_iter();
        let encoded = voiden_ls_model::percent::encoded;
        return Some(
            choices
                .map(|(text, detail)| field(&text, detail, span, Snippet::fixed(format!("{}{ending}", encoded(&text)))))
                .collect(),
        );
    }
    let host_start = typed.find("://").map_or(0, |at| at + "://".len());
    let start =
        typed[host_start..].find('/').map(|at| host_start + at).or(typed.ends_with("}}").then_some(typed.len()))?;
    let view = described.view;
    let base =
        Route::of(&typed[..start], &|name| known_value(view, view.environment(), name)).missing_base(description);
    let end = typing.after().find('?').map_or(url.end, |at| url.end.min(typing.shown_at + at));
    let mut found = Vec::new();
    for operation in description.operations().filter(|it| it.method.eq_ignore_ascii_case(&described.plan.method.value))
    {
        let path = format!("{base}{}", operation.path);
        if let Some(filled) = with_typed_values(&path, &typed[start..])
            .filter(|_| !path.contains(['"', '\'', '\\', ' ']) && !path.contains("{{"))
        {
            found.push(field(
                &filled,
                operation.summary().to_owned(),
                Span::new(url.start + start, end),
                path_snippet(&filled),
            ));
        }
    }
    found.sort_by_key(|it| !it.label.starts_with(&typed[start..]));
    found.truncate(MAX_PATHS);
    Some(found)
}

/// The path with the values that have been typed for its first parameters, if it goes on from what is typed.
fn with_typed_values(path: &str, typed: &str) -> Option<String> {
    let (whole, started) = typed.rsplit_once('/').unwrap_or_default();
    let (mut wanted, count) = (path.split('/'), whole.split('/').count());
    let fits = whole.split('/').all(|segment| wanted.next().is_some_and(|it| it == segment || it.starts_with('{')));
    let rest: Vec<&str> = path.split('/').skip(count).collect();
    if fits && !rest.is_empty() && has_in_order(&rest.join("/"), started) {
        return Some(format!("{whole}/{}", rest.join("/")));
    }
    has_in_order(path, typed).then(|| path.to_owned())
}

/// Each `{name}` is a place to type.
fn path_snippet(path: &str) -> Snippet {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, _) in voiden_ls_model::request::address::placeholders(path) {
        pieces.extend([
            Piece::Fixed(path[done..span.start].to_owned()),
            Piece::Placeholder(path[span.range()].to_owned()),
        ]);
        done = span.end;
    }
    Snippet(pieces).then(Piece::Fixed(path[done..].to_owned()))
}

pub(super) fn location_of(kind: Kind) -> Option<Location> {
    match kind {
        Kind::Path => Some(Location::Path),
        Kind::Query => Some(Location::Query),
        Kind::Headers => Some(Location::Header),
        Kind::Cookies => Some(Location::Cookie),
        Kind::Form | Kind::Multipart => Some(Location::Form),
        _ => None,
    }
}

/// The names for a table of this kind, or the values for the row with this `name`. Each comes with a few words.
pub(crate) fn cell_choices(described: &Described<'_>, kind: Kind, name: Option<&str>) -> Vec<(String, String)> {
    let mut parameters =
        location_of(kind).and_then(|_| described.operation()).map(|it| it.parameters()).unwrap_or_default();
    parameters.retain(|it| Some(it.location) == location_of(kind));
    parameters.sort_by_key(|it| (!it.is_required, it.is_deprecated()));
    let escaped = voiden_ls_format::template::escaped;
    let Some(name) = name else {
        return parameters.iter().filter(|_| kind != Kind::Path).map(|it| (escaped(it.name), glimpse(it))).collect();
    };
    let shape = parameters.iter().find(|it| it.is_named(name)).and_then(Parameter::shape);
    let values = shape.map(|shape| json_completion::values(&shape.item().unwrap_or(shape))).unwrap_or_default();
    values.iter().map(|value| (escaped(&json_text::plain(value)), String::new())).collect()
}

pub(super) fn glimpse(parameter: &Parameter<'_>) -> String {
    let kind = parameter.shape().map_or_else(|| "any".to_owned(), |shape| outline(&shape, 0));
    if parameter.is_required { format!("{kind}, required") } else { kind }
}
