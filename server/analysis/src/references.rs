//! Which variables a text leads to.

use std::collections::HashSet;
use voiden_ls_format::template::{self, Source};
use voiden_ls_project::{Environment, dotenv};

/// The `PATH` of each `{{process.PATH}}` that `text` holds, or comes to hold when it is filled in.
pub fn captured_paths<'a>(text: &'a str, environment: &'a Environment) -> Vec<&'a str> {
    let (mut paths, mut pending, mut seen) = (Vec::new(), vec![text], HashSet::new());
    while let Some(text) = pending.pop() {
        for reference in template::references(text) {
            match reference.source() {
                Source::Captured(path) => paths.push(path),
                Source::Faker(call) => pending.push(call),
                Source::Environment(name) if seen.insert(name) => {
                    let variable = environment.variables.get(dotenv::split_default(name).0);
                    pending.extend(variable.map(|variable| variable.value.as_str()));
                }
                Source::Environment(_) | Source::Exchange => {}
            }
        }
    }
    paths
}

/// The variable that a reference starts at. A captured one is in lower case, since it is found in any.
pub fn variable_of(reference: &str) -> String {
    match reference.strip_prefix("process.") {
        Some(path) => format!("process.{}", template::captured_name(path).to_lowercase()),
        None => reference.to_owned(),
    }
}
