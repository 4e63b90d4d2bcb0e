//! Edits one block in place.

use super::{fresh, rows, scalars};
use crate::short::piece::{Entry, Form, Piece};
use crate::short::source::Unit;
use crate::short::source::blocks::piece_of;
use crate::short::spelling::{Slot, slots};
use voiden_ls_format::{Document, Kind, Node, Row, Shift, TextEdit, compose};

/// The text of the unit's block with the values of `wanted`. Absent if it is written in a way that does not allow that.
pub(super) fn spliced(document: &Document, unit: &Unit, wanted: &Piece) -> Option<String> {
    let (node, Form::Block(kind)) = (unit.node()?, wanted.form) else { return None };
    let mut edits = Vec::new();
    if unit.piece.form != wanted.form {
        if !wanted.is_text_body() {
            return None;
        }
        edits.push(TextEdit::replace(node.type_name.span, kind.name()));
    }
    if let Some((old, new)) = unit.piece.head.as_ref().zip(wanted.head.as_ref()) {
        edits.extend(value_edits(document, node, kind, old, new)?);
    }
    let (old_rows, new_rows) = (&unit.piece.rows, &wanted.rows);
    let has_same_rows =
        old_rows.len() == new_rows.len() && old_rows.iter().zip(new_rows).all(|(old, new)| old.is_like(new));
    if !has_same_rows {
        edits.push(rows::edit(document, node, old_rows, new_rows)?);
    }
    let mut edit = document.merged(edits)?;
    if edit.span.start < unit.span.start || edit.span.end > unit.span.end {
        return None;
    }
    edit.shift(-unit.span.start.cast_signed());
    let mut edited = Document::parse(edit.applied_to(document.slice(unit.span)));
    if widest(rows_in(&edited)) > widest(node.table_rows()) {
        // The Voiden app shifts the cells of a row that is shorter than the others.
        let padding = edited.row_padding(&Vec::from_iter(rows_in(&edited)), widest(rows_in(&edited)));
        if let Some(edit) = edited.merged(padding) {
            edited = edited.edited(&edit);
        }
    }
    let [block] = edited.blocks() else { return None };
    let is_right = block.span.end == edited.text().len() && piece_of(block)?.is_like(wanted);
    is_right.then(|| edited.text().to_owned())
}

fn rows_in(document: &Document) -> impl Iterator<Item = &Row> {
    document.blocks().iter().filter_map(|block| block.node.as_deref()).flat_map(Node::table_rows)
}

fn widest<'a>(rows: impl Iterator<Item = &'a Row>) -> usize {
    rows.map(|row| row.cells.len()).max().unwrap_or(0)
}

fn value_edits(document: &Document, node: &Node, kind: Kind, old: &Entry, new: &Entry) -> Option<Vec<TextEdit>> {
    let mut edits = Vec::new();
    for (index, slot) in slots(kind, new.value(1))?.into_iter().enumerate() {
        if old.value(index) == new.value(index) {
            continue;
        }
        let (written, value) = (old.fields.get(index)?, fresh::stored(kind, slot, new.value(index)));
        let in_place = match slot {
            Slot::File | Slot::Attr("filePath") | Slot::ChildAttr(_, "filePath") => {
                scalars::path_replacement(document, node.span, written, value)
            }
            _ => scalars::replacement(document, written, value).map(|edit| vec![edit]),
        };
        match in_place {
            Some(found) => edits.extend(found),
            None => edits.push(setting(document, node, slot, value)?),
        }
    }
    Some(edits)
}

/// Writes the whole entry for a value, where there is no scalar to change.
fn setting(document: &Document, node: &Node, slot: Slot, value: &str) -> Option<TextEdit> {
    let (map, key) = match slot {
        Slot::Attr(name) => (node.attrs.clone(), name),
        Slot::ChildAttr(kind, name) => (node.child(kind)?.attrs.clone(), name),
        Slot::Text => (document.yaml_of(node)?, "content"),
        Slot::ChildText(kind) => (document.yaml_of(node.child(kind)?)?, "content"),
        Slot::File => return None,
    };
    document.entry_setting(&map, key, &compose::scalar(value))
}
