//! What can follow `{{`.

use super::{Completion, CompletionKind, Piece, Site, Snippet};
use crate::cursor::Cursor;
use crate::outline::has_in_order;
use crate::{data, occurrences, summary};
use std::collections::BTreeSet;
use voiden_ls_format::{Kind, Span, TextEdit};
use voiden_ls_project::Origin;

/// A list this long may lack some, and the editor asks again after the next letter.
pub const MAX_VARIABLES: usize = 50;

/// Absent unless the cursor is inside a reference.
pub(super) fn complete(site: &Site<'_>) -> Option<Vec<Completion>> {
    let Site { snapshot, view, cursor, offset, .. } = site;
    let (_, typed) = cursor.before().rsplit_once("{{").filter(|(_, typed)| !typed.contains('}'))?;
    let (end, closing, other_edits) = surroundings(cursor);
    let span = Span::new(cursor.offset - typed.trim_start().len(), end);
    let offer = |kind, label: String, detail: String, insertion: Snippet| Completion {
        insertion: insertion.then(Piece::Fixed(closing.to_owned())),
        other_edits: other_edits.clone(),
        lead: String::new(),
        label,
        kind,
        detail,
        span,
    };
    let variable = |name: String, detail| offer(CompletionKind::Variable, name.clone(), detail, Snippet::fixed(name));

    let is_wanted = |name: &str| has_in_order(name, typed);
    let mut found = Vec::new();
    if cursor.block_kind() == Kind::Captures {
        found.extend(
            site.facts()
                .into_iter()
                .filter(|fact| is_wanted(&fact.reference))
                .map(|fact| variable(fact.reference.clone(), fact.glimpse())),
        );
    }
    let columns = data::columns(snapshot.chunk_at(*offset));
    let in_data = columns.examples.keys().filter(|name| is_wanted(name)).take(MAX_VARIABLES);
    found.extend(in_data.map(|name| variable(name.clone(), "a column of `data`".to_owned())));
    let promised = occurrences::captures_in(snapshot).into_iter().map(|it| it.symbol.name);
    let captured: BTreeSet<String> = view.captures().values.keys().cloned().chain(promised).collect();
    // The operating system has many variables, and few are meant for requests.
    let is_offered =
        |name: &str, origin| origin != &Origin::OperatingSystem || (!typed.is_empty() && name.starts_with(typed));
    let defined = view.environment().variables.iter().filter(|(name, variable)| is_offered(name, &variable.origin));
    let names = defined.map(|(name, _)| name.clone()).chain(captured.iter().map(|name| format!("process.{name}")));
    found.extend(names.filter(|name| is_wanted(name)).take(MAX_VARIABLES).map(|name| {
        let value = snapshot
            .values()
            .shown(&snapshot.context, &name)
            .map_or_else(|_| "no value yet".to_owned(), |value| summary::glimpse(&value));
        variable(name, value)
    }));
    let functions = voiden_ls_faker::functions().map(|function| (format!("$faker.{}", function.name), function));
    let room = MAX_VARIABLES.saturating_sub(found.len());
    found.extend(functions.filter(|(name, _)| is_wanted(name)).take(room).map(|(name, function)| {
        let insertion = match function.arguments {
            "" => Snippet::fixed(format!("{name}()")),
            _ => Snippet::marked(&format!("{name}(«»)")),
        };
        offer(CompletionKind::Function, name, function.help.to_owned(), insertion)
    }));
    Some(found)
}

/// Whether a `}` between these parts of a line is needed to close a `{` of the first.
fn closes_object(earlier: &str, behind: &str) -> bool {
    let count = |brace| earlier.matches(brace).count() + behind.matches(brace).count();
    !behind.starts_with(['"', '\'']) && count('{') > count('}')
}

/// Where the name ends, what to close it with, and any further edits: a bare value gets quotes.
fn surroundings(cursor: &Cursor<'_>) -> (usize, &'static str, Vec<TextEdit>) {
    let after = cursor.document.slice(Span::new(cursor.offset, cursor.line.end));
    let rest = after.trim_start_matches(|c: char| c.is_alphanumeric() || "_-.$()".contains(c));
    // Without closing braces, what follows the cursor is not part of the name.
    let earlier = cursor.before().rsplit_once("{{").map_or("", |(earlier, _)| earlier);
    let (end, braces) = match rest.strip_prefix('}') {
        _ if rest.trim_start().starts_with("}}") => (cursor.line.end - rest.len(), ""),
        // An editor closes only the second brace if the first was typed over a selection.
        Some(behind) if !closes_object(earlier, behind) => (cursor.line.end - rest.len(), "}"),
        _ => (cursor.offset, "}}"),
    };
    let bare = cursor
        .scalar
        .as_ref()
        .filter(|scalar| !cursor.is_in_short_form() && scalar.quote.is_none() && !cursor.text().contains(['"', '\\']));
    match bare.map(|scalar| scalar.span) {
        Some(value) if value.end == end => (end, "}}\"", vec![TextEdit::insert(value.start, "\"")]),
        Some(value) => (end, braces, [value.start, value.end].map(|at| TextEdit::insert(at, "\"")).into()),
        None => (end, braces, Vec::new()),
    }
}
