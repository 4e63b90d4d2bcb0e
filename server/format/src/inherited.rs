//! A table of a `.voiden-inherited.void`. A section's own table of that type hides it, unless the section links to it.

use crate::compose::{self, NewRow};
use crate::{Cell, Document, Kind, Node, Row};
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct InheritedTable {
    /// As a link names it.
    pub file: String,
    pub node: Arc<Node>,
    /// Absent if no link can name the table.
    pub uid: Option<String>,
}

impl InheritedTable {
    pub fn kind(&self) -> Kind {
        self.node.kind
    }

    /// The rows that `own` does not restate. A disabled row restates one too, and so leaves it out on purpose.
    pub fn rows_missing_from(&self, own: &[&Row]) -> Vec<&Row> {
        let is_same = |one, other| self.node.table().is_some_and(|table| table.is_same_row(one, other));
        self.node.enabled_rows().filter(|row| !own.iter().any(|other| is_same(row, other))).collect()
    }

    /// The block that keeps these rows beside `own`: a link, or else a copy of those that are missing.
    pub fn keeping_block(&self, own: &[&Row]) -> Option<String> {
        if let Some(uid) = &self.uid {
            let attrs = json!({ "uid": compose::new_uid(), "blockUid": uid, "originalFile": self.file });
            return Some(compose::fence(Kind::LinkedBlock, &attrs));
        }
        let rows: Vec<NewRow> = self.rows_missing_from(own).into_iter().map(copy_of).collect();
        (!rows.is_empty()).then(|| compose::table(self.kind(), Value::Null, &rows))
    }
}

/// The blocks that have to follow the new `fences`, so that their tables hide none of `inherited`.
pub fn keeping_blocks(fences: &str, inherited: &[InheritedTable]) -> Vec<String> {
    if inherited.is_empty() {
        return Vec::new();
    }
    let document = Document::parse(fences.to_owned());
    let mut blocks = Vec::new();
    for node in document.blocks().iter().filter_map(|block| block.node.as_deref()) {
        if let Some(table) = inherited.iter().find(|table| node.is(table.kind())) {
            blocks.extend(table.keeping_block(&node.table_rows().collect::<Vec<_>>()));
        }
    }
    blocks
}

fn copy_of(row: &Row) -> NewRow {
    let cell = |cell: &Cell| match cell.files.is_empty() {
        true => compose::sent_scalar(&cell.text.value),
        false => compose::file_cell(cell.files.iter().map(|path| path.value.as_str())),
    };
    NewRow { cells: row.cells.iter().map(cell).collect(), flag: row.omit_if_unresolved.then_some("omitIfUnresolved") }
}
