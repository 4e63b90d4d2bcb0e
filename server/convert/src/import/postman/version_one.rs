//! The first format of collections, which has flat lists of requests and folders, as the second has it.

use crate::import::source::Loose;
use serde_json::{Value, json};

/// Folders name each other by id, and so could do so in a circle.
const MAX_DEPTH: usize = 30;

pub(super) fn upgraded(export: &Value) -> Value {
    let mut taken = Vec::new();
    let mut items = items_of(export, export, 0, &mut taken);
    // Older exports have no `folders_order`, and some leave requests out of each `order`.
    for folder in export["folders"].items() {
        items.extend(folder_item(folder, export, 0, &mut taken));
    }
    items.extend(export["requests"].items().iter().filter(|it| !taken.contains(&&it["id"])).map(request_item));
    json!({
        "info": { "name": export["name"], "description": export["description"] },
        "item": items,
        "event": export["events"],
        "auth": export["auth"],
        "variable": export["variables"],
    })
}

/// `taken` has the ids that have a place already.
fn items_of<'a>(holder: &'a Value, export: &'a Value, depth: usize, taken: &mut Vec<&'a Value>) -> Vec<Value> {
    let listed = |order: &str, all: &str| -> Vec<&'a Value> {
        holder[order].items().iter().filter_map(|id| export[all].items().iter().find(|it| it["id"] == *id)).collect()
    };
    let mut items = Vec::new();
    for folder in listed("folders_order", "folders") {
        items.extend(folder_item(folder, export, depth, taken));
    }
    for request in listed("order", "requests") {
        taken.push(&request["id"]);
        items.push(request_item(request));
    }
    items
}

fn folder_item<'a>(folder: &'a Value, export: &'a Value, depth: usize, taken: &mut Vec<&'a Value>) -> Option<Value> {
    if depth > MAX_DEPTH || taken.contains(&&folder["id"]) {
        return None;
    }
    taken.push(&folder["id"]);
    let items = items_of(folder, export, depth + 1, taken);
    Some(
        json!({ "name": folder["name"], "description": folder["description"], "item": items, "event": folder["events"], "auth": folder["auth"] }),
    )
}

fn request_item(request: &Value) -> Value {
    let event = |listen, member: &str| json!({ "listen": listen, "script": request[member] });
    let events = match &request["events"] {
        Value::Array(events) => events.clone(),
        _ => vec![event("prerequest", "preRequestScript"), event("test", "tests")],
    };
    let with_source = |field: &Value| json!({ "key": field["key"], "value": field["value"], "src": field["value"], "type": field["type"], "disabled": field.is_off() });
    let body = match request["dataMode"].as_str() {
        Some("raw") => json!({ "mode": "raw", "raw": request.first_of(&["/rawModeData", "/data"]) }),
        Some("urlencoded") => json!({ "mode": "urlencoded", "urlencoded": request["data"] }),
        Some("params") => {
            json!({ "mode": "formdata", "formdata": Vec::from_iter(request["data"].items().iter().map(with_source)) })
        }
        Some("binary") => json!({ "mode": "file", "file": request["rawModeData"] }),
        Some("graphql") => json!({ "mode": "graphql", "graphql": request["graphqlModeData"] }),
        other => json!({ "mode": other }),
    };
    let helper = request["currentHelper"].text().to_lowercase();
    let kind = if helper == "normal" { "" } else { helper.trim_end_matches("auth").trim_end_matches("sigv4") };
    let kind = if kind == "aws" { "awsv4" } else { kind };
    let auth = if request["auth"].is_object() {
        request["auth"].clone()
    } else {
        json!({ "type": kind, kind: request["helperAttributes"] })
    };
    let in_path = request["pathVariables"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| json!({ "key": key, "value": value }));
    let variables: Vec<Value> = request["pathVariableData"].items().iter().cloned().chain(in_path).collect();
    json!({
        "id": request["id"],
        "name": request["name"],
        "description": request["description"],
        "event": events,
        "response": request["responses"],
        "protocolProfileBehavior": request["protocolProfileBehavior"],
        "request": {
            "method": request["method"],
            "url": { "raw": request["url"], "variable": variables },
            "header": request.first_of(&["/headerData", "/headers"]),
            "body": body,
            "auth": auth,
        },
    })
}
