use crate::commands::Arguments;
use crate::connection::Connection;
use std::collections::HashMap;
use tower_lsp_server::ls_types::{CodeLens, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::Lens;

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot, uri: &Uri) -> Option<Vec<CodeLens>> {
    let lenses = voiden_ls_ide::lenses(snapshot, &connection.activities.running_in(uri));
    let mut on_line = HashMap::new();
    let convert = |Lens { span, title, action, choice, .. }| {
        let mut range = connection.converter(&snapshot.document).range(span);
        // Neovim orders the lenses of a line by their columns, and at random where those are equal.
        let earlier = *on_line.entry(span).and_modify(|count| *count += 1).or_insert(0);
        range.start.character = range.end.character.min(earlier);
        CodeLens {
            range,
            command: Some(Arguments { choice, ..Arguments::new(uri) }.command(title, action)),
            data: None,
        }
    };
    Some(lenses.into_iter().map(convert).collect())
}
