//! `voiden.describeFile`: what a plugin needs for a status bar or a list of tests.

use super::Call;
use serde_json::{Value, json};
use voiden_ls_ide as ide;
use voiden_ls_project::Selection;

pub(super) fn execute(Call { connection, view, .. }: &Call<'_>) -> Value {
    let environments = view.context.profiles().selectable().into_iter().map(
        |choice| json!({ "name": choice.to_string(), "profile": choice.profile, "environment": choice.environment }),
    );
    let choices = view.choices();
    let sections = view.runnable().map(|(index, section)| {
        let choice = &choices[&index];
        let range = connection.converter(view.document()).range(section.extent);
        json!({ "title": section.title(), "request": ide::request_line(section), "range": range, "choice": choice })
    });
    json!({
        "environment": view.environment().selection.as_ref().map(Selection::to_string),
        "environments": environments.collect::<Value>(),
        "sections": sections.collect::<Value>(),
    })
}
