//! Whole table rows.

use super::{Choice, Completion, CompletionKind, Piece, Site, Snippet, cells};
use voiden_ls_format::{Kind, Row, Span, TextEdit, catalog, compose};
use voiden_ls_model::write;

/// A cell of a row that is offered.
enum Cell {
    Fixed(String),
    /// A place to type YAML.
    Open(String),
    /// A place to type between quotes.
    Quoted(String),
}

/// A label, its detail, and the cells.
type RowChoice = (String, String, Vec<Cell>);

pub(super) fn complete(site: &Site<'_>, typed: Span) -> Vec<Completion> {
    let Some(table) = site.cursor.block_kind().block_type().filter(|it| !it.columns.is_empty()) else {
        return Vec::new();
    };
    // What has been typed is no YAML yet, so the other rows are read with blanks in its place.
    let document = site.cursor.document;
    let blanked = document.edited(&TextEdit::replace(typed, " ".repeat(typed.range().len())));
    let node = blanked.block_at(typed.start).and_then(|block| block.node.as_deref());
    let rows: Vec<&Row> = node.iter().flat_map(|node| node.table_rows()).collect();
    let width = rows.iter().map(|row| row.cells.len()).fold(table.columns.len(), usize::max);
    let padding = blanked.row_padding(&rows, width);

    let text = document.slice(typed);
    let lead = &text[..text.len() - text.trim_start_matches(['-', ' ']).len()];
    let complete = |(label, detail, cells): RowChoice| Completion {
        label,
        kind: CompletionKind::Snippet,
        detail,
        span: typed,
        insertion: snippet(cells, width),
        lead: lead.to_owned(),
        other_edits: padding.clone(),
    };
    offers(site, table).into_iter().map(complete).collect()
}

fn offers(site: &Site<'_>, table: &catalog::BlockType) -> Vec<RowChoice> {
    let blank = table.columns.iter().map(|column| Cell::Quoted((*column).to_owned())).collect();
    let mut offers = vec![("row".to_owned(), table.columns.join(", "), blank)];
    match table.kind {
        Kind::Assertions => {
            for fact in site.facts() {
                let cells = write::assertion_row(&fact.assertion()).cells.into_iter().map(Cell::Fixed).collect();
                offers.push((fact.field.clone(), fact.glimpse(), cells));
            }
        }
        Kind::Captures => {
            for fact in site.facts() {
                let (name, expression) = (compose::scalar(&fact.name()), compose::quoted(&fact.expression()));
                offers.push((fact.field.clone(), fact.glimpse(), vec![Cell::Open(name), Cell::Fixed(expression)]));
            }
        }
        _ => {
            for Choice { value: name, detail, .. } in cells::choices(site, 0, &[]) {
                let usual = cells::choices(site, 1, &[&name]).into_iter().next().map(|choice| choice.value);
                let cells = vec![Cell::Fixed(compose::scalar(&name)), Cell::Quoted(usual.unwrap_or_default())];
                offers.push((name, detail, cells));
            }
        }
    }
    offers
}

fn snippet(mut cells: Vec<Cell>, width: usize) -> Snippet {
    cells.resize_with(width, || Cell::Fixed("null".to_owned()));
    let fixed = |text: &str| Piece::Fixed(text.to_owned());
    let mut pieces = Vec::new();
    for cell in cells {
        pieces.push(fixed(if pieces.is_empty() { "- row: [" } else { ", " }));
        match cell {
            Cell::Fixed(text) => pieces.push(Piece::Fixed(text)),
            Cell::Open(text) => pieces.push(Piece::Placeholder(text)),
            Cell::Quoted(text) => pieces.extend([fixed("\""), Piece::Placeholder(text), fixed("\"")]),
        }
    }
    pieces.push(fixed("]"));
    Snippet(pieces)
}
