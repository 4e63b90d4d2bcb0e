//! Writes a [`Plan`] as blocks. Reading those gives the same request, and they survive a save in the Voiden app.
//!
//! Only the request is written. The plan's problems and the rows that it has left out are not.

mod bodies;
mod requests;
mod tables;

pub use requests::request_block;

use crate::plan::{Plan, ScriptBlock};
use serde_json::json;
use voiden_ls_format::Kind;
use voiden_ls_format::catalog::Table;
use voiden_ls_format::compose::{self, NewRow, new_uid};
use voiden_ls_format::inherited::{InheritedTable, keeping_blocks};

/// A request with its label, which is yet to become a section of a file.
#[derive(Clone, Debug)]
pub struct NewSection {
    pub label: String,
    pub plan: Plan,
}

impl NewSection {
    /// Its blocks with new uids, and without a final line end. They keep the rows of the `inherited` tables.
    pub fn text(&self, inherited: &[InheritedTable]) -> String {
        let mut blocks = vec![compose::separator(&self.label), request_block(&self.plan, &new_uid())];
        blocks.extend(other_blocks(&self.plan, inherited));
        blocks.join("\n\n")
    }
}

/// All of a plan's blocks but that of its request. They keep the rows of the `inherited` tables.
pub fn other_blocks(plan: &Plan, inherited: &[InheritedTable]) -> Vec<String> {
    let (checks, inputs): (Vec<Table>, Vec<Table>) =
        Table::all().partition(|table| matches!(table, Table::Assertions | Table::Captures));
    let table = |table| tables::block(plan, table, inherited);

    let mut blocks: Vec<String> = inputs.into_iter().filter_map(table).collect();
    blocks.extend(bodies::blocks(plan));
    blocks.extend(plan.scripts_before().iter().map(|script| script_block(Kind::PreScript, script)));
    blocks.extend(checks.into_iter().filter_map(table));
    blocks.extend(plan.scripts_after().iter().map(|script| script_block(Kind::PostScript, script)));
    blocks.extend(keeping_blocks(&blocks.join("\n\n"), inherited));
    blocks
}

/// The block that links a section to a description, by its path or its URL.
pub fn description_link(path: &str) -> String {
    let (name, is_external) = (path.rsplit(['/', '\\']).next(), path.contains("://"));
    let attrs = json!({ "uid": new_uid(), "filePath": path, "filename": name, "isExternal": is_external });
    compose::fence(Kind::OpenApiLink, &attrs)
}

fn script_block(kind: Kind, ScriptBlock { script, .. }: &ScriptBlock) -> String {
    compose::fence(kind, &json!({ "uid": new_uid(), "language": script.language.name(), "body": script.source }))
}

/// The text of several sections, without a final line end.
pub fn text_of(sections: &[NewSection], inherited: &[InheritedTable]) -> String {
    sections.iter().map(|section| section.text(inherited)).collect::<Vec<_>>().join("\n\n")
}

/// Numbers each label that is `taken`, or that an earlier section has.
pub fn number_labels(sections: &mut [NewSection], mut taken: Vec<String>) {
    for section in sections {
        let (plain, mut number) = (section.label.clone(), 1);
        while taken.contains(&section.label) {
            number += 1;
            section.label = format!("{plain} ({number})");
        }
        taken.push(section.label.clone());
    }
}

/// A row for a field, an operator and an expected value, with no description.
pub fn assertion_row(cells: &[String; 3]) -> NewRow {
    NewRow::of([String::new()].iter().chain(cells))
}
