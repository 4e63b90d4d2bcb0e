//! The request block of each protocol.

use crate::plan::protocol::{Grpc, Mcp};
use crate::plan::{Plan, Protocol};
use serde_json::{Map, Value, json};
use voiden_ls_format::Kind;
use voiden_ls_format::compose::{self, quoted, scalar, sent_text};

pub fn request_block(plan: &Plan, uid: &str) -> String {
    let url = |kind| text_child(kind, &quoted(&plan.url.value));
    let socket_method = |is_secure| text_child(Kind::SocketMethod, &plan.protocol.name(is_secure).to_uppercase());
    // The app opens a file as raw text if a block lacks a child that it expects, so even an empty one is written.
    let (kind, children) = match &plan.protocol {
        Protocol::Http => (Kind::Request, text_child(Kind::Method, &scalar(&plan.method.value)) + &url(Kind::Url)),
        Protocol::GraphQl(call) => {
            let body = json!({ "body": sent_text(&call.query.value) });
            (Kind::GraphQl, url(Kind::GraphQlUrl) + &compose::child(Kind::GraphQlBody, &body))
        }
        Protocol::WebSocket(socket) => (Kind::Socket, socket_method(socket.is_secure) + &url(Kind::SocketUrl)),
        Protocol::Grpc(call) => (Kind::Socket, socket_method(call.is_secure) + &url(Kind::SocketUrl) + &proto(call)),
        Protocol::Mcp(call) => (Kind::Mcp, url(Kind::McpUrl) + &mcp_operation(call, plan)),
    };
    compose::fence_with(kind, &json!({ "uid": uid }), &format!("content:\n{children}"))
}

/// A child whose `content` is this YAML scalar.
fn text_child(kind: Kind, content: &str) -> String {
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
    if attrs.is_empty() { String::new() } else { compose::child(Kind::Proto, &Value::Object(attrs)) }
}

fn mcp_operation(call: &Mcp, plan: &Plan) -> String {
    let mut attrs = json!({ "capabilityType": call.capability.name });
    if let Some(target) = &call.target {
        attrs[call.capability.attr] = target.value.as_str().into();
    }
    if let Some(arguments) = plan.body.text() {
        attrs["args"] = sent_text(&arguments.value).into();
    }
    compose::child(Kind::McpOperation, &attrs)
}
