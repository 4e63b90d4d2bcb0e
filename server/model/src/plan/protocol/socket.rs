//! The `socket-request` block, which is a WebSocket or a gRPC call.

use super::Protocol;
use crate::plan::{Body, Plan};
use crate::request::invalid;
use voiden_ls_format::{Code, Kind, Node, Problem, Span, Text};
use voiden_ls_project::Section;

/// A WebSocket conversation.
#[derive(Clone, Debug)]
pub struct WebSocket {
    pub is_secure: bool,
    /// The frames after the first, which is the plan's body.
    pub later_frames: Vec<Body>,
}

/// A gRPC call. Its message is the plan's body.
#[derive(Clone, Debug)]
pub struct Grpc {
    pub is_secure: bool,
    /// The proto file. Without one, the server is asked for its schema.
    pub file: Option<Text>,
    /// The service and the method. Without them, the call only checks that the server speaks gRPC.
    pub service_and_method: Option<(Text, Text)>,
    pub package: Option<Text>,
    pub message_span: Span,
}

pub(super) fn read(section: &Section, block: &Node, plan: &mut Plan) -> Protocol {
    let kind = socket_kind(block, plan);
    plan.problems.extend(lost_encryption(block, &kind));
    if kind.starts_with("grpc") {
        Protocol::Grpc(read_grpc(section, block, &kind, plan))
    } else {
        Protocol::WebSocket(read_websocket(section, &kind, plan))
    }
}

fn read_websocket(section: &Section, kind: &str, plan: &mut Plan) -> WebSocket {
    plan.method.value = kind.to_uppercase();
    let mut frames = Body::each_text(section, &mut plan.problems).into_iter();
    plan.body = frames.next().unwrap_or_default();
    WebSocket { is_secure: kind == "wss", later_frames: frames.collect() }
}

fn read_grpc(section: &Section, block: &Node, kind: &str, plan: &mut Plan) -> Grpc {
    plan.method.value = "GRPC".to_owned();
    let attr = |names: &[&str]| names.iter().find_map(|name| block.child(Kind::Proto)?.attr(name));
    let file = attr(&["filePath", "protoFilePath", "fileName"]);
    let (service, method) = (attr(&["selectedService", "service"]), attr(&["selectedMethod", "method"]));
    plan.body = Body::choose(section, &[], &mut plan.problems);
    if !matches!(plan.body, Body::None | Body::Text { .. }) {
        plan.problems.push(invalid(
            block.type_name.span,
            "a gRPC message is not a form or a file",
            "use a `json_body`",
        ));
    }
    let is_call = file.is_some() || service.is_some() || method.is_some() || plan.body.text().is_some();
    let service_and_method = service.zip(method);
    if is_call && service_and_method.is_none() {
        let help = "give its `proto` child a `selectedService` and a `selectedMethod`";
        plan.problems.push(invalid(block.type_name.span, "this gRPC call names no method", help));
    }
    let (package, message_span) = (attr(&["packageName", "package"]), plan.body_span());
    Grpc { is_secure: kind == "grpcs", file, service_and_method, package, message_span }
}

/// The kind of socket: `WS`, `WSS`, `GRPC` or `GRPCS`, in lower case. A scheme in the URL counts first.
fn socket_kind(block: &Node, plan: &Plan) -> String {
    let is_kind = |word: &String| ["ws", "wss", "grpc", "grpcs"].contains(&word.as_str());
    let in_url = plan.url.value.split_once("://").map(|(scheme, _)| scheme.to_owned());
    let in_attr = block.child(Kind::SocketMethod).and_then(|it| it.attr("method")).map(|it| it.value);
    let words = in_url.into_iter().chain([plan.method.value.clone()]).chain(in_attr);
    let fallback = if block.child(Kind::Proto).is_some() { "grpc" } else { "ws" };
    words.map(|word| word.trim().to_ascii_lowercase()).find(is_kind).unwrap_or_else(|| fallback.to_owned())
}

/// Warns where the block asks for TLS, and its URL, which decides, does not.
fn lost_encryption(block: &Node, kind: &str) -> Option<Problem> {
    let method = block.child(Kind::SocketMethod)?;
    let written = Some(method.plain_text()).filter(|it| !it.is_empty()).or_else(|| method.attr("method"))?;
    written.value.eq_ignore_ascii_case(&format!("{kind}s")).then(|| {
        let message =
            format!("`{}` has no effect: the URL starts with `{kind}://`, so nothing is encrypted", written.value);
        Problem::warning(Code::IgnoredContent, written.span, message)
            .with_help(format!("start the URL with `{kind}s://`, or write `{}` here", kind.to_uppercase()))
    })
}
