#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod access;
mod arguments;
mod process;
mod serving;
mod validation;
mod verification;

use crate::support::publisher::*;
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

const FAST: [&str; 2] = ["--scheduler-interval-minutes", "0.001"];

fn publish(sandbox: &Sandbox, flags: &[&str]) -> Agent {
    Agent::start(sandbox.command(&[&["publish"], flags].concat()))
}

fn tools(agent: &mut Agent) -> Vec<Value> {
    agent.request("tools/list", &json!({}))["result"]["tools"].as_array().unwrap().clone()
}

#[track_caller]
fn until_served(agent: &mut Agent, names: &[&str]) -> Vec<Value> {
    eventually(&format!("the tools {names:?}"), || Some(tools(agent)).filter(|tools| each(tools, "name") == names))
}

/// A section whose tool has its name, and is verified by its own request.
fn proven(name: &str, url: &str, row: &str) -> String {
    section(name, "GET", url)
        + &tool(&format!("name: {name}, description: About {name}."), &[], &[&format!("sectionLabel: {name}, {row}")])
}

/// Answers with the status that is set, and always passes `/ok`.
fn switchable_api() -> (Api, impl Fn(u16)) {
    let status = Arc::new(AtomicU16::new(200));
    let current = Arc::clone(&status);
    let api =
        Api::start(move |it| Reply::status(if it.target == "/ok" { 200 } else { current.load(Ordering::SeqCst) }));
    (api, move |new| status.store(new, Ordering::SeqCst))
}
