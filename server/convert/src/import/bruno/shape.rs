//! The blocks of a `.bru` file, in the shape that Bruno's YAML files have.

use super::bru::Block;
use crate::import::source::Loose;
use serde_json::{Value, json};

const METHODS: [&str; 10] = ["get", "post", "put", "patch", "delete", "head", "options", "connect", "trace", "http"];

/// It has the members of a request, of a folder and of an environment, whichever the file is.
pub(super) fn of_blocks(blocks: &[Block<'_>]) -> Value {
    let block = |name: &str| blocks.iter().find(|block| block.name == name);
    let entries = |name: &str| block(name).map(Block::entries).unwrap_or_default();
    let members = |name: &str| block(name).map_or_else(|| json!({}), Block::members);
    let text = |name: &str| block(name).map(Block::text).unwrap_or_default();
    let marked = |name: &str, key: &'static str, value: Value| {
        entries(name).into_iter().map(move |mut entry| {
            entry[key] = value.clone();
            entry
        })
    };
    let call = blocks.iter().find(|block| METHODS.contains(&block.name) || block.name == "ws" || block.name == "grpc");
    let head = call.map_or_else(|| json!({ "auth": members("auth")["mode"] }), Block::members);

    let mode = head["auth"].text();
    let mut auth = members(&format!("auth:{mode}"));
    auth["type"] = mode.into();
    let script = |kind: &str, name: &str| json!({ "type": kind, "code": text(name) });
    let action = |entry: Value| json!({ "selector": { "expression": entry["value"] }, "variable": { "name": entry["name"] }, "disabled": entry["disabled"] });
    let assertion =
        |entry: Value| json!({ "expression": entry["name"], "value": entry["value"], "disabled": entry["disabled"] });
    let runtime = json!({
        "headers": entries("headers"),
        "auth": auth,
        "variables": entries("vars:pre-request"),
        "scripts": [script("before-request", "script:pre-request"), script("after-response", "script:post-response"), script("tests", "tests")],
        "actions": Vec::from_iter(entries("vars:post-response").into_iter().map(action)),
        "assertions": Vec::from_iter(entries("assert").into_iter().map(assertion)),
    });
    let variables: Vec<Value> =
        entries("vars").into_iter().chain(marked("vars:secret", "secret", true.into())).collect();
    let mut shape = json!({ "info": members("meta"), "docs": text("docs"), "settings": members("settings"), "variables": variables });
    let Some(call) = call else {
        shape["request"] = runtime;
        return shape;
    };

    let body = match head["body"].text().as_str() {
        "formUrlEncoded" => json!({ "type": "form-urlencoded", "data": entries("body:form-urlencoded") }),
        "multipartForm" => json!({ "type": "multipart-form", "data": entries("body:multipart-form") }),
        "file" => json!({ "type": "file", "data": entries("body:file") }),
        "graphql" => json!({ "query": text("body:graphql"), "variables": text("body:graphql:vars") }),
        "json" if block("body:json").is_none() => json!({ "type": "json", "data": text("body") }),
        kind => json!({ "type": kind, "data": text(&format!("body:{kind}")) }),
    };
    let params =
        entries("params:query").into_iter().chain(entries("query")).chain(marked("params:path", "type", "path".into()));
    let messages = blocks
        .iter()
        .filter(|it| it.name == "body:ws")
        .map(Block::members)
        .map(|it| json!({ "type": it["type"], "data": it["content"] }));
    let kind = match call.name {
        "ws" => "websocket",
        "grpc" => "grpc",
        _ => "http",
    };
    shape[kind] = json!({
        "method": head["method"].as_str().unwrap_or(call.name),
        "url": head["url"],
        "params": Vec::from_iter(params),
        "headers": runtime["headers"],
        "auth": runtime["auth"],
        "body": body,
        "message": Vec::from_iter(messages),
    });
    shape["runtime"] = runtime;
    shape
}
