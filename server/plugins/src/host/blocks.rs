//! A section's blocks in the shape that Voiden's runner hands to plugins since 2.3.

use serde_json::{Value, json};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Cell, Kind, Node, Row};
use voiden_ls_project::Section;

pub(super) fn of(section: &Section) -> Value {
    section.nodes().filter(|node| node.role() != Some(Role::Record)).map(block).collect()
}

fn block(node: &Node) -> Value {
    let mut value = json!({ "type": node.type_name.value });
    if node.attrs.is_map() {
        value["attrs"] = node.attrs.to_json();
    }
    if let Some(text) = &node.text {
        value[if node.is(Kind::Text) { "text" } else { "content" }] = text.value.as_str().into();
    } else if node.is(Kind::Table) {
        value["content"] = node.rows.iter().map(expanded_row).collect();
        // Runners written for 2.2 and earlier read these.
        value["rows"] = node.rows.iter().map(compact_row).collect();
    } else if !node.children.is_empty() {
        value["content"] = node.children.iter().map(block).collect();
    }
    value
}

fn flags(row: &Row) -> Value {
    json!({ "disabled": row.disabled })
}

fn compact_row(row: &Row) -> Value {
    json!({ "attrs": flags(row), "row": row.cells.iter().map(|cell| cell.text.value.as_str()).collect::<Value>() })
}

fn expanded_row(row: &Row) -> Value {
    json!({ "type": "tableRow", "attrs": flags(row), "content": row.cells.iter().map(cell).collect::<Value>() })
}

fn cell(cell: &Cell) -> Value {
    let text = (!cell.text.is_empty()).then(|| json!({ "type": "text", "text": cell.text.value }));
    let files = cell.files.iter().map(|path| json!({ "type": "fileLink", "attrs": { "filePath": path.value } }));
    json!({
        "type": "tableCell",
        "attrs": { "colspan": 1, "rowspan": 1, "colwidth": null },
        "content": [{ "type": "paragraph", "content": text.into_iter().chain(files).collect::<Value>() }],
    })
}
