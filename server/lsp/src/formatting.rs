//! Formats JSON bodies, and a short form as a whole. A person's YAML is never written again.

use crate::connection::Connection;
use tower_lsp_server::ls_types::TextEdit;
use voiden_ls_analysis::Snapshot;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot) -> Option<Vec<TextEdit>> {
    let (document, converter) = (&snapshot.document, connection.converter(&snapshot.document));
    let of_bodies = voiden_ls_ide::format_bodies(document);
    let Some(form) = &converter.form else { return Some(converter.edits(of_bodies)) };
    let formatted = match document.merged(of_bodies) {
        Some(edit) => form.following(document.edited(&edit)).formatted(),
        None => form.formatted(),
    };
    let formatted = form.view().with_own_line_ends(&formatted);
    if formatted == form.view().text() {
        return Some(Vec::new());
    }
    Some(vec![converter.shown().edit(&form.view().edit_to(&formatted))])
}
