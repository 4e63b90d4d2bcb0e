//! Requests and values that fit a description, and its schemas in a few words.

use crate::{Location, Operation, Parameter, Shape};
use serde_json::{Value, json};
use voiden_ls_format::template;
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::plan::{Body, Pair};
use voiden_ls_model::request::address::placeholders;
use voiden_ls_model::{Plan, json_text};

const MAX_DEPTH: usize = 5;
/// How many values a sample has at most, since required members can multiply.
const MAX_VALUES: usize = 200;
/// How many members an object shows if it requires none.
const OPTIONAL_MEMBERS: usize = 3;
const MAX_LENGTH: usize = 100;
const MAX_CHOICES: usize = 8;

/// A request with all that the operation requires, and an assertion on its status. `base` is put ahead of its path.
pub fn sample_plan(operation: Operation<'_>, base: &str) -> Plan {
    let mut plan = Plan::new(operation.method.to_uppercase(), format!("{base}{}", template::escaped(operation.path)));
    let mut fields = Vec::new();
    for parameter in operation.parameters().iter().filter(|it| it.is_required || it.location == Location::Path) {
        let rows = match parameter.location {
            Location::Path => &mut plan.path,
            Location::Query => &mut plan.query,
            Location::Header => &mut plan.headers,
            Location::Cookie => &mut plan.cookies,
            Location::Form => &mut fields,
        };
        rows.push(Pair::new(template::escaped(parameter.name), parameter.sample()));
    }
    for (_, name) in placeholders(operation.path) {
        if plan.path.iter().all(|row| row.key.value != name) {
            plan.path.push(Pair::new(name, name));
        }
    }
    if let Some(media) = operation.json_body() {
        let value = media.schema.map_or_else(|| json!({}), |schema| sample_value(&Shape::of(schema), "value"));
        plan.body = Body::of_text(template::escaped(&format!("{value:#}")));
        if !["application/json", "*/*"].contains(&media.media_type) {
            plan.headers.push(Pair::new("Content-Type", template::escaped(media.media_type)));
        }
    } else if operation.takes_form() {
        let is_multipart = operation.bodies().iter().any(|it| it.media_type.starts_with("multipart/"))
            || operation.parameters().iter().any(|it| it.node.text("type") == Some("file"));
        plan.body = if is_multipart { Body::Multipart(fields) } else { Body::Form(fields) };
    }
    let status =
        operation.responses().map(|(key, _)| key).find(|key| key.starts_with('2') && key.parse::<u16>().is_ok());
    plan.assertions.extend(status.and_then(|status| Assertion::new("status", "equals", status).ok()));
    plan
}

impl Parameter<'_> {
    /// A value for its cell, or a variable where none that fits is known.
    pub fn sample(&self) -> String {
        let example = self.node.get("example").filter(|it| it.value.as_str().is_some_and(|text| !text.is_empty()));
        let mut value = match (example, self.shape()) {
            (Some(example), _) => example.value.to_json(),
            (None, Some(shape)) => sample_value(&shape, self.name),
            (None, None) => self.name.into(),
        };
        if let Value::Array(items) = &value {
            value = items.first().cloned().unwrap_or_else(|| self.name.into());
        }
        let text = json_text::plain(&value);
        match self.violation(&text) {
            Some(_) => format!("{{{{{}}}}}", self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
            None => template::escaped(&text),
        }
    }
}

/// A string that nothing is known of is `name`.
pub fn sample_value(shape: &Shape<'_>, name: &str) -> Value {
    value_at(shape, name, 0, &mut MAX_VALUES.clone())
}

