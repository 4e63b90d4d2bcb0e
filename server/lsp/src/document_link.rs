use crate::connection::Connection;
use crate::locator::Locator;
use tower_lsp_server::ls_types::{DocumentLink, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::FileLink;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot, uri: &Uri) -> Option<Vec<DocumentLink>> {
    let locator = Locator::new(connection, Some(uri));
    let convert = |FileLink { span, target }| DocumentLink {
        range: connection.converter(&snapshot.document).range(span),
        target: Some(locator.uri(&target)),
        tooltip: None,
        data: None,
    };
    Some(voiden_ls_ide::file_links(snapshot).into_iter().map(convert).collect())
}
