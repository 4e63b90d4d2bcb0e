//! Applies the fields that a script changed. Scripts are loose about types, so this is where values get their shape.

use serde::Deserialize;
use serde_json::Value;

use crate::view::is_json;
use crate::{Input, Pair, Request, Response, ScriptError};

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum EditedField {
    Method,
    Url,
    Headers,
    QueryParams,
    PathParams,
    Body,
    Status,
    StatusText,
    ResponseBody,
}

pub(crate) fn apply(
    input: &Input,
    edits: Vec<(EditedField, Value)>,
) -> Result<(Request, Option<Response>), ScriptError> {
    let mut request = input.request.clone();
    let mut response = input.response.clone();
    for (field, value) in edits {
        match (field, &mut response) {
            (EditedField::Method, _) => request.method = text(value),
            (EditedField::Url, _) => request.url = text(value),
            (EditedField::Headers, _) => request.headers = pairs("headers", value, &request.headers)?,
            (EditedField::QueryParams, _) => request.query = pairs("queryParams", value, &request.query)?,
            (EditedField::PathParams, _) => request.path = pairs("pathParams", value, &request.path)?,
            (EditedField::Body, _) => request.body = (!value.is_null()).then(|| text(value)),
            (EditedField::Status, Some(response)) => response.status = status(value)?,
            (EditedField::StatusText, Some(response)) => response.status_text = text(value),
            (EditedField::ResponseBody, Some(response)) => set_body(response, value),
            (EditedField::Status | EditedField::StatusText | EditedField::ResponseBody, None) => {}
        }
    }
    Ok((request, response))
}

/// A string as it is, `null` as nothing, and anything else as JSON.
pub(crate) fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn status(value: Value) -> Result<u16, ScriptError> {
    let text = text(value);
    text.parse().map_err(|_| ScriptError::new(format!("`voiden.response.status` must be a status code, not `{text}`")))
}

fn set_body(response: &mut Response, value: Value) {
    (response.body_is_json, response.body) = match value {
        Value::String(text) => (response.body_is_json && is_json(&text), text),
        other => (true, other.to_string()),
    };
}

/// Accepts one `{key, value}` entry, a map of names to values, or a list of either.
fn pairs(name: &str, value: Value, before: &[Pair]) -> Result<Vec<Pair>, ScriptError> {
    let items = match value {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        other => vec![other],
    };
    let mut pairs = Vec::new();
    for item in items {
        let Value::Object(mut members) = item else {
            return Err(ScriptError::new(format!(
                "`voiden.request.{name}` takes `{{key, value}}` entries, not {item}"
            )));
        };
        // An entry whose value was `undefined` arrives without that member.
        let is_entry = members.contains_key("key")
            && (members.contains_key("value") || members.keys().all(|name| name == "key" || name == "enabled"));
        if is_entry {
            let enabled = members.get("enabled") != Some(&Value::Bool(false));
            let mut take = |name| members.remove(name).map(text).unwrap_or_default();
            pairs.push(Pair { key: take("key"), value: take("value"), enabled });
        } else {
            pairs.extend(members.into_iter().map(|(key, value)| Pair { key, value: text(value), enabled: true }));
        }
    }
    Ok(pairs.into_iter().filter_map(|pair| tidy(pair, before)).collect())
}

/// Trims a new entry's key, and drops the entry if nothing is left. The user's own rows stay as they are.
fn tidy(pair: Pair, before: &[Pair]) -> Option<Pair> {
    let key = pair.key.trim();
    if (key.len() == pair.key.len() && !key.is_empty()) || before.contains(&pair) {
        return Some(pair);
    }
    (!key.is_empty()).then(|| Pair { key: key.to_owned(), value: pair.value, enabled: pair.enabled })
}
