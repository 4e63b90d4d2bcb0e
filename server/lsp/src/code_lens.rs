use crate::commands::{self, Arguments};
use crate::connection::Connection;
use crate::outgoing::prewritten;
use serde::Serialize;
use std::collections::HashMap;
use tower_lsp_server::ls_types::{Range, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::Lens;

/// LSP's `CodeLens`. The library's type would need a tree of JSON for the arguments of each.
#[derive(Serialize)]
struct CodeLens {
    range: Range,
    command: Command,
}

#[derive(Serialize)]
struct Command {
    title: String,
    command: &'static str,
    arguments: [Arguments; 1],
}

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot, uri: &Uri) -> Option<String> {
    let converter = connection.converter(&snapshot.document);
    let (mut lenses, mut lines) = (Vec::new(), HashMap::new());
    for Lens { span, title, action, choice, .. } in
        voiden_ls_ide::lenses(snapshot, &connection.activities.running_in(uri))
    {
        // Neovim orders the lenses of a line by their columns, and at random where those are equal.
        let (line, earlier) = lines.entry(span).or_insert_with(|| (converter.range(span), 0));
        let mut range = *line;
        range.start.character = range.end.character.min(*earlier);
        *earlier += 1;
        let title = commands::title_for(action, title, &converter);
        let arguments = [Arguments { choice, ..Arguments::new(uri) }];
        lenses.push(CodeLens { range, command: Command { title, command: commands::name_of(action), arguments } });
    }
    prewritten(&lenses)
}
