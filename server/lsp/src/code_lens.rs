use crate::commands;
use crate::connection::Connection;
use tower_lsp_server::ls_types::{CodeLens, Uri};

pub(crate) fn answer(connection: &Connection, uri: &Uri) -> Option<Vec<CodeLens>> {
    let view = connection.view(uri)?;
    let lenses = voiden_ls_ide::lenses(&connection.session, &view, &connection.activities.running_in(uri));
    let convert = |lens: voiden_ls_ide::Lens| CodeLens {
        range: connection.converter(&view).range(lens.span),
        command: Some(commands::for_lens(uri, lens)),
        data: None,
    };
    Some(lenses.into_iter().map(convert).collect())
}
