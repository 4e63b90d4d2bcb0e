//! Checks a response that has arrived.

use crate::description::Version;
use crate::operation::{is_json, media_of};
use crate::{Direction, Media, Operation, Shape, json, path_text, violations};
use voiden_ls_format::quoted_list;
use voiden_ls_model::Response;

/// A tree takes many times the memory of its text.
const MAX_BODY_MIB: usize = 32;
const MAX_LISTED: usize = 10;

/// Each way in which the response breaks the description, with its path, what was expected and what came.
pub fn breaches(operation: Operation<'_>, response: &Response) -> Vec<String> {
    let keys: Vec<&str> = operation.responses().map(|(key, _)| key).collect();
    let Some(described) = operation.response(response.status) else {
        let breach = format!("status: expected one of {}, got {}", keys.join(", "), response.status);
        return if keys.is_empty() { Vec::new() } else { vec![breach] };
    };
    let Some(described) = described.resolved() else { return Vec::new() };
    let mut found = Vec::new();
    for (name, header) in described.map("headers") {
        if header.resolved().is_some_and(|it| it.has_flag("required"))
            && response.header(&name.to_lowercase()).is_none()
        {
            found.push(format!("header.{name}: expected a value, got none"));
        }
    }
    let has_no_body = operation.method == "head" || [204, 205, 304].contains(&response.status);
    if !has_no_body && response.events.is_none() {
        found.extend(body_breaches(&media_of(described), response));
    }
    found
}

fn body_breaches(all: &[Media<'_>], response: &Response) -> Vec<String> {
    let media_type = response.media_type();
    let only_json = all.first().filter(|_| all.iter().all(|it| is_json(it.media_type)));
    let Some(schema) = Media::choose(all, &media_type).or(only_json.copied()).and_then(|it| it.schema) else {
        return Vec::new();
    };
    if !is_json(&media_type) {
        let shape = Shape::of(schema);
        let is_structured =
            shape.types().iter().any(|it| ["object", "array"].contains(it)) || !shape.member_names().is_empty();
        // Swagger names no type beside a schema, so there any other one may be meant.
        let needs_json =
            only_json.is_some() || (schema.description.version == Version::Swagger && response.body.size() == 0);
        if !is_structured || !needs_json {
            return Vec::new();
        }
        if response.body.size() == 0 {
            return vec!["body: expected JSON, got none".to_owned()];
        }
        if !response.is_json() {
            let expected = quoted_list(all.iter().map(|it| it.media_type));
            return vec![format!("header.content-type: expected {expected}, got `{}`", response.content_type())];
        }
    }
    if response.body.size() > MAX_BODY_MIB << 20 {
        return vec![format!("body: it is larger than the limit of {MAX_BODY_MIB} MiB that can be checked")];
    }
    let value = match json::parse(response.text().unwrap_or_default()) {
        Ok(value) => value,
        Err(error) => return vec![format!("body: expected JSON, but at byte {} {}", error.span.start, error.message)],
    };
    let Some(found) = violations(&value, schema, Direction::Response) else {
        return vec!["body: it and its schema nest too deeply to be checked within the limits".to_owned()];
    };
    let lines =
        found.iter().map(|it| format!("{}: expected {}, got {}", path_text("body", &it.path), it.expected, it.actual));
    lines.take(MAX_LISTED).chain((found.len() > MAX_LISTED).then(|| "and more".to_owned())).collect()
}
