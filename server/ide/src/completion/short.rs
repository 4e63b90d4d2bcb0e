//! Completion in a short form. The choices are those of the source, written as they are and not as YAML.

use super::{Choice, Completion, CompletionKind, Site, Snippet, cells, http, members, steps, variables};
use crate::contract::{self, Described, Typing};
use crate::cursor::{Cursor, Place};
use voiden_ls_analysis::Snapshot;
use voiden_ls_convert::short::{DIRECTIVES, ShortForm, Spot, shown_capture};
use voiden_ls_format::{Kind, Span};

/// The lines that are neither a directive nor a header, each with its label and the block that it makes.
const MARKS: [(&str, &str, Kind); 4] = [
    ("??", "?? «status» «equals» «200»", Kind::Assertions),
    ("###", "### «Name»\n«GET» «https://example.com»", Kind::Separator),
    ("post_script", "> {%\n«voiden.log(voiden.response.status)»\n%}", Kind::PostScript),
    ("pre_script", "< {%\n«voiden.log(voiden.request.url)»\n%}", Kind::PreScript),
];
const OTHER_PROTOCOLS: [&str; 6] = ["GRAPHQL", "WS", "WSS", "GRPC", "GRPCS", "MCP"];

/// `snapshot` is that of the form's source. The offset and all spans count in the view.
pub fn short_completions(snapshot: &Snapshot, form: &ShortForm, offset: usize) -> Vec<Completion> {
    if let Some(found) = super::script_members(snapshot, form.in_source(offset), form.view(), offset) {
        return found;
    }
    let Some(spot) = form.spot(offset) else { return Vec::new() };
    if matches!(spot, Spot::Text | Spot::LineStart { .. })
        && let Some(described) = Described::at(snapshot.chunk_at(form.in_source(offset)).view(), form.in_source(offset))
        && let Some(found) =
            contract::completions(&described, Typing { shown: form.view(), shown_at: offset, form: Some(form) })
    {
        return found;
    }
    let (kind, first, place, span) = match &spot {
        Spot::LineStart { span, has_request } => {
            let mut found = line_starts(form, *span, *has_request);
            found.extend(contract::in_short_form(snapshot, form.in_source(offset), form.view(), *span, *has_request));
            return found;
        }
        Spot::Cell { kind, column, earlier, first, span } => {
            (*kind, first.as_str(), Place::Cell(*column, earlier.iter().map(String::as_str).collect()), *span)
        }
        Spot::Attribute { kind, name, first, span } => (*kind, first.as_str(), Place::Value(name), *span),
        Spot::Text => (Kind::Other, "", Place::Elsewhere, Span::empty(offset)),
    };
    let (cursor, offset) =
        (Cursor::in_short_form(form.view(), offset, kind, first, place, span), form.in_source(offset));
    let site = Site::new(snapshot, cursor, offset);
    if let Some(found) =
        steps::complete(&site).or_else(|| members::complete(&site)).or_else(|| variables::complete(&site))
    {
        return found;
    }
    let choices = match &site.cursor.place {
        Place::Value(key) => site.values(key),
        Place::Cell(column, earlier) => cells::choices(&site, *column, earlier),
        _ => Vec::new(),
    };
    let complete = |choice: Choice| {
        let value = if kind == Kind::Captures { shown_capture(&choice.value) } else { &choice.value }.to_owned();
        let ending = if kind == Kind::Auth
            && matches!(site.cursor.place, Place::Cell(..))
            && !form.view().text()[span.end..].starts_with('=')
        {
            "="
        } else {
            ""
        };
        let insertion = Snippet::fixed(format!("{value}{ending}"));
        Completion {
            label: choice.label.unwrap_or(value),
            kind: choice.kind,
            detail: choice.detail,
            span,
            insertion,
            ..Completion::default()
        }
    };
    choices.into_iter().map(complete).collect()
}

fn line_starts(form: &ShortForm, span: Span, has_request: bool) -> Vec<Completion> {
    let offer = |label: &str, detail: &str, template: &str| Completion {
        label: label.to_owned(),
        kind: CompletionKind::Snippet,
        detail: detail.to_owned(),
        span,
        insertion: Snippet::marked(&form.view().with_own_line_ends(template.trim_end())),
        ..Completion::default()
    };
    let help = |kind: Kind| kind.block_type().map_or("", |it| it.help);
    let mut found = Vec::new();
    if !has_request {
        found.extend(
            http::METHODS.iter().chain(&OTHER_PROTOCOLS).map(|method| offer(method, "", &format!("{method} «»"))),
        );
    }
    found.extend(MARKS.iter().map(|(label, template, kind)| offer(label, help(*kind), template)));
    found.extend(
        DIRECTIVES
            .iter()
            .map(|it| offer(&format!("@{}", it.word), help(it.kind), &format!("@{} {}", it.word, it.usage))),
    );
    if has_request {
        found.extend(
            http::HEADERS
                .iter()
                .map(|(name, values)| offer(name, "", &format!("{name}: «{}»", values.first().unwrap_or(&"")))),
        );
    }
    found
}
