//! `voiden.describeFile`: what a plugin needs for a status bar or a list of tests.

use super::Call;
use serde_json::{Value, json};
use voiden_ls_ide as ide;
use voiden_ls_project::{Profiles, Selection};

pub(super) fn execute(Call { connection, view, .. }: &Call<'_>) -> Value {
    let environments = Profiles::load(view.project(), &connection.session).selectable().into_iter().map(
        |choice| json!({ "name": choice.to_string(), "profile": choice.profile, "environment": choice.environment }),
    );
    let sections = view.runnable().zip(ide::choices(view)).map(|((_, section), choice)| {
        let range = connection.converter(view).range(section.extent);
        json!({ "title": section.title(), "request": ide::request_line(section), "range": range, "choice": choice })
    });
    json!({
        "environment": view.environment.selection.as_ref().map(Selection::to_string),
        "environments": environments.collect::<Value>(),
        "sections": sections.collect::<Value>(),
    })
}
