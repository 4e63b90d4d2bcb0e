use crate::connection::Connection;
use crate::outgoing::prewritten;
use tower_lsp_server::ls_types::{FoldingRange, FoldingRangeKind, Range};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::Fold;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot) -> Option<String> {
    let convert = |Fold { span, summary }| {
        let Range { start, end } = connection.converter(&snapshot.document).range(span);
        FoldingRange {
            start_line: start.line,
            end_line: end.line,
            kind: Some(FoldingRangeKind::Region),
            collapsed_text: Some(summary),
            ..FoldingRange::default()
        }
    };
    prewritten(&Vec::from_iter(voiden_ls_ide::folds(snapshot).into_iter().map(convert)))
}
