//! What is sent, and what is made of the response.

#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod addresses;
mod assertions;
mod bodies;
mod captures;
mod certificates;
mod empty_rows;
mod environments;
mod escaping;
mod failures;
mod faker;
mod headers;
mod parts;
mod proxies;
mod queries;
mod redirects;
mod responses;
mod schemas;
mod scripts;
mod tls;
mod uploads;
mod variables;

use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::net::SocketAddr;

/// Sends one section, which has to pass, and gives what arrived.
#[track_caller]
fn sent_from(sandbox: &Sandbox, method: &str, path: &str, blocks: &str) -> Received {
    let api = Api::echo();
    assert_passed(&sandbox.run_one(&(request(method, &api.url(path)) + blocks)));
    let [received] = api.received().try_into().unwrap();
    received
}

#[track_caller]
fn sent(method: &str, path: &str, blocks: &str) -> Received {
    sent_from(&Sandbox::new(), method, path, blocks)
}

/// Runs one section, which has to fail before anything is sent, and gives the error.
#[track_caller]
fn refused_in(sandbox: &Sandbox, path: &str, blocks: &str) -> String {
    let api = Api::echo();
    let error = error_of(&sandbox.run_one(&(request("POST", &api.url(path)) + blocks)));
    assert_eq!(api.targets(), [""; 0], "{error}");
    error
}

#[track_caller]
fn refused(path: &str, blocks: &str) -> String {
    refused_in(&Sandbox::new(), path, blocks)
}

/// Like [`Sandbox::run_one`], with more in the process's environment.
#[track_caller]
fn run_with(sandbox: &Sandbox, variables: &[(&str, &str)], text: &str) -> Value {
    sandbox.write("test.void", text);
    Finished::of(sandbox.command(&["run", "test.void", "--json"]).envs(variables.iter().copied())).json()["requests"][0]
        .clone()
}

#[track_caller]
pub(crate) fn assert_passed(result: &Value) {
    assert_eq!(result["success"], true, "{result:#}");
}

#[track_caller]
pub(crate) fn error_of(result: &Value) -> String {
    assert_eq!(result["success"], false, "{result:#}");
    result["error"].as_str().unwrap_or_else(|| panic!("no error in {result:#}")).to_owned()
}

/// The report's entries of one type.
fn entries<'a>(result: &'a Value, kind: &str) -> Vec<&'a Value> {
    result["reportEntries"].as_array().into_iter().flatten().filter(|entry| entry["type"] == kind).collect()
}

/// Warnings and what scripts logged, a line each.
pub(crate) fn logs(result: &Value) -> String {
    entries(result, "log").iter().map(|entry| entry["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

pub(crate) fn options(pairs: &[[&str; 2]]) -> String {
    table("options-table", pairs)
}

/// A table whose rows each have one of the flags `disabled` and `omitIfUnresolved`, or none.
fn flagged(kind: &str, rows: &[(&str, [&str; 2])]) -> String {
    let row = |(flag, cells): &(&str, [&str; 2])| match *flag {
        "" => json!({ "row": cells }),
        flag => json!({ "attrs": { flag: true }, "row": cells }),
    };
    block(&format!(
        "type: {kind}\ncontent: [{}]",
        json!({ "type": "table", "rows": rows.iter().map(row).collect::<Value>() })
    ))
}

fn serving_json(text: &'static str) -> Api {
    Api::start(move |_| Reply::json(text))
}

/// An address that refuses connections, and that no other test can take while the socket lives.
pub(crate) fn closed_port() -> (tokio::net::TcpSocket, SocketAddr) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

pub(crate) fn https_url(host: &str, api: &Api) -> String {
    format!("https://{host}:{}/", api.address.port())
}
