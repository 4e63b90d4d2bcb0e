use crate::connection::Connection;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};

pub(crate) fn answer(connection: &Connection, cursor: &TextDocumentPositionParams) -> Option<Hover> {
    let (view, offset) = connection.view_at(cursor)?;
    let hover = voiden_ls_ide::hover(&connection.session, &view, offset)?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown }),
        range: Some(connection.converter(&view).range(hover.span)),
    })
}
