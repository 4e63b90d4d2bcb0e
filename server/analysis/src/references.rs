//! Which variables a text leads to.

use std::collections::HashSet;
use voiden_ls_format::template::{self, Source};
use voiden_ls_model::{Plan, scoped};
use voiden_ls_project::{Environment, dotenv, has_secret_name};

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
                Source::Exchange => pending.push(reference.name),
                Source::Environment(_) => {}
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

/// The `PATH` of each `{{process.PATH}}` that an earlier section has to capture for this one.
pub fn needed_paths(plan: &Plan, environment: &Environment) -> Vec<String> {
    let is_among = |path: &str, names: &[String]| names.iter().any(|name| is_named_by(path, name));
    let mut own: Vec<String> = plan.auth.iter().flat_map(|auth| auth.token_variables()).collect();
    let mut needed: Vec<&str> =
        plan.required_templates().flat_map(|text| captured_paths(&text.value, environment)).collect();
    needed.retain(|path| !is_among(path, &own));
    // Assertions are checked after the section's own captures.
    own.extend(plan.captures.iter().map(|row| row.key.value.clone()));
    let captures = plan.captures.iter().map(|row| &row.value).filter(|text| text.value.contains("[?"));
    for text in plan.assertions.iter().flat_map(|it| [&it.field, &it.expected]).chain(captures) {
        needed.extend(captured_paths(&text.value, environment).into_iter().filter(|path| !is_among(path, &own)));
    }
    // A script may set any variable that it mentions.
    if let Some(script) = plan.pre_script.as_ref().map(|block| block.source()).filter(|it| it.contains("variables.set"))
    {
        needed.retain(|path| !script.contains(template::captured_name(path)));
    }
    needed.into_iter().map(str::to_owned).collect()
}

/// The captured paths that say what a request is about: those in its address and its body, and not its credentials.
pub fn subject_paths(plan: &Plan, environment: &Environment) -> Vec<String> {
    let rows = plan.path.iter().chain(&plan.query).chain(plan.body.rows());
    let values = rows.filter(|row| !has_secret_name(&row.key.value)).map(|row| &row.value);
    let texts = [&plan.url].into_iter().chain(values).chain(plan.body.text()).chain(plan.protocol.templates());
    texts.flat_map(|text| captured_paths(&text.value, environment)).map(str::to_owned).collect()
}

/// Whether `{{process.PATH}}` reads the captured variable `name`. Letter case does not matter, and a name may hold dots.
pub fn is_named_by(path: &str, name: &str) -> bool {
    let name = scoped::split(name).map_or(name, |(_, name)| name);
    path.eq_ignore_ascii_case(name) || template::captured_name(path).eq_ignore_ascii_case(name)
}
