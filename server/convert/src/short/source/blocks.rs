//! Reads a block as a piece.

use crate::short::parse::texts::without_blank_edges;
use crate::short::piece::{Entry, Form, Piece};
use crate::short::spelling::{Slot, has_row_lines, slots};
use voiden_ls_format::{Block, Kind, Node, Problem, Row, Span, Text, catalog};
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::script::Language;

/// Absent if the block is broken, or has something that bears on its request and that a view cannot spell.
pub(in crate::short) fn piece_of(block: &Block) -> Option<Piece> {
    let node = block.node.as_deref()?;
    if node.is_named(catalog::UNAPPLIED) {
        let fields = [attribute(node, "text"), Text::new(attribute(node, "message").value, Span::default())];
        return Some(Piece::of_head(Form::Unapplied, fields, block.span));
    }
    if !block.is_closed || block.problems.iter().any(Problem::is_error) || has_unspelt_value(node) {
        return None;
    }
    let kind = if node.is(Kind::Api) { Kind::Request } else { node.kind };
    let capability = node.child(Kind::McpOperation).and_then(|it| it.attr("capabilityType")).unwrap_or_default();
    let slots = slots(kind, &capability.value)?;
    let mut rows = Vec::new();
    for row in node.table_rows().filter(|row| !row.is_blank()) {
        rows.push(entry_of(kind, row)?);
    }
    if has_row_lines(kind) {
        // A table without rows still hides an inherited one, so it has to show.
        return (!rows.is_empty()).then(|| Piece::of_rows(Form::Block(kind), rows));
    }
    let fields: Option<Vec<Text>> = slots.into_iter().map(|slot| value_at(node, slot)).collect();
    Some(Piece { rows, ..Piece::of_head(Form::Block(kind), fields?, block.span) })
}

fn has_unspelt_value(block: &Node) -> bool {
    let has_any = |node: &Node, names: &[&str]| names.iter().any(|name| node.attr(name).is_some());
    let is_unspelt = |node: &Node| match node.kind {
        Kind::GraphQl | Kind::GraphQlBody => {
            has_any(node, &["operationName"])
                || (has_any(node, &["schemaUrl"]) && block.child(Kind::GraphQlUrl).is_none())
        }
        Kind::Proto => {
            has_any(node, &["protoFilePath", "package", "service", "method"])
                || (has_any(node, &["fileName"]) && !has_any(node, &["filePath"]))
        }
        _ => false,
    };
    has_any(block, &["importedFrom"])
        || block.descendants().any(is_unspelt)
        || block.descendants().skip(1).any(|it| it.is(Kind::LinkedBlock))
}

/// An attribute as text. One that is not written has no place.
pub(super) fn attribute(node: &Node, name: &str) -> Text {
    match node.attrs.get(name) {
        Some(yaml) if yaml.as_str().is_some() => Text::new(node.attr(name).unwrap_or_default().value, yaml.span),
        Some(yaml) if name == "body" || name == "args" => Text::new(format!("{:#}", yaml.to_json()), yaml.span),
        Some(yaml) => Text::new(yaml.to_json().to_string(), yaml.span),
        None => Text::default(),
    }
}

fn text_of(node: &Node) -> Text {
    if node.descendants().any(|it| it.text.is_some()) { node.plain_text() } else { Text::default() }
}

fn value_at(block: &Node, slot: Slot) -> Option<Text> {
    let mut text = match slot {
        Slot::Attr(name) => attribute(block, name),
        Slot::ChildAttr(kind, name) => block.child(kind).map(|child| attribute(child, name)).unwrap_or_default(),
        Slot::ChildText(kind) => block.child(kind).map(text_of).unwrap_or_default(),
        // Editing a text of several runs as one would lose their marks.
        Slot::Text if block.descendants().filter(|it| it.text.is_some()).count() > 1 => return None,
        Slot::Text => text_of(block),
        Slot::File => <[Text; 1]>::try_from(Vec::from_iter(block.file_paths())).ok().map(|[path]| path)?,
    };
    // Older GraphQL blocks have these two as attributes of their own.
    match slot {
        Slot::ChildText(Kind::GraphQlUrl) if text.is_empty() && block.attr("endpoint").is_some() => {
            text = attribute(block, "endpoint");
        }
        Slot::ChildAttr(Kind::GraphQlBody, _) if text.is_empty() && block.attr("body").is_some() => {
            text = attribute(block, "body");
        }
        _ => {}
    }
    let shown = match (slot, text.value.as_str()) {
        (Slot::Attr("body") | Slot::ChildAttr(_, "body" | "args"), body) => without_blank_edges(body),
        (Slot::ChildText(Kind::Method), "") => "GET",
        (Slot::Attr("language"), name) if name == Language::JavaScript.name() && !block.is(Kind::CodeBlock) => "",
        (Slot::Attr("contentType"), name) if !changes_type(block.kind, name) => "",
        (Slot::File, path) => path,
        (_, value) => value.trim(),
    };
    Some(Text::new(shown, text.span))
}

/// Whether a `contentType` attribute gives a body another type than its block does.
fn changes_type(kind: Kind, name: &str) -> bool {
    let own = match kind {
        Kind::JsonBody => "application/json",
        Kind::XmlBody => "application/xml",
        _ => "application/x-yaml",
    };
    name == "text" || name == "html" || (name.contains('/') && name != own)
}

/// How many of a row's fields come before its first cell.
pub(in crate::short) fn missing_columns(kind: Kind, row: &Row) -> usize {
    if kind == Kind::Assertions && !Assertion::has_description(row) { 1 } else { 0 }
}

/// Cells beyond those that a view shows bear on nothing, and stay as they are.
pub(in crate::short) fn shown_columns(kind: Kind, row: &Row) -> usize {
    match kind {
        Kind::Table => row.cells.len(),
        Kind::Assertions => 4,
        Kind::Auth => 2,
        _ => 3,
    }
}

fn entry_of(kind: Kind, row: &Row) -> Option<Entry> {
    let mut fields = vec![Text::default(); missing_columns(kind, row)];
    fields.extend(row.cells.iter().map(|cell| cell.text.trimmed()));
    fields.resize(shown_columns(kind, row), Text::default());
    let is_pair = !matches!(kind, Kind::Assertions | Kind::Table);
    let mut entry = Entry {
        is_disabled: row.disabled,
        is_optional: row.omit_if_unresolved && is_pair,
        ..Entry::new(fields, row.span)
    };
    for (column, cell) in row.cells.iter().enumerate() {
        let Some((first, last)) = cell.files.first().zip(cell.files.last()) else { continue };
        if kind != Kind::Multipart || column != 1 || !cell.text.is_empty() {
            return None;
        }
        let paths: Vec<&str> = cell.files.iter().map(|path| path.value.as_str()).collect();
        (entry.fields[1], entry.is_upload) =
            (Text::new(paths.join("\n"), Span::new(first.span.start, last.span.end.max(first.span.end))), true);
    }
    (!entry.is_blank()).then_some(entry)
}
