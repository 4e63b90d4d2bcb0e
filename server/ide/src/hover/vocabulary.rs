//! What a block type, auth type, operator or option means.

use super::Hover;
use crate::cursor::{Cursor, Place};
use voiden_ls_format::{Document, Kind, catalog, quoted_list};
use voiden_ls_model::auth::AUTH_TYPES;
use voiden_ls_model::operators::{is_in_app, operator};
use voiden_ls_model::options::option_type;

pub(super) fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let cursor = Cursor::at(document, offset)?;
    let word = cursor.text();
    let markdown = match (&cursor.place, cursor.block_kind()) {
        (Place::Value("type"), _) => catalog::block_type(word).map(|it| {
            let plugin: Vec<&str> = it.owner.iter().map(|owner| owner.id).collect();
            explained(it.name, it.help, &[("Columns", it.columns), ("Attributes", it.attrs), ("Plugin", &plugin)])
        }),
        (Place::Value("authType"), _) => {
            let auth_type = AUTH_TYPES.iter().find(|it| it.name.eq_ignore_ascii_case(word));
            auth_type.map(|it| explained(it.name, it.help, &[("Rows", it.rows)]))
        }
        (Place::Cell(1 | 2, _), Kind::Assertions) => {
            let note =
                if is_in_app(word) { "" } else { "\n\nThe Voiden app does not know this operator by this name." };
            operator(word).map(|it| explained(it.name, it.help, &[("Also written", it.aliases)]) + note)
        }
        (Place::Cell(0, _), Kind::Options) => option_type(word).map(|it| {
            let note = if it.is_in_app { "" } else { "\n\nThe Voiden app ignores this option." };
            explained(it.name, it.help, &[]) + note
        }),
        _ => None,
    };
    Some(Hover { span: cursor.scalar?.span, markdown: markdown? })
}

fn explained(name: &str, help: &str, lists: &[(&str, &[&str])]) -> String {
    let lists = lists.iter().filter(|(_, names)| !names.is_empty());
    lists
        .fold(format!("`{name}`: {help}"), |text, (title, names)| format!("{text}\n\n{title}: {}", quoted_list(*names)))
}
