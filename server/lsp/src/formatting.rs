//! Formats a short form. A person's YAML is never written again, so the source has no formatting.

use crate::connection::Connection;
use tower_lsp_server::ls_types::TextEdit;
use voiden_ls_analysis::Snapshot;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot) -> Option<Vec<TextEdit>> {
    let converter = connection.converter(&snapshot.document);
    let form = converter.form.as_ref()?;
    let formatted = form.view().with_own_line_ends(&form.formatted());
    if formatted == form.view().text() {
        return Some(Vec::new());
    }
    Some(vec![converter.shown().edit(&form.view().edit_to(&formatted))])
}
