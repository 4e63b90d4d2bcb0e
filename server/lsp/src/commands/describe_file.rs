//! `voiden.describeFile` and `voiden.listFiles`: what a plugin needs for a status bar or a list of tests.

use super::{Answer, Call};
use crate::locator::Locator;
use crate::uri::file_path;
use serde_json::{Value, json};
use std::collections::HashSet;
use voiden_ls_ide as ide;
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::Selection;
use voiden_ls_runner::{BatchOptions, Choice, Suite};
use voiden_ls_store::void_files_in;

pub(super) fn execute(Call { connection, view, .. }: &Call<'_>) -> Value {
    let environments = view.context.profiles().selectable().into_iter().map(
        |choice| json!({ "name": choice.to_string(), "profile": choice.profile, "environment": choice.environment }),
    );
    let choices = view.choices();
    let sections = view.runnable().map(|(index, section)| {
        let choice = &choices[&index];
        let range = connection.converter(view.document()).range(section.extent);
        json!({ "title": section.title(), "request": ide::request_line(section), "range": range, "choice": choice, "tags": RunOptions::fixed(section).tags })
    });
    json!({
        "environment": view.environment().selection.as_ref().map(Selection::to_string),
        "environments": environments.collect::<Value>(),
        "sections": sections.collect::<Value>(),
    })
}

/// The files that `voiden-ls run` takes in a folder, in its order.
pub(super) fn list(Call { connection, arguments, .. }: &Call<'_>) -> Answer {
    let session = &connection.session;
    let folder = file_path(&arguments.uri)
        .and_then(|path| session.folder(&path))
        .ok_or("this command needs the `uri` of a folder")?;
    let choice = Choice {
        files: &void_files_in(&folder, false)?,
        arguments: &[],
        sections: &[],
        shard: None,
        with_needed: false,
    };
    let suite = Suite::choose(session, &choice, &BatchOptions::default())?;
    let (locator, mut seen) = (Locator::new(connection, Some(&arguments.uri)), HashSet::new());
    Ok(
        json!({ "files": Vec::from_iter(suite.paths().filter(|path| seen.insert(*path)).map(|path| locator.uri(path))) }),
    )
}
