//! `textDocument/documentSymbol` and `workspace/symbol`.

use crate::connection::Connection;
use crate::locator::Locator;
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::Span;
use voiden_ls_ide::{FoundSection, OutlineEntry, Target};

#[expect(deprecated, reason = "the field has to be named, though it is never sent")]
pub(crate) fn in_document(connection: &Connection, snapshot: &Snapshot) -> Option<DocumentSymbolResponse> {
    let symbol = |name: String, kind, extent: Span, head: Span, children: Option<DocumentSymbol>| DocumentSymbol {
        name,
        kind,
        range: connection.converter(&snapshot.document).range(extent),
        selection_range: connection.converter(&snapshot.document).range(head),
        children: children.map(|child| vec![child]),
        detail: None,
        tags: None,
        deprecated: None,
    };
    let convert = |OutlineEntry { label, extent, head, request }| {
        let request = request
            .map(|(name, block)| symbol(name, SymbolKind::METHOD, block, snapshot.document.line_at(block.start), None));
        match label {
            Some(label) => Some(symbol(label, SymbolKind::NAMESPACE, extent, head, request)),
            None => request,
        }
    };
    Some(DocumentSymbolResponse::Nested(voiden_ls_ide::outline(snapshot).into_iter().filter_map(convert).collect()))
}

#[expect(deprecated, reason = "the field has to be named, though it is never sent")]
pub(crate) fn in_workspace(connection: &Connection, query: &str) -> WorkspaceSymbolResponse {
    let locator = Locator::new(connection, None);
    let convert = |FoundSection { path, document, name, head }| SymbolInformation {
        name,
        kind: SymbolKind::METHOD,
        location: locator.location(&Target { path, document, span: head }),
        container_name: None,
        tags: None,
        deprecated: None,
    };
    WorkspaceSymbolResponse::Flat(
        voiden_ls_ide::find_sections(&connection.session.as_host(), &connection.session.roots(), query)
            .into_iter()
            .map(convert)
            .collect(),
    )
}
