//! Definition, references and rename.

use crate::connection::Connection;
use crate::locator::Locator;
use std::collections::HashMap;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide as ide;

pub(crate) fn definition(
    connection: &Connection,
    snapshot: &Snapshot,
    cursor: &TextDocumentPositionParams,
) -> Option<GotoDefinitionResponse> {
    let offset = connection.converter(&snapshot.document).offset(cursor.position);
    let targets = ide::definitions(snapshot, offset);
    Some(GotoDefinitionResponse::Array(locations(connection, cursor, &targets)))
}

pub(crate) fn references(
    connection: &Connection,
    snapshot: &Snapshot,
    params: &ReferenceParams,
) -> Option<Vec<Location>> {
    let offset = connection.converter(&snapshot.document).offset(params.text_document_position.position);
    let targets = ide::references(snapshot, offset, params.context.include_declaration);
    Some(locations(connection, &params.text_document_position, &targets))
}

pub(crate) fn prepare_rename(
    connection: &Connection,
    snapshot: &Snapshot,
    cursor: &TextDocumentPositionParams,
) -> Option<PrepareRenameResponse> {
    let offset = connection.converter(&snapshot.document).offset(cursor.position);
    Some(PrepareRenameResponse::Range(
        connection.converter(&snapshot.document).range(ide::renamable(snapshot, offset)?),
    ))
}

pub(crate) fn rename(connection: &Connection, snapshot: &Snapshot, params: &RenameParams) -> Result<WorkspaceEdit> {
    let offset = connection.converter(&snapshot.document).offset(params.text_document_position.position);
    let targets = ide::rename(snapshot, offset, &params.new_name).map_err(Error::invalid_params)?;
    let locator = Locator::new(connection, Some(&params.text_document_position.text_document.uri));
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for in_one_file in targets.chunk_by(|one, next| one.path == next.path) {
        let ide::Target { path, document, .. } = &in_one_file[0];
        let edits =
            in_one_file.iter().map(|it| voiden_ls_format::TextEdit::replace(it.span, &params.new_name)).collect();
        changes.entry(locator.uri_of(path, document)).or_default().extend(connection.converter(document).edits(edits));
    }
    Ok(WorkspaceEdit::new(changes))
}

fn locations(connection: &Connection, cursor: &TextDocumentPositionParams, targets: &[ide::Target]) -> Vec<Location> {
    let locator = Locator::new(connection, Some(&cursor.text_document.uri));
    targets.iter().map(|target| locator.location(target)).collect()
}
