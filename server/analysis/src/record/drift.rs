//! How a response differs from the recorded one, in its status and in the shape of its JSON. Values do not count.

use super::shape::Shape;
use serde_json::Value;
use voiden_ls_format::{Code, Node, Problem, template};
use voiden_ls_model::json_text::StringTracker;
use voiden_ls_model::{HIDDEN, Outcome, without_lone_surrogates};
use voiden_ls_project::Environment;

const MAX_LISTED: usize = 20;
/// How a record describes a binary body.
const BINARY: &str = "[binary, ";

/// Fails the outcome if it has drifted from the `response` block.
pub fn check_drift(recorded: &Node, environment: &Environment, outcome: &mut Outcome) {
    let Some(response) = &outcome.response else { return };
    let mut differences = Vec::new();
    let recorded_status = recorded.attr("status").map_or_else(|| "none".to_owned(), |text| text.value);
    if recorded_status != response.status.to_string() {
        differences.push(format!("~ status: {recorded_status} -> {}", response.status));
    }
    let text = response.text().unwrap_or_default();
    let (before, now) = (recorded_body(recorded), parse(text));
    let blindness = if before.is_none() && is_cut_json(recorded) {
        Some(("the recorded body is JSON that was cut off", "record the section again"))
    } else if now.is_none() && response.is_json() {
        Some(("the body nests deeper than the limit of 127 levels", "remove the record, and use assertions"))
    } else {
        let recorded_text = recorded.attr("body").unwrap_or_default().value;
        let latest_text = response.text().unwrap_or(BINARY);
        shape_of(before.as_ref(), &recorded_text, environment).compare(
            &shape_of(now.as_ref(), latest_text, environment),
            "body",
            &mut differences,
        );
        None
    };
    if let Some((cause, help)) = blindness {
        let message = format!("the response cannot be compared with its record: {cause}");
        outcome.add_problem(Problem::error(Code::ResponseDrifted, recorded.type_name.span, message).with_help(help));
    }
    if differences.is_empty() {
        return;
    }
    if differences.len() > MAX_LISTED {
        let unlisted = differences.split_off(MAX_LISTED).len();
        differences.push(format!("and {unlisted} more"));
    }
    let message = format!("the response has drifted from its record:\n{}", differences.join("\n"));
    let problem = Problem::error(Code::ResponseDrifted, recorded.type_name.span, message);
    outcome.add_problem(problem.with_help("if that is intended, record the section again"));
}

pub(crate) fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(&without_lone_surrogates(text)).ok()
}

/// The body of a `response` block, if it is JSON.
pub fn recorded_body(recorded: &Node) -> Option<Value> {
    let body = recorded.attrs.get("body")?;
    let Some(text) = body.as_str() else { return Some(body.to_json()) };
    parse(text).or_else(|| parse(&with_masks_quoted(text)))
}

fn is_cut_json(recorded: &Node) -> bool {
    let is_truncated = recorded.attrs.get("truncated").and_then(|it| it.as_bool()) == Some(true);
    let text = with_masks_quoted(&recorded.attr("body").unwrap_or_default().value);
    is_truncated && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err_and(|error| error.is_eof())
}

/// A stored record may have a mask where a number, or a part of one, stood.
fn with_masks_quoted(text: &str) -> String {
    let (mut quoted, mut rest) = (String::with_capacity(text.len()), text);
    let mut strings = StringTracker::default();
    while let Some(character) = rest.chars().next() {
        if let Some(length) = mask_length(rest).filter(|_| !strings.in_string) {
            let is_numeric = |c: char| c.is_ascii_digit() || "+-.".contains(c);
            quoted.truncate(quoted.trim_end_matches(is_numeric).len());
            quoted.extend(["\"", &rest[..length], "\""]);
            rest = rest[length..].trim_start_matches(is_numeric);
            continue;
        }
        strings.pass(&rest[..character.len_utf8()]);
        quoted.push(character);
        rest = &rest[character.len_utf8()..];
    }
    quoted
}

/// Of the `***` or `{{NAME}}` that `text` starts with.
fn mask_length(text: &str) -> Option<usize> {
    if text.starts_with(HIDDEN) {
        return Some(HIDDEN.len());
    }
    let name = text.strip_prefix("{{")?.split(['{', '}', '"']).next()?;
    text[name.len() + 2..].starts_with("}}").then_some(name.len() + 4)
}

/// Whether a recorded string may stand for a number. Braces that name no variable are the server's own text.
fn is_masked_number(text: &str, environment: &Environment) -> bool {
    let mut rest = text.to_owned();
    for reference in template::references(text) {
        if reference.name.starts_with("process.") || environment.variables.contains_key(reference.name) {
            rest = rest.replace(&text[reference.span.range()], HIDDEN);
        }
    }
    rest.contains(HIDDEN) && rest.chars().all(|c| c.is_ascii_digit() || "*+-.".contains(c))
}

/// The kind of a body that is not JSON.
fn kind_of(text: &str) -> &'static str {
    let start: String = text.trim_start().chars().take(16).collect::<String>().to_lowercase();
    match start.as_str() {
        "" => "empty",
        _ if start.starts_with(BINARY) => "binary",
        _ if start.starts_with("<!doctype html") || start.starts_with("<html") => "HTML",
        _ if start.starts_with('<') => "XML",
        _ => "text",
    }
}

/// `text` counts for a body that is not JSON.
fn shape_of<'a>(body: Option<&'a Value>, text: &str, environment: &Environment) -> Shape<'a> {
    match body {
        Some(value) => Shape::of(value, &|text| is_masked_number(text, environment)),
        None => Shape::of_kind(kind_of(text)),
    }
}
