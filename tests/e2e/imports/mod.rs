//! What each importer writes, and what that then sends.

mod bruno;
mod guards;
mod har;
mod http;
mod insomnia;
mod openapi;
mod postman;
mod scripts;

use crate::support::*;
use serde_json::{Value, json};

/// Imports into `api`, which then has no error. Gives the summary.
#[track_caller]
fn import(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let imported = sandbox.cli(&[&["import"], arguments, &["--into", "api"]].concat());
    assert_eq!(imported.code, 0, "{imported:?}");
    let checked = sandbox.cli(&["check", "api"]);
    assert_eq!(checked.code, 0, "{checked:?}");
    imported.stdout
}

/// The items of the report on all that was imported.
#[track_caller]
fn run(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    sandbox.cli(&[&["run", "api", "--json"], flags].concat()).json()["requests"].as_array().expect("a list").clone()
}

#[track_caller]
fn assert_passes(sandbox: &Sandbox, flags: &[&str]) {
    let finished = sandbox.cli(&[&["run", "api"], flags].concat());
    assert_eq!(finished.code, 0, "{}{}", finished.stdout, finished.stderr);
}

/// Each test of a result, as `pass NAME` or `fail NAME`.
fn verdicts(result: &Value) -> Vec<String> {
    let entries = result["reportEntries"].as_array().into_iter().flatten().filter(|it| it["type"] == "assertion");
    entries
        .map(|it| {
            format!(
                "{} {}",
                if it["passed"] == true { "pass" } else { "fail" },
                it["message"].as_str().expect("a name")
            )
        })
        .collect()
}

/// The text of all that Git would take from `api`.
fn shared_text(sandbox: &Sandbox) -> String {
    let mut walk = ignore::WalkBuilder::new(sandbox.root.join("api"));
    let entries = walk.hidden(false).require_git(false).build().map(Result::unwrap);
    entries.filter(|it| it.path().is_file()).map(|it| std::fs::read_to_string(it.path()).expect("text")).collect()
}

/// A Postman collection in `c.json`, whose `{{base}}` is the server.
fn collection(api: &Api, mut members: Value) -> Sandbox {
    members["info"] = json!({ "name": "Shop" });
    let mut variables = members["variable"].as_array().cloned().unwrap_or_default();
    variables.push(json!({ "key": "base", "value": api.url("") }));
    members["variable"] = variables.into();
    Sandbox::with(&[("c.json", &members.to_string())])
}

fn events(before: &str, after: &str) -> Value {
    json!([{ "listen": "prerequest", "script": { "exec": [before] } }, { "listen": "test", "script": { "exec": [after] } }])
}

/// A request that is named after its path, with its two scripts.
fn item(path: &str, before: &str, after: &str) -> Value {
    let name = path.split('?').next().unwrap_or(path);
    json!({ "name": name, "request": format!("{{{{base}}}}/{path}"), "event": events(before, after) })
}

/// The project that a collection of these items gives.
#[track_caller]
fn imported(api: &Api, items: &[Value]) -> Sandbox {
    let sandbox = collection(api, json!({ "item": items }));
    import(&sandbox, &["postman", "c.json"]);
    sandbox
}
