//! Edits to table rows. Rows are written in many shapes, so each edit is tried out before it is offered.

use serde_json::Value;
use voiden_ls_format::{Block, Document, Fix, Row, Span, TextEdit, compose};
use voiden_ls_project::Section;
use voiden_ls_workspace::View;

fn rows_of(block: &Block) -> Vec<&Row> {
    block.node.iter().flat_map(|node| node.table_rows()).collect()
}

/// Whether the block's rows pass `test` after the edit, and it has no new problem.
fn leads_to(document: &Document, block: &Block, edit: &TextEdit, test: impl Fn(&[&Row]) -> bool) -> bool {
    let within = Span::new(edit.span.start - block.span.start, edit.span.end - block.span.start);
    let edited = Document::parse(TextEdit::replace(within, &edit.new_text).applied_to(document.slice(block.span)));
    edited.blocks().first().is_some_and(|it| it.problems.len() <= block.problems.len() && test(&rows_of(it)))
}

pub(super) fn toggle(document: &Document, offset: usize) -> Option<Fix> {
    let block = document.block_at(offset)?;
    let line = document.line_at(offset);
    let (index, row) = rows_of(block)
        .into_iter()
        .enumerate()
        .rfind(|(_, row)| row.span.start <= line.end && line.start <= row.span.end)?;
    let (text, start) = (document.slice(row.span), row.span.start);
    let indent = " ".repeat(start - document.line_at(start).start);

    let behind_attrs = format!("attrs:\n{indent}  disabled: true");
    let flips = [("disabled: true", "disabled: false"), ("enabled: true", "enabled: false")];
    let flips = flips.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    let additions = [("attrs: {", "attrs: { disabled: true,"), ("attrs:", &behind_attrs)];
    let replacements = flips.chain(additions).filter_map(|(old, new)| {
        text.find(old).map(|index| {
            TextEdit::replace(Span::new(index, index + old.len()).after(start), document.with_own_line_ends(new))
        })
    });
    let new_keys = ["attrs: { disabled: true }", "enabled: false"].map(|entry| match text.starts_with('{') {
        true => TextEdit::insert(start + 1, format!(" {entry},")),
        false => TextEdit::insert(start, document.with_own_line_ends(&format!("{entry}\n{indent}"))),
    });
    let is_toggled = |rows: &[&Row]| {
        let values = |row: &Row| row.cells.iter().map(|cell| cell.text.value.clone()).collect::<Vec<_>>();
        rows.get(index).is_some_and(|it| it.disabled != row.disabled && values(it) == values(row))
    };
    let edit = replacements.chain(new_keys).find(|edit| leads_to(document, block, edit, is_toggled))?;
    Some(Fix { title: format!("{} this row", if row.disabled { "Enable" } else { "Disable" }), edits: vec![edit] })
}

/// Adds `rows` to the section's table of this kind, or else as a new table ahead of any recorded response.
pub(super) fn appended(view: &View, section: &Section, kind: &str, rows: &[String]) -> Option<TextEdit> {
    let document = view.document();
    let blocks = view.own_blocks(section);
    let in_table =
        blocks.iter().rfind(|block| block.node.as_ref().is_some_and(|node| node.is(kind))).and_then(|table| {
            let earlier = rows_of(table);
            let last = earlier.last()?.span;
            let dash = document.slice(document.line_at(last.start)).find('-')?;
            let lines: String = rows.iter().map(|row| format!("\n{}{row}", " ".repeat(dash))).collect();
            let edit = TextEdit::insert(document.line_at(last.end).end, document.with_own_line_ends(&lines));
            leads_to(document, table, &edit, |all| all.len() == earlier.len() + rows.len()).then_some(edit)
        });
    in_table.or_else(|| {
        let last = blocks.iter().rfind(|block| block.role().is_none_or(|role| role.affects_request()))?;
        Some(document.addition(last.span.end, &compose::table(kind, Value::Null, rows)))
    })
}
