//! Runs of many sections: their options, what is chosen, what is skipped, and how that is reported.

mod choosing;
mod cleanup;
mod data;
mod polling;
mod reporting;
mod skipping;

use crate::requests::{error_of, options};
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

/// Fails each path that starts with `/fail`, never answers one that starts with `/hang`, and gives any other an id.
fn shop() -> Api {
    Api::start(|request| match &request.target {
        path if path.starts_with("/hang") => loop {
            std::thread::park();
        },
        path if path.starts_with("/fail") => Reply { status: 401, ..Reply::json(r#"{"message": "no entry"}"#) },
        path => Reply::json(json!({ "id": format!("id{}", path.replace('/', "-")) })),
    })
}

/// A section that is labelled by its path.
fn step(api: &Api, path: &str) -> String {
    section(path.split(['/', '{']).nth(1).unwrap_or_default(), "POST", &api.url(path))
}

fn capturing(name: &str) -> String {
    captures(&[[name, "{{$res.body.id}}"]])
}

fn always() -> String {
    options(&[["always", "true"]])
}

/// The exit code, and the paths that the command has sent.
fn sent_by(api: &Api, sandbox: &Sandbox, arguments: &[&str]) -> (i32, String) {
    let earlier = api.targets().len();
    (sandbox.cli(&[&["run"], arguments].concat()).code, api.targets()[earlier..].join(" "))
}

#[track_caller]
fn assert_sends(api: &Api, sandbox: &Sandbox, arguments: &[&str], code: i32, paths: &str) {
    assert_eq!(sent_by(api, sandbox, arguments), (code, paths.to_owned()), "{arguments:?}");
}
