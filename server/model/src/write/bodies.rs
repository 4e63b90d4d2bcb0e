//! The blocks that hold a body which is no table.

use crate::json_text;
use crate::place::{Place, place_for};
use crate::plan::{Body, JSON_WITH_COMMENTS, Plan, Protocol, TEXT_BLOCKS};
use crate::rows::has_references;
use serde_json::json;
use voiden_ls_format::Kind;
use voiden_ls_format::app_text;
use voiden_ls_format::compose::{self, new_uid, sent_text};

pub(super) fn blocks(plan: &Plan) -> Vec<String> {
    match (&plan.protocol, &plan.body) {
        (Protocol::Http, Body::Text { text, content_type }) if content_type == JSON_WITH_COMMENTS => {
            vec![text_block(Kind::JsonBody, &text.value)]
        }
        (Protocol::Http, Body::Text { text, content_type }) => {
            vec![text_block(kind_for(&text.value, sent_type(plan, content_type)), &text.value)]
        }
        (Protocol::Http, Body::File(path)) => {
            let content = format!("content:\n  - {}\n", compose::file_link(&path.value));
            vec![compose::fence_with(Kind::FileBody, &json!({ "uid": new_uid() }), &content)]
        }
        (Protocol::Http, Body::None | Body::Form(_) | Body::Multipart(_)) => Vec::new(),
        (Protocol::GraphQl(_), body) => {
            Vec::from_iter(body.text().map(|it| text_block(Kind::GraphQlVariables, &it.value)))
        }
        (Protocol::Grpc(_), body) => Vec::from_iter(frame(plan, body)),
        (Protocol::WebSocket(socket), first) => {
            [first].into_iter().chain(&socket.later_frames).filter_map(|body| frame(plan, body)).collect()
        }
        // The arguments are an attribute of the request block.
        (Protocol::Mcp(_), _) => Vec::new(),
    }
}

/// The type that the body goes out with, and whether its block gives it that type without a `Content-Type` row.
/// That of a file depends on the file.
pub(super) fn content_type(plan: &Plan) -> Option<(&str, bool)> {
    match &plan.body {
        _ if !plan.protocol.is_http() => None,
        Body::Text { content_type, .. } if content_type == JSON_WITH_COMMENTS => Some(("application/json", true)),
        Body::Text { text, content_type } => {
            Some((content_type, own_type_of(kind_for(&text.value, content_type)) == content_type))
        }
        Body::Form(_) => Some(("application/x-www-form-urlencoded", true)),
        Body::Multipart(_) => Some(("multipart/form-data", true)),
        Body::None | Body::File(_) => None,
    }
}

/// The type in the `Content-Type` row, or else the body's own. One that comes from a variable is taken to suit the body.
fn sent_type<'a>(plan: &'a Plan, own: &'a str) -> &'a str {
    let row = plan.headers.iter().rfind(|row| row.is_named("content-type"));
    row.filter(|row| !has_references(&row.value)).map_or(own, |row| &row.value.value)
}

/// The block type for a text. Comments are cut from a `json_body`, and an `xml_body` holds any text as it is.
fn kind_for(text: &str, content_type: &str) -> Kind {
    match place_for(content_type) {
        Place::Json if !app_text::has_comment(text) && json_text::without_comments(text) == text => Kind::JsonBody,
        Place::Yaml => Kind::YamlBody,
        _ => Kind::XmlBody,
    }
}

fn own_type_of(kind: Kind) -> &'static str {
    TEXT_BLOCKS.iter().find(|(name, _)| *name == kind).map_or("", |(_, types)| types[0])
}

fn text_block(kind: Kind, text: &str) -> String {
    compose::fence(kind, &json!({ "uid": new_uid(), "body": sent_text(text) }))
}

/// A message of a socket. The frames of one socket may differ in type, which only an attribute can say. The app drops
/// that, so it is written only where neither the block nor the `Content-Type` row gives the type.
fn frame(plan: &Plan, body: &Body) -> Option<String> {
    let Body::Text { text, content_type } = body else { return None };
    let kind = kind_for(&text.value, content_type);
    let takes_type_of_row = sent_type(plan, "") == content_type
        && place_for(content_type) != Place::Json
        && !text.value.trim_start().starts_with('<');
    let mut attrs = json!({ "uid": new_uid(), "body": sent_text(&text.value) });
    if own_type_of(kind) != content_type && !takes_type_of_row {
        attrs["contentType"] = content_type.as_str().into();
    }
    Some(compose::fence(kind, &attrs))
}
