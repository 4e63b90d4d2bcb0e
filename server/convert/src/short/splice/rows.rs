//! Edits the rows of a table in place, whichever way they are written.

use super::{fresh, pairing, scalars};
use crate::short::piece::Entry;
use crate::short::source::blocks::{missing_columns, shown_columns};
use voiden_ls_format::{Document, Kind, Node, Row, Shift, Span, TextEdit, compose};

/// The list of a table's rows.
struct List<'a> {
    document: &'a Document,
    node: &'a Node,
    rows: Vec<&'a Row>,
    /// What stands before a new row.
    separator: String,
    width: usize,
}

/// One edit for all rows. A row that stays keeps its text, with the comments above and behind it.
pub(super) fn edit(document: &Document, node: &Node, old: &[Entry], new: &[Entry]) -> Option<TextEdit> {
    let rows: Vec<&Row> = node.table_rows().collect();
    let separator = document.item_separator(rows.first()?.span.start);
    let width = rows.iter().map(|row| row.cells.len()).max()?;
    let list = List { document, node, rows, separator, width };
    let shown: Vec<usize> = (0..list.rows.len()).filter(|index| !list.rows[*index].is_blank()).collect();

    let mut text = list.blank_rows_from(0);
    for (row, origin) in new.iter().zip(pairing::row_origins(&Vec::from_iter(old), &Vec::from_iter(new))) {
        let Some(origin) = origin else {
            text += &format!("{}{}", list.separator, list.new_row(row, None));
            continue;
        };
        let index = shown[origin];
        text += &list.changed(index, &old[origin], row)?;
        text += &list.blank_rows_from(index + 1);
    }
    let span = Span::new(list.extent(0).start, list.extent(list.rows.len() - 1).end);
    Some(TextEdit::replace(
        span,
        if list.is_flow() { text.trim_start().trim_start_matches(',').trim_start() } else { &text },
    ))
}

impl List<'_> {
    fn is_flow(&self) -> bool {
        self.separator == ", "
    }

    /// From the end of the row above to the end of this one, in whole lines where the list has a line for each.
    fn extent(&self, index: usize) -> Span {
        let end_of = |row: &Row| if self.is_flow() { row.span.end } else { self.document.line_at(row.span.end).end };
        let row = self.rows[index];
        let start = match index.checked_sub(1) {
            Some(above) => end_of(self.rows[above]),
            None if self.is_flow() => row.span.start,
            None => self.document.line_at(self.document.line_at(row.span.start).start.saturating_sub(1)).end,
        };
        Span::new(start, end_of(row).max(start))
    }

    /// The text of a row after these edits, with what stands before it.
    fn edited(&self, index: usize, edits: Vec<TextEdit>) -> Option<String> {
        let (extent, lead) = (self.extent(index), if index == 0 && self.is_flow() { ", " } else { "" });
        if edits.is_empty() {
            return Some(format!("{lead}{}", self.document.slice(extent)));
        }
        let mut edit =
            self.document.merged(edits).filter(|it| extent.start <= it.span.start && it.span.end <= extent.end)?;
        edit.shift(-extent.start.cast_signed());
        Some(format!("{lead}{}", edit.applied_to(self.document.slice(extent))))
    }

    /// A view does not show blank rows, so they stay behind the row that they follow.
    fn blank_rows_from(&self, start: usize) -> String {
        let blank = (start..self.rows.len()).take_while(|index| self.rows[*index].is_blank());
        blank.filter_map(|index| self.edited(index, Vec::new())).collect()
    }

    fn changed(&self, index: usize, old: &Entry, new: &Entry) -> Option<String> {
        let row = self.rows[index];
        let in_place = self.cell_edits(row, old, new).and_then(|edits| self.edited(index, edits));
        in_place.or_else(|| self.edited(index, vec![TextEdit::replace(row.span, self.new_row(new, Some(row)))]))
    }

    fn cell_edits(&self, row: &Row, old: &Entry, new: &Entry) -> Option<Vec<TextEdit>> {
        let mut edits = Vec::new();
        if old.is_upload != new.is_upload {
            return None;
        }
        for column in (0..old.fields.len().max(new.fields.len())).filter(|it| old.value(*it) != new.value(*it)) {
            let (written, value) = (old.fields.get(column)?, new.value(column));
            // Where a row has no description, its other cells have to show that.
            if missing_columns(self.node.kind, row) > 0 && column == 2 {
                return None;
            }
            if column == 1 && new.is_upload {
                edits.extend(
                    scalars::path_replacement(self.document, row.span, written, value)
                        .filter(|_| !value.contains('\n'))?,
                );
            } else {
                edits.push(scalars::replacement(self.document, written, value)?);
            }
        }
        let flags =
            [("disabled", old.is_disabled, new.is_disabled), ("omitIfUnresolved", old.is_optional, new.is_optional)];
        match Vec::from_iter(flags.into_iter().filter(|(_, old, new)| old != new))[..] {
            [] => {}
            [(name, _, is_set)] => edits.push(self.flag_setting(row, name, is_set)?),
            _ => return None,
        }
        Some(edits)
    }

    fn flag_setting(&self, row: &Row, name: &str, is_set: bool) -> Option<TextEdit> {
        let map = self.document.yaml_at(row.span)?;
        match map.get("attrs") {
            _ if self.is_keyed() => {
                self.document.entry_setting(&map, "enabled", &(!is_set).to_string()).filter(|_| name == "disabled")
            }
            Some(attrs) if !attrs.entries().is_empty() => self.document.entry_setting(attrs, name, &is_set.to_string()),
            _ => self.document.entry_setting(&map, "attrs", &format!("{{ {name}: {is_set} }}")),
        }
    }

    /// Whether the rows are maps under `attrs.rows`.
    fn is_keyed(&self) -> bool {
        !self.node.is(Kind::Table) && !self.node.rows.is_empty()
    }

    /// A row in the shape of the others. It keeps the cells of `replaced` that a view does not show.
    fn new_row(&self, entry: &Entry, replaced: Option<&Row>) -> String {
        let mut entry = entry.clone();
        if let Some(row) = replaced.filter(|row| row.cells.len() > shown_columns(self.node.kind, row)) {
            entry.fields.resize(shown_columns(self.node.kind, row), Default::default());
            entry.fields.extend(row.cells[entry.fields.len()..].iter().map(|cell| cell.text.clone()));
        }
        if self.is_keyed() {
            let keys = self.node.table().map(|table| table.rules().row_keys).unwrap_or_default();
            let values =
                keys.iter().enumerate().map(|(column, key)| format!("{key}: {}", compose::quoted(entry.value(column))));
            return format!("{{ {}, enabled: {} }}", Vec::from_iter(values).join(", "), !entry.is_disabled);
        }
        let width = self.width.max(fresh::width(self.node.kind, &entry));
        if self.rows[0].is_expanded {
            return fresh::expanded_row(&entry, width);
        }
        let text = fresh::compact_row(&entry, width);
        if self.is_flow() && !text.starts_with('{') { format!("{{ {text} }}") } else { text }
    }
}
