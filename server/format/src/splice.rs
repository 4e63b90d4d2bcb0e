//! Edits inside a person's YAML, whether it is written in lines or between brackets.

use crate::compose::{self, NewRow};
use crate::inherited::{InheritedTable, keeping_blocks};
use crate::yaml::{self, Yaml};
use crate::{Block, Document, Kind, Node, Row, Shift, Span, Text, TextEdit};
use serde_json::Value;

impl Document {
    /// The block as these edits inside it would leave it, unless they would give it a new problem.
    pub fn tried(&self, block: &Block, edits: &[TextEdit]) -> Option<Block> {
        let mut edit = self.merged(edits.to_vec())?;
        if edit.span.start < block.span.start || edit.span.end > block.span.end {
            return None;
        }
        edit.shift(-block.span.start.cast_signed());
        let edited = Self::parse(edit.applied_to(self.slice(block.span))).blocks().first()?.clone();
        (edited.node.is_some() && edited.problems.len() <= block.problems.len()).then_some(edited)
    }

    /// Several edits as one. Absent if there are none, or if they overlap.
    pub fn merged(&self, mut edits: Vec<TextEdit>) -> Option<TextEdit> {
        edits.sort_by_key(|edit| edit.span);
        let mut whole = TextEdit::insert(edits.first()?.span.start, "");
        for edit in edits {
            whole.new_text.push_str(self.text().get(whole.span.end..edit.span.start)?);
            whole.new_text.push_str(&edit.new_text);
            whole.span.end = edit.span.end;
        }
        Some(whole)
    }

    /// The YAML that a node of this document was read from.
    pub fn yaml_of(&self, node: &Node) -> Option<Yaml> {
        self.yaml_at(node.span)
    }

    /// The YAML of the map or list at `span`.
    pub fn yaml_at(&self, span: Span) -> Option<Yaml> {
        let indent = self.indent_to(span.start);
        let mut yaml = yaml::parse(&format!("{indent}{}\n", self.slice(span))).ok()?;
        yaml.shift(span.start.cast_signed() - indent.len().cast_signed());
        Some(yaml)
    }

    /// Takes the entry `key` out of a map.
    pub fn entry_removal(&self, map: &Yaml, key: &str) -> Option<TextEdit> {
        let entries = map.entries();
        let index = entries.iter().position(|(name, _)| name.value == key)?;
        let (start, end) = (entries[index].0.span.start, self.entry_end(&entries[index]));
        Some(match (entries[..index].last(), entries.get(index + 1)) {
            (_, Some((next, _))) => TextEdit::replace(Span::new(start, next.span.start), ""),
            (Some(previous), None) => TextEdit::replace(Span::new(self.entry_end(previous), end), ""),
            (None, None) => TextEdit::replace(Span::new(start, end), if self.is_flow(map) { "" } else { "{}" }),
        })
    }

    /// Gives `key` a value in a map that has entries. The value is YAML on one line.
    pub fn entry_setting(&self, map: &Yaml, key: &str, value: &str) -> Option<TextEdit> {
        let text = format!("{key}: {value}");
        if let Some(entry) = map.entries().iter().find(|(name, _)| name.value == key) {
            return Some(TextEdit::replace(Span::new(entry.0.span.start, self.entry_end(entry)), text));
        }
        let last = map.entries().last()?;
        if self.is_flow(map) {
            return Some(TextEdit::insert(self.entry_end(last), format!(", {text}")));
        }
        let line = self.with_own_line_ends(&format!("\n{}{text}", self.indent_to(last.0.span.start)));
        Some(TextEdit::insert(self.line_at(self.entry_end(last)).end, line))
    }

    /// What stands between two items of the list whose first item starts at `first`.
    pub fn item_separator(&self, first: usize) -> String {
        let before = self.text()[..first].trim_end();
        match before.strip_suffix('-') {
            Some(ahead) => {
                let gap = &self.text()[before.len()..first];
                let gap = if gap.is_empty() { " " } else { gap };
                self.with_own_line_ends(&format!("\n{}-{gap}", self.indent_to(ahead.len())))
            }
            None => ", ".to_owned(),
        }
    }

    /// Adds empty cells to each row that has fewer than `width`.
    pub fn row_padding(&self, rows: &[&Row], width: usize) -> Vec<TextEdit> {
        rows.iter().filter(|row| row.cells.len() < width).filter_map(|row| self.padded(row, width)).collect()
    }

    /// Adds rows to the last table of this kind among the `blocks` of a section, as wide as that table. Without one,
    /// they become a new table ahead of any recorded response, with what keeps the rows of `inherited`.
    pub fn row_addition(
        &self,
        blocks: &[Block],
        kind: Kind,
        rows: &[NewRow],
        inherited: &[InheritedTable],
    ) -> Option<Vec<TextEdit>> {
        let table = blocks.iter().rfind(|block| block.node.as_ref().is_some_and(|node| node.is(kind)));
        if let Some(edits) = table.and_then(|table| self.rows_at_end(table, rows)) {
            return Some(edits);
        }
        let is_input = |block: &&Block| block.role().is_none_or(|role| role.affects_request());
        let last = blocks.iter().rfind(is_input).or(blocks.last())?;
        let table = compose::table(kind, Value::Null, rows);
        let mut fences = keeping_blocks(&table, inherited);
        fences.insert(0, table);
        Some(vec![self.addition(last.span.end, &fences.join("\n\n"))])
    }

    fn rows_at_end(&self, table: &Block, rows: &[NewRow]) -> Option<Vec<TextEdit>> {
        let earlier: Vec<&Row> = table.node.as_ref()?.table_rows().collect();
        let last = earlier.last()?.span;
        let width = earlier.iter().map(|row| row.cells.len()).chain(rows.iter().map(|row| row.cells.len())).max()?;
        let indent = " ".repeat(self.slice(self.line_at(last.start)).find('-')?);
        let lines: String = rows.iter().map(|row| format!("\n{indent}{}", row.text(width))).collect();
        let mut edits = self.row_padding(&earlier, width);
        edits.push(TextEdit::insert(self.line_at(last.end).end, self.with_own_line_ends(&lines)));
        let count = self.tried(table, &edits)?.node?.table_rows().count();
        if count != earlier.len() + rows.len() {
            return None;
        }
        Some(vec![self.merged(edits)?])
    }

    fn padded(&self, row: &Row, width: usize) -> Option<TextEdit> {
        let empty = if row.is_expanded { "{ type: tableCell, content: [{ type: paragraph }] }" } else { "null" };
        let (Some(first), Some(last)) = (row.cells.first(), row.cells.last()) else {
            let bracket = row.span.start + self.slice(row.span).find('[')?;
            return Some(TextEdit::insert(bracket + 1, vec![empty; width].join(", ")));
        };
        let separator = self.item_separator(first.span.start);
        let end = if separator == ", " { last.span.end } else { self.line_at(last.span.end).end };
        Some(TextEdit::insert(end, format!("{separator}{empty}").repeat(width - row.cells.len())))
    }

    /// A value that is left out has no extent, so its entry ends with the colon.
    fn entry_end(&self, (key, value): &(Text, Yaml)) -> usize {
        if self.slice(value.span).trim().is_empty() { key.span.end + 1 } else { value.span.end }
    }

    fn is_flow(&self, map: &Yaml) -> bool {
        self.slice(map.span).starts_with('{')
    }

    fn indent_to(&self, offset: usize) -> String {
        " ".repeat(offset - self.line_at(offset).start)
    }
}
