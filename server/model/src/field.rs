//! What the field of an assertion and the path of a capture can name.

use crate::value_path::{self, split_first};
use voiden_ls_format::quoted_list;

pub(crate) const RESPONSE_ROOTS: [&str; 14] = [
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
];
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

/// Why a path is not understood, and what to write instead.
pub(crate) fn path_error(path: &str) -> Option<(String, String)> {
    let message = format!("`{}` is not understood in a path", value_path::foreign_part(path)?);
    Some((message, "use names and indexes, as in `body.items[0].id` or `body[\"a.b\"]`".to_owned()))
}

/// Why the field of an assertion is not understood, and what to write instead.
pub(crate) fn field_error(field: &str) -> Option<(String, String)> {
    match Field::of(field) {
        Field::Response(root, _) if !RESPONSE_ROOTS.contains(&root) => {
            Some((format!("a response has no `{root}`"), format!("use one of {}", quoted_list(RESPONSE_ROOTS))))
        }
        _ => path_error(field),
    }
}
