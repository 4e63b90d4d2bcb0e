//! The tools of `voiden-ls --mcp`.

mod authoring;
mod beside_a_person;
mod confinement;
mod guides;
mod http;
mod registration;
mod replies;
mod running;
mod secrets;
mod sending;
mod short_edits;
mod suites;
mod variables;

use crate::support::*;
use serde_json::{Value, json};

/// Has the agent create a file from its short form, and gives the reply.
#[track_caller]
fn create(agent: &mut Agent, file: &str, text: &str) -> Value {
    agent.ok("edit_document", &json!({ "filePath": file, "form": "short", "text": text }))
}

/// The short form of [`FILE`], with its version.
#[track_caller]
fn read_short(agent: &mut Agent) -> Value {
    agent.ok("read_document", &json!({ "filePath": FILE, "form": "short" }))
}

/// A project whose `{{API}}` is this one.
fn project_for(api: &Api) -> Sandbox {
    Sandbox::with(&[(".voiden/env-public.yaml", &format!("local:\n  variables:\n    API: {}\n", api.url(""))), PRIVATE])
}

/// Answers `/STATUS/...` with that status, and anything else with what it has received.
fn status_api() -> Api {
    Api::start(|request| {
        let status = request.target.split('/').nth(1).and_then(|it| it.parse().ok()).unwrap_or(200);
        Reply { status, ..Reply::echo(request) }
    })
}

fn results(reply: &Value) -> &[Value] {
    reply["results"].as_array().map_or(&[], Vec::as_slice)
}
