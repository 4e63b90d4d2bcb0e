//! Where a tool's last verdict is written. The Voiden app drops the attribute that Voiden's runner uses for it, so it
//! is a row of an `options-table`. That row is disabled, since it is no input to the request.

use crate::compose::NewRow;
use crate::inherited::InheritedTable;
use crate::{Block, Document, Kind, Node, Row, TextEdit};

pub const ROW_NAME: &str = "verification_status";
pub const ATTRIBUTE: &str = "verificationStatus";

#[derive(Debug, PartialEq)]
pub struct Status {
    pub state: String,
    pub checked_at: String,
    pub note: Option<String>,
}

impl Status {
    /// The status of a `tool` block of this document, in either spelling.
    pub fn read(document: &Document, tool: &Node) -> Option<Self> {
        let Some(row) = row_in(document.section_blocks_at(tool.span.start)) else { return Self::in_attribute(tool) };
        let text = row.text(1).value;
        let (state, rest) = text.split_once(" at ")?;
        let (checked_at, note) = rest.split_once(": ").map_or((rest, None), |(at, note)| (at, Some(note.to_owned())));
        Some(Self { state: state.to_owned(), checked_at: checked_at.to_owned(), note })
    }

    pub fn in_attribute(tool: &Node) -> Option<Self> {
        let field = |name| Some(tool.attrs.get(ATTRIBUTE)?.get(name)?.as_str()?.to_owned());
        Some(Self {
            state: field("state")?,
            checked_at: field("lastCheckedAt").unwrap_or_default(),
            note: field("note"),
        })
    }

    /// Writes the row into the tool's section, and takes the attribute out of its block.
    pub fn edits(&self, document: &Document, tool: &Node, inherited: &[InheritedTable]) -> Option<Vec<TextEdit>> {
        let note = self.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        let value = format!("{} at {}{note}", self.state, self.checked_at);
        let new = NewRow { flag: Some("disabled"), ..NewRow::of([ROW_NAME, &value]) };

        let blocks = document.section_blocks_at(tool.span.start);
        let mut edits = match row_in(blocks) {
            Some(row) => vec![TextEdit::replace(row.cells[1].span, &new.cells[1])],
            None => document.row_addition(blocks, Kind::Options, &[new], inherited)?,
        };
        edits.extend(document.entry_removal(&tool.attrs, ATTRIBUTE));
        Some(edits)
    }
}

pub fn is_status_row(row: &Row) -> bool {
    row.cells.first().is_some_and(|cell| cell.text.value == ROW_NAME)
}

fn row_in(blocks: &[Block]) -> Option<&Row> {
    let tables = blocks.iter().filter_map(|block| block.node.as_deref()).filter(|node| node.is(Kind::Options));
    tables.flat_map(Node::table_rows).find(|row| is_status_row(row) && !row.text(1).is_empty())
}
