//! Assertions and captures, worked out on a request and its response.

mod assertions;
pub mod captures;
mod selecting;

use crate::field::{ADDED_ROOTS, FIELD_ROOTS, Field};
use crate::found::Found;
use crate::long_json::Syntax;
use crate::request::{self, Request};
use crate::response::Response;
use crate::value_path::{self, Matching, split_first};
use serde_json::{Value, json};
use std::borrow::Cow;

/// A request as it was sent, and the response to it.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub request: &'a Request,
    pub response: &'a Response,
}

impl<'a> Exchange<'a> {
    /// Why a field that found nothing has not really looked. Its row must not pass for that.
    pub(crate) fn obstacle(&self, field: &str) -> Option<String> {
        let path = match Field::of(field) {
            Field::Response("body", path) => path,
            Field::Response("certificateDays", _) => return Some("this response did not come over TLS".to_owned()),
            _ => return None,
        };
        let (first, _) = split_first(path)?;
        let meant = FIELD_ROOTS.iter().find(|root| root.eq_ignore_ascii_case(first)).filter(|_| path == field);
        let body = self.response.root();
        match meant {
            Some(root) if body.member(first).is_none() && *root != first => {
                Some(format!("the body has no `{first}`; did you mean `{root}`?"))
            }
            Some(root) if body.member(first).is_none() && root.to_lowercase().contains("header") => {
                Some(format!("name a header, as in `{root}.content-type`"))
            }
            None if path == field && ["res", "resp", "json"].contains(&first) && body.member(first).is_none() => {
                Some(format!("the body has no `{first}`; a path into the body starts with `body`"))
            }
            None if path == field && ADDED_ROOTS.contains(&first) && body.member(first).is_none() => {
                Some(format!("the body has no `{first}`; did you mean `response.{first}`?"))
            }
            _ if self.response.syntax() == Syntax::TooDeep => {
                Some("the body nests deeper than the limit of 127 levels, so no path can be followed in it".to_owned())
            }
            _ if body.outline().is_string() && !self.response.is_json() => {
                Some("the body is not JSON, so no path can be followed in it; use `contains`, or the step `xpath` or `regex`".to_owned())
            }
            _ => body.obstacle(path),
        }
    }

    pub fn subject(&self, subject: Field<'_>) -> Option<Found<'a>> {
        match subject {
            Field::Status => self.in_response("status", "", Matching::Exact),
            Field::RequestHeader(name) => self.in_request("headers", name).map(Found::from),
            Field::ResponseHeader(name) => self.in_response("headers", name, Matching::Exact),
            Field::Response(root, path) => self.in_response(root, path, Matching::Exact),
        }
    }

    /// The value of `$res.PATH` or `$req.PATH`.
    pub fn reference(&self, name: &str) -> Option<Found<'a>> {
        if let Some(path) = path_in_body(name) {
            return self.in_response("body", path, Matching::Lenient);
        }
        let (side, path) = split_first(name)?;
        let (root, path) = split_first(path)?;
        match side {
            "$req" => self.in_request(root, path).map(Found::from),
            _ => self.in_response(root, path, Matching::Lenient),
        }
    }

    fn in_response(&self, root: &str, path: &str, matching: Matching) -> Option<Found<'a>> {
        let response = self.response;
        let value = match root {
            "body" if path.trim_start_matches('.') == "length" && response.is_binary() => {
                return Some(Value::from(response.body.size()).into());
            }
            "body" => return response.find(path, matching),
            "headers" => return self.in_response_headers(path, matching).map(Found::from),
            "requestMeta" => {
                return split_first(path).and_then(|(root, path)| self.in_request(root, path)).map(Found::from);
            }
            "status" | "statusCode" => response.status.into(),
            "statusText" => response.status_text.as_str().into(),
            "time" => response.milliseconds().into(),
            "timing" => json!({ "duration": response.milliseconds() }),
            "size" | "bytesContent" => response.body.size().into(),
            "contentType" => response.content_type().into(),
            "url" => response.url.as_str().into(),
            "protocol" => response.protocol.into(),
            "redirects" => response.redirects.into(),
            "sha256" => response.body.sha256().into(),
            "certificateDays" => response.certificate_days?.into(),
            _ => return None,
        };
        found_in(&value, path, matching).map(Found::from)
    }

    fn in_response_headers(&self, path: &str, matching: Matching) -> Option<Value> {
        match split_first(path) {
            Some((name, rest)) if name.eq_ignore_ascii_case("set-cookie") => {
                self.response.header(name)?;
                found_in(&self.response.cookies(), rest, matching)
            }
            _ => in_pairs(&self.response.headers, path),
        }
    }

    fn in_request(&self, root: &str, path: &str) -> Option<Value> {
        let request = self.request;
        let value = match root {
            "headers" => return in_pairs(&request.headers, path),
            "queryParams" | "query" => {
                return in_pairs(&request.url.query_pairs().into_owned().collect::<Vec<_>>(), path);
            }
            "pathParams" | "params" => return in_pairs(&request.path_parameters, path),
            "bodyParams" => return in_pairs(&request.form_fields, path),
            "method" => request.method.as_str().into(),
            "url" => request.url.as_str().into(),
            "contentType" => request.header("content-type")?.into(),
            "body" => request
                .payload
                .summary
                .as_deref()
                .map(|text| serde_json::from_str(text).unwrap_or_else(|_| text.into()))?,
            _ => return None,
        };
        found_in(&value, path, Matching::Lenient)
    }
}

/// The rest of a reference that leads into the response's body, which may be written `$res.body`, `$res.$` or `$`.
pub(crate) fn path_in_body(reference: &str) -> Option<&str> {
    match split_first(reference)? {
        ("$", path) => Some(path),
        ("$res", rest) => split_first(rest).filter(|(root, _)| ["body", "$"].contains(root)).map(|(_, path)| path),
        _ => None,
    }
}

fn found_in(value: &Value, path: &str, matching: Matching) -> Option<Value> {
    value_path::find(value, path, matching).map(Cow::into_owned)
}

/// The values under one name, which may hold dots; or a path into the whole list of `{key, value}`.
fn in_pairs(pairs: &[(String, String)], path: &str) -> Option<Value> {
    let values: Vec<&str> = request::values_of(pairs, path.trim_start_matches('.')).collect();
    if !values.is_empty() {
        return Some(values.join(", ").into());
    }
    let list: Value = pairs.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect();
    found_in(&list, path, Matching::Lenient)
}
