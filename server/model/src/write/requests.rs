//! The request block of each protocol.

use crate::plan::protocol::{Grpc, Mcp};
use crate::plan::{Plan, Protocol};
use serde_json::{Map, Value, json};
use voiden_ls_format::compose::{self, new_uid, quoted, scalar, sent_text};

pub(super) fn block(plan: &Plan) -> String {
    let url = |kind| text_child(kind, &quoted(&plan.url.value));
    let socket_method = |is_secure| text_child("smethod", &plan.protocol.name(is_secure).to_uppercase());
    // The app opens a file as raw text if a block lacks a child that it expects, so even an empty one is written.
    let (kind, children) = match &plan.protocol {
        Protocol::Http => ("request", text_child("method", &scalar(&plan.method.value)) + &url("url")),
        Protocol::GraphQl(call) => {
            let body = json!({ "body": sent_text(&call.query.value) });
            ("gqlquery", url("gqlurl") + &compose::child("gqlbody", &body))
        }
        Protocol::WebSocket(socket) => ("socket-request", socket_method(socket.is_secure) + &url("surl")),
        Protocol::Grpc(call) => ("socket-request", socket_method(call.is_secure) + &url("surl") + &proto(call)),
        Protocol::Mcp(call) => ("mcp-connection", url("mcpurl") + &mcp_operation(call, plan)),
    };
    compose::fence_with(kind, &json!({ "uid": new_uid() }), &format!("content:\n{children}"))
}

/// A child whose `content` is this YAML scalar.
fn text_child(kind: &str, content: &str) -> String {
    format!("  - type: {kind}\n    content: {content}\n")
}

fn proto(call: &Grpc) -> String {
    let mut attrs = Map::new();
    let (service, method) = call.service_and_method.clone().unzip();
    let named = [
        ("filePath", &call.file),
        ("packageName", &call.package),
        ("selectedService", &service),
        ("selectedMethod", &method),
    ];
    for (name, text) in named {
        if let Some(text) = text {
            attrs.insert(name.to_owned(), text.value.as_str().into());
        }
    }
    if attrs.is_empty() { String::new() } else { compose::child("proto", &Value::Object(attrs)) }
}

fn mcp_operation(call: &Mcp, plan: &Plan) -> String {
    let mut attrs = json!({ "capabilityType": call.capability.name });
    if let Some(target) = &call.target {
        attrs[call.capability.attr] = target.value.as_str().into();
    }
    if let Some(arguments) = plan.body.text() {
        attrs["args"] = sent_text(&arguments.value).into();
    }
    compose::child("mcpoperation", &attrs)
}
