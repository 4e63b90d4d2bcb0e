use crate::connection::Connection;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};
use voiden_ls_analysis::Snapshot;

pub(crate) fn answer(
    connection: &Connection,
    snapshot: &Snapshot,
    cursor: &TextDocumentPositionParams,
) -> Option<Hover> {
    let offset = connection.converter(&snapshot.document).offset(cursor.position);
    let hover = voiden_ls_ide::hover(snapshot, offset, &|view, index| connection.runner.preview(view, index))?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown }),
        range: Some(connection.converter(&snapshot.document).range(hover.span)),
    })
}