fn value_at(shape: &Shape<'_>, name: &str, depth: usize, room: &mut usize) -> Value {
    *room = room.saturating_sub(1);
    let first_alternative = shape.node().resolved().and_then(|it| it.list("oneOf").chain(it.list("anyOf")).next());
    if let Some(alternative) = first_alternative.filter(|_| depth < MAX_DEPTH) {
        let mut value = value_at(&Shape::of(alternative), name, depth + 1, room);
        if let Value::Object(members) = &mut value {
            members.extend(required_members(shape, depth, room));
        }
        return value;
    }
    let names = shape.member_names();
    let kind = shape.types().into_iter().find(|it| *it != "null").unwrap_or(if names.is_empty() {
        "string"
    } else {
        "object"
    });
    let given = shape
        .keyword("example")
        .or(shape.keyword("examples").and_then(|it| it.items().next()))
        .or(shape.keyword("default"));
    let given = given.map(|it| it.value).filter(|it| it.as_str().is_some()).or(shape.choices().first().copied());
    let count = |keyword| shape.keyword(keyword).and_then(|it| it.value.as_str()?.parse::<usize>().ok());
    match (kind, given) {
        ("string", Some(given)) if given.as_str().is_some() => given.as_str().into(),
        ("integer" | "number" | "boolean", Some(given)) if given.is_number_or_bool() => given.to_json(),
        ("boolean", _) => true.into(),
        ("integer" | "number", _) => number(shape),
        ("array", _) => {
            let item =
                shape.item().filter(|_| depth < MAX_DEPTH && *room > 0).map(|it| value_at(&it, name, depth + 1, room));
            item.map_or_else(|| json!([]), |item| vec![item; count("minItems").unwrap_or(1).clamp(1, 3)].into())
        }
        ("object", _) => {
            let mut members = required_members(shape, depth, room);
            if members.is_empty() && depth == 0 {
                let optional = shape.members().into_iter().filter(|(_, it)| !it.is_read_only() && !it.is_deprecated());
                members.extend(
                    optional.take(OPTIONAL_MEMBERS).map(|(name, it)| (name.to_owned(), value_at(&it, name, 1, room))),
                );
            }
            members.into()
        }
        _ => match shape.keyword("format").and_then(|it| it.value.as_str()) {
            Some("uuid") => "00000000-0000-4000-8000-000000000000".into(),
            Some("date") => "2030-01-31".into(),
            Some("date-time") => "2030-01-31T12:00:00Z".into(),
            Some("email") => "name@example.com".into(),
            Some("uri" | "url") => "https://example.com".into(),
            _ => {
                let (least, most) =
                    (count("minLength").unwrap_or(0).min(MAX_LENGTH), count("maxLength").unwrap_or(MAX_LENGTH));
                format!("{name:x<least$.most$}").into()
            }
        },
    }
}

fn required_members(shape: &Shape<'_>, depth: usize, room: &mut usize) -> serde_json::Map<String, Value> {
    let mut members = serde_json::Map::new();
    for (name, member) in shape.members() {
        if depth < MAX_DEPTH && *room > 0 && shape.requires(name) && !member.is_read_only() {
            members.insert(name.to_owned(), value_at(&member, name, depth + 1, room));
        }
    }
    members
}

fn number(shape: &Shape<'_>) -> Value {
    let bound = |keyword| shape.keyword(keyword).and_then(|it| it.value.as_str()?.parse::<i64>().ok());
    let is_exclusive = shape.keyword("exclusiveMinimum").is_some_and(|it| it.value.as_bool() != Some(false));
    let least = bound("minimum").or(bound("exclusiveMinimum")).map(|it| it.saturating_add(is_exclusive.into()));
    least.or(bound("multipleOf")).unwrap_or(1).min(bound("maximum").unwrap_or(i64::MAX)).into()
}

/// A shape as TypeScript would write it: `{id: integer, tags?: string[]}`. Objects below `depth` are `{…}`.
pub fn outline(shape: &Shape<'_>, depth: usize) -> String {
    let choices = shape.choices();
    if !choices.is_empty() {
        let listed: Vec<String> = choices.iter().take(MAX_CHOICES).map(|it| it.to_json().to_string()).collect();
        return listed.join("|") + if choices.len() > MAX_CHOICES { "|…" } else { "" };
    }
    let (types, names) = (shape.types(), shape.member_names());
    if types.contains(&"array") {
        let item = shape.item().filter(|item| depth > 0 || !item.types().contains(&"array"));
        // A list of lists counts as a level, or one that holds itself would never end.
        let inner = item.map(|item| outline(&item, depth - usize::from(item.types().contains(&"array"))));
        return match inner.unwrap_or_else(|| "any".to_owned()) {
            inner if inner.contains('|') && !inner.starts_with('{') => format!("({inner})[]"),
            inner => format!("{inner}[]"),
        };
    }
    if names.is_empty() {
        return if types.is_empty() { "any".to_owned() } else { types.join("|") };
    }
    if depth == 0 {
        return "{…}".to_owned();
    }
    // Where nothing is required, the description just does not say.
    let says_required = names.iter().any(|name| shape.requires(name));
    let member = |(name, member): (&str, Shape<'_>)| {
        let mark = if says_required && !shape.requires(name) { "?" } else { "" };
        format!("{name}{mark}: {}", outline(&member, depth - 1))
    };
    format!("{{{}}}", shape.members().into_iter().map(member).collect::<Vec<_>>().join(", "))
}
