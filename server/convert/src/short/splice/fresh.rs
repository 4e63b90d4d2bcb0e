//! The text of a block or a row that is new, or that cannot be edited in place.

use crate::short::piece::{Entry, Piece};
use crate::short::spelling::{Slot, has_row_lines, slots};
use serde_json::{Map, Value, json};
use voiden_ls_format::{Kind, Node, catalog, compose};
use voiden_ls_model::script::Language;

/// A value as the source has it. A view leaves out the language that a script usually has.
pub(super) fn stored(kind: Kind, slot: Slot, value: &str) -> &str {
    let is_usual_language = slot == Slot::Attr("language") && value.is_empty() && kind != Kind::CodeBlock;
    if is_usual_language { Language::JavaScript.name() } else { value }
}

pub(super) fn unapplied(piece: &Piece) -> String {
    let [text, message] = [0, 1].map(|index| compose::quoted(piece.value(index)));
    format!("```void\n---\ntype: {}\nattrs:\n  text: {text}\n  message: {message}\n---\n```", catalog::UNAPPLIED)
}

/// A whole fence. It keeps the attributes of the block that it has `replaced`, or only the uid if that was of another kind.
pub(super) fn block(kind: Kind, piece: &Piece, replaced: Option<&Node>, mut new_uid: impl FnMut() -> String) -> String {
    let uid = replaced.and_then(Node::uid).map_or_else(&mut new_uid, str::to_owned);
    let mut attrs = Map::from_iter([("uid".to_owned(), uid.into())]);
    for (key, value) in replaced.filter(|node| node.is(kind)).map(|node| node.attrs.entries()).unwrap_or_default() {
        if !["uid", "rows", "body", "endpoint"].contains(&key.value.as_str()) {
            attrs.insert(key.value.clone(), value.to_json());
        }
    }
    let (mut content, mut children) = (String::new(), Vec::<(Kind, Map<String, Value>)>::new());
    // A body is written last, where it reads best.
    let (bodies, others): (Vec<_>, Vec<_>) = slots(kind, piece.value(1))
        .unwrap_or_default()
        .into_iter()
        .enumerate()
        .partition(|(_, slot)| *slot == Slot::Attr("body"));
    for (index, slot) in others.into_iter().chain(bodies) {
        let value = stored(kind, slot, piece.value(index));
        match slot {
            Slot::Attr(name) if value.is_empty() && name != "body" => drop(attrs.shift_remove(name)),
            Slot::Attr(name) => drop(attrs.insert(name.to_owned(), value.into())),
            // The app opens a file as raw text if a block lacks a child that it expects. Only `proto` may be missing.
            Slot::ChildAttr(Kind::Proto, _) if value.is_empty() => {}
            Slot::ChildAttr(child, name) => {
                if children.last().is_none_or(|(last, _)| *last != child) {
                    children.push((child, Map::new()));
                }
                if let Some((_, attrs)) = children.last_mut().filter(|_| !value.is_empty()) {
                    attrs.insert(name.to_owned(), value.into());
                }
            }
            Slot::ChildText(child) => {
                content += &format!("  - type: {child}\n    content: {}\n", compose::scalar(value));
            }
            Slot::Text if kind == Kind::Blockquote => {
                content += &format!("  - type: paragraph\n    content: {}\n", compose::quoted(value));
            }
            Slot::Text => {
                return compose::fence_with(kind, &attrs.into(), &format!("content: {}\n", compose::quoted(value)));
            }
            Slot::File => content += &format!("  - {}\n", compose::file_link(value)),
        }
    }
    if matches!(kind, Kind::FileLink | Kind::OpenApiLink) {
        attrs.insert("filename".to_owned(), json!(piece.value(0).rsplit(['/', '\\']).next()));
    }
    content.extend(children.into_iter().map(|(child, attrs)| compose::child(child, &attrs.into())));
    let rest = match kind {
        Kind::Table => rows(kind, piece, ""),
        _ if has_row_lines(kind) || kind == Kind::Auth => {
            format!("content:\n  - type: table\n{}", rows(kind, piece, "    "))
        }
        _ if content.is_empty() => content,
        _ => format!("content:\n{content}"),
    };
    compose::fence_with(kind, &attrs.into(), &rest)
}

fn rows(kind: Kind, piece: &Piece, indent: &str) -> String {
    let Some(width) = piece.rows.iter().map(|row| width(kind, row)).max() else { return format!("{indent}rows: []\n") };
    let lines: String = piece.rows.iter().map(|row| format!("{indent}  - {}\n", compact_row(row, width))).collect();
    format!("{indent}rows:\n{lines}")
}

/// How many cells a row needs.
pub(super) fn width(kind: Kind, row: &Entry) -> usize {
    let filled = row.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |index| index + 1);
    filled.max(kind.block_type().map_or(0, |it| it.columns.len()))
}

fn flags(row: &Entry) -> Vec<&'static str> {
    let all = [("disabled: true", row.is_disabled), ("omitIfUnresolved: true", row.is_optional)];
    all.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect()
}

fn files(row: &Entry, column: usize) -> Option<String> {
    (row.is_upload && column == 1).then(|| compose::file_cell(row.value(1).split('\n')))
}

pub(super) fn compact_row(row: &Entry, width: usize) -> String {
    let cell = |column| files(row, column).unwrap_or_else(|| compose::scalar(row.value(column)));
    let cells = Vec::from_iter((0..width).map(cell)).join(", ");
    match &flags(row)[..] {
        [] => format!("row: [{cells}]"),
        flags => format!("{{ attrs: {{ {} }}, row: [{cells}] }}", flags.join(", ")),
    }
}

pub(super) fn expanded_row(row: &Entry, width: usize) -> String {
    let cell = |column| {
        let content = files(row, column).unwrap_or_else(|| compose::quoted(row.value(column)));
        format!("{{ type: tableCell, content: [{{ type: paragraph, content: {content} }}] }}")
    };
    let cells = Vec::from_iter((0..width).map(cell)).join(", ");
    format!("{{ type: tableRow, attrs: {{ {} }}, content: [{cells}] }}", flags(row).join(", "))
}
