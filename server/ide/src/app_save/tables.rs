//! Rows that the app shifts or drops, and inherited rows that a table hides.

use super::{Place, damage};
use voiden_ls_analysis::View;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::compose::{self, NewRow};
use voiden_ls_format::inherited::InheritedTable;
use voiden_ls_format::{Code, Kind, Problem, Row, TextEdit, quoted_list};
use voiden_ls_project::{Section, SectionBlock};

pub(super) fn check(place: &Place<'_>, problems: &mut Vec<Problem>) {
    if place.node.role() != Some(Role::Part) {
        return;
    }
    problems.extend(keyed_rows(place));
    for table in place.node.children.iter().filter(|child| child.is(Kind::Table)) {
        for cell in table.rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.is_map) {
            let message = "the Voiden app cannot read a map in a cell, and its save would empty this file";
            let edit = TextEdit::replace(cell.span, compose::quoted(place.document.slice(cell.span)));
            problems.push(damage(cell.span, message, "Put the cell in quotes", place.sound(vec![edit])));
        }
        // An error may be about cells that should be one.
        if !place.block.problems.iter().any(Problem::is_error) {
            problems.extend(unequal_rows(place, &table.rows));
        }
    }
}

fn unequal_rows(place: &Place<'_>, rows: &[Row]) -> Option<Problem> {
    let width = rows.iter().map(|row| row.cells.len()).max()?;
    let short = rows.iter().find(|row| row.cells.len() < width)?;
    let message = format!(
        "this row has {} of its table's {width} cells, so the Voiden app may shift them into other columns",
        short.cells.len()
    );
    let padding = place.document.row_padding(&rows.iter().collect::<Vec<_>>(), width);
    Some(damage(short.cells_span(), message, "Fill the short rows with empty cells", place.sound(padding)))
}

/// Rows under `attrs`, which only Voiden's runner reads.
fn keyed_rows(place: &Place<'_>) -> Option<Problem> {
    let Place { document, node, .. } = place;
    let (key, _) = node.attrs.entries().iter().find(|(key, _)| key.value == "rows" && !node.rows.is_empty())?;
    let new_row = |row: &Row| NewRow {
        flag: row.disabled.then_some("disabled"),
        ..NewRow::of(row.cells.iter().map(|cell| &cell.text.value))
    };
    let mut attrs = node.attrs.to_json();
    attrs.as_object_mut()?.remove("rows");
    let table = compose::table(node.kind, attrs, &node.rows.iter().map(new_row).collect::<Vec<_>>());
    let edit = TextEdit::replace(place.block.span, document.with_own_line_ends(&table));
    Some(damage(key.span, "the Voiden app drops rows under `attrs`", "Write them as a `table` child", Some(vec![edit])))
}

pub(super) fn hidden_rows(view: &View, section: &Section, inherited: &InheritedTable) -> Option<Problem> {
    section.request()?;
    let (sources, kind) = (&view.sources, inherited.kind());
    let is_that_table = |block: &SectionBlock| {
        let location = sources.locate(block.node.span);
        location.span == inherited.node.span && inherited.file[1..] == view.project().name_of(location.path)
    };
    if section.blocks_of(kind).any(is_that_table) {
        return None;
    }
    let own = section.blocks_of(kind).find(|block| sources.is_own(block.node.span))?;
    let rows: Vec<&Row> = section.blocks_of(kind).flat_map(|block| block.node.table_rows()).collect();
    let missing = inherited.rows_missing_from(&rows);
    if missing.is_empty() {
        return None;
    }
    let name_column = if kind == Kind::Assertions { 1 } else { 0 };
    let names = quoted_list(missing.iter().map(|row| row.text(name_column).value));
    let message = format!("this table hides the one in `{}`, and so its rows {names}", &inherited.file[1..]);
    let (title, help) = match inherited.uid {
        Some(_) => ("Link the inherited table", "link that table to keep them"),
        None => ("Copy the inherited rows", "copy them, or give that table a `uid` and link it"),
    };
    let document = view.document();
    let edit = document.addition(document.block_at(own.node.span.start)?.span.end, &inherited.keeping_block(&rows)?);
    let problem = Problem::warning(Code::HiddenInheritedRows, own.node.type_name.span, message);
    Some(
        problem
            .with_help(format!("{help}; to leave one out, repeat it here as a disabled row"))
            .with_fix(title, [edit]),
    )
}
