use crate::connection::Connection;
use crate::outgoing::prewritten;
use tower_lsp_server::ls_types::{InlayHint, InlayHintParams};
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::Span;
use voiden_ls_ide::{self as ide, Hint};

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot, params: &InlayHintParams) -> Option<String> {
    let converter = connection.converter(&snapshot.document);
    let range = match converter.form {
        // A short form has the blocks of a section in another order, so its sections count whole.
        Some(_) => {
            let [first, last] =
                [params.range.start, params.range.end].map(|it| snapshot.document.chunk_at(converter.offset(it)).span);
            Span::new(first.start.min(last.start), first.end.max(last.end))
        }
        None => converter.span(params.range),
    };
    let mut hints = ide::value_hints(snapshot, range);
    hints.retain(|hint| {
        converter.form.is_none() || converter.exact_range(Span::new(hint.offset - "}}".len(), hint.offset)).is_some()
    });
    hints.extend(ide::empty_row_hints(snapshot, range));
    if !connection.editor.shows_lenses {
        hints.extend(ide::outcome_hints(snapshot, range));
    }
    let convert = |Hint { offset, label }| InlayHint {
        position: converter.position(offset),
        label: label.into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    prewritten(&Vec::from_iter(hints.into_iter().map(convert)))
}
