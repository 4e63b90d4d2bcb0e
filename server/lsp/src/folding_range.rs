use crate::connection::Connection;
use crate::outgoing::prewritten;
use tower_lsp_server::ls_types::{FoldingRange, FoldingRangeKind, Range};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::Fold;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot) -> Option<String> {
    let converter = connection.converter(&snapshot.document);
    let fold = |Range { start, end }, summary| FoldingRange {
        start_line: start.line,
        end_line: end.line,
        kind: Some(FoldingRangeKind::Region),
        collapsed_text: summary,
        ..FoldingRange::default()
    };
    let folds: Vec<FoldingRange> = match &converter.form {
        // Its blocks are a line or two, so only its sections fold.
        Some(form) => form.section_spans().map(|span| fold(converter.shown().range(span), None)).collect(),
        None => voiden_ls_ide::folds(snapshot)
            .into_iter()
            .map(|Fold { span, summary }| fold(converter.range(span), Some(summary)))
            .collect(),
    };
    prewritten(&folds)
}
