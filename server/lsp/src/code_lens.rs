use crate::commands::{self, Arguments};
use crate::connection::Connection;
use crate::outgoing::prewritten;
use serde::Serialize;
use std::collections::HashMap;
use tower_lsp_server::ls_types::{Range, Uri};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::{self as ide, Action, Lens};

/// LSP's `CodeLens`. The library's type would need a tree of JSON for the arguments of each.
#[derive(Serialize)]
struct CodeLens {
    range: Range,
    command: Command,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Outcome>,
}

/// A section's last run, for a plugin that shows it elsewhere too.
#[derive(Serialize)]
struct Outcome {
    mark: &'static str,
    summary: String,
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
    for Lens { span, title, action, choice, is_about_its_line, outcome, .. } in
        ide::lenses(snapshot, &connection.activities.running_in(uri))
    {
        // Neovim orders the lenses of a line by their columns, and at random where those are equal.
        let (line, earlier) = lines.entry(span).or_insert_with(|| (converter.range(span), 0));
        let mut range = *line;
        range.start.character = range.end.character.min(*earlier);
        *earlier += 1;
        let title = commands::title_for(action, title, &converter);
        let arguments =
            [Arguments { choice, line: is_about_its_line.then_some(range.start.line), ..Arguments::new(uri) }];
        let data = outcome.map(|(mark, summary)| Outcome { mark, summary });
        if !is_about_its_line || converter.form.is_none() {
            lenses.push(CodeLens {
                range,
                command: Command { title, command: commands::name_of(action), arguments },
                data,
            });
        }
    }
    for line in converter.form.iter().flat_map(|form| ide::commands_in_short_form(form)) {
        let range = converter.shown().range(line);
        let arguments = [Arguments { line: Some(range.start.line), ..Arguments::new(uri) }];
        let command =
            Command { title: ide::RUN_PASTED.to_owned(), command: commands::name_of(Action::RunSection), arguments };
        lenses.push(CodeLens { range, command, data: None });
    }
    prewritten(&lenses)
}
