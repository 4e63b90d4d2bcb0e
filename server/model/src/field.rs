//! What the field of an assertion and the path of a capture can name.

use crate::value_path::split_first;
use voiden_ls_format::{closest, quoted_list};

pub(crate) const RESPONSE_ROOTS: [&str; 17] = [
    "status",
    "statusCode",
    "statusText",
    "body",
    "headers",
    "time",
    "timing",
    "size",
    "bytesContent",
    "contentType",
    "url",
    "protocol",
    "error",
    "requestMeta",
    "redirects",
    "sha256",
    "certificateDays",
];
/// Those of them that the Voiden app does not have.
pub(crate) const ADDED_ROOTS: [&str; 3] = ["redirects", "sha256", "certificateDays"];
pub(crate) const REQUEST_ROOTS: [&str; 11] = [
    "method",
    "url",
    "headers",
    "body",
    "queryParams",
    "query",
    "pathParams",
    "params",
    "bodyParams",
    "contentType",
    "metadata",
];

/// What the field of an assertion points at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field<'a> {
    Status,
    RequestHeader(&'a str),
    ResponseHeader(&'a str),
    /// A root of [`RESPONSE_ROOTS`], and the path inside it.
    Response(&'a str, &'a str),
}

impl<'a> Field<'a> {
    pub fn of(field: &'a str) -> Self {
        let (first, rest) = split_first(field).unwrap_or_default();
        let name = rest.trim_start_matches('.');
        match (first, rest.is_empty()) {
            ("status" | "statusCode", true) => Self::Status,
            ("statusText", true) | ("body", _) => Self::Response(first, rest),
            ("$", _) => Self::Response("body", rest),
            ("responseTime" | "duration", true) => Self::Response("time", ""),
            ("requestHeader" | "requestHeaders", false) => Self::RequestHeader(name),
            ("header" | "headers", false) => Self::ResponseHeader(name),
            ("response", false) => match split_first(rest).unwrap_or_default() {
                ("status" | "statusCode" | "headers", _) if name != "headers" => Self::of(name),
                (root, path) => Self::Response(root, path),
            },
            _ => Self::Response("body", field),
        }
    }
}

/// What a field may start with, besides a member of the body.
pub(crate) const FIELD_ROOTS: [&str; 11] = [
    "status",
    "statusCode",
    "statusText",
    "body",
    "responseTime",
    "duration",
    "requestHeader",
    "requestHeaders",
    "header",
    "headers",
    "response",
];

/// Why the plain start of an assertion's field names nothing, and what to write instead.
pub(crate) fn field_error(head: &str) -> Option<(String, String)> {
    if let Some((side @ ("$res" | "$req"), rest)) = split_first(head) {
        let meant =
            if side == "$res" { format!("write `response{rest}`") } else { "write `requestHeader.NAME`".to_owned() };
        return Some((format!("`{side}` is for captures"), meant));
    }
    if let Some((word @ ("jsonpath" | "xpath" | "regex" | "header"), _)) = head.split_once(" \"") {
        let meant = match word {
            "jsonpath" => "$.PATH",
            "xpath" => "body | xpath QUERY",
            "regex" => "body | regex PATTERN",
            _ => "header.NAME",
        };
        return Some((format!("`{word} \"…\"` is not a path"), format!("write `{meant}`, without quotes")));
    }
    match Field::of(head) {
        Field::Response(root, _) if !RESPONSE_ROOTS.contains(&root) => {
            let help = match closest(root, RESPONSE_ROOTS) {
                Some(meant) => format!("did you mean `response.{meant}`?"),
                None => format!("use one of {}", quoted_list(RESPONSE_ROOTS)),
            };
            Some((format!("a response has no `{root}`"), help))
        }
        _ => None,
    }
}
