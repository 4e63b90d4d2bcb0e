//! What a block type, auth type, operator or option means.

use super::Hover;
use crate::cursor::{Cursor, Place};
use voiden_ls_format::{Document, Kind, catalog, quoted_list};
use voiden_ls_model::assertions::operator;
use voiden_ls_model::auth::AUTH_TYPES;
use voiden_ls_model::plan::OPTIONS;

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
            operator(word).map(|it| explained(it.name, it.help, &[("Also written", it.aliases)]))
        }
        (Place::Cell(0, _), Kind::Options) => {
            OPTIONS.iter().find(|it| it.name.eq_ignore_ascii_case(word)).map(|it| explained(it.name, it.help, &[]))
        }
        _ => None,
    };
    Some(Hover { span: cursor.scalar?.span, markdown: markdown? })
}

fn explained(name: &str, help: &str, lists: &[(&str, &[&str])]) -> String {
    let lists = lists.iter().filter(|(_, names)| !names.is_empty());
    lists
        .fold(format!("`{name}`: {help}"), |text, (title, names)| format!("{text}\n\n{title}: {}", quoted_list(*names)))
}
