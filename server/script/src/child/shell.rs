//! Our side of `shell.sh`. Bash is slow at escaping and has no decimals, so it passes raw text and we do the rest.

use std::cmp::Ordering;

use serde_json::{Value, json};

use crate::edits::{self, EditedField};
use crate::event::{Comparison, ScriptEvent};
use crate::recorder::Recorder;
use crate::{Input, Response, ScriptError, operators, view};

/// Names and values in turn, each ending in NUL.
pub(super) fn input(input: &Input) -> String {
    let mut fields = String::new();
    let mut add = |name: &str, value: &str| {
        for text in [name, value] {
            fields.extend(text.split('\0').chain(["\0"]));
        }
    };
    let Input { request, response, environment, variables, watched } = input;
    add("VOIDEN_REQUEST_METHOD", &request.method);
    add("VOIDEN_REQUEST_URL", &request.url);
    add("VOIDEN_REQUEST_HEADERS", &json!(request.headers).to_string());
    add("VOIDEN_REQUEST_QUERY_PARAMS", &json!(request.query).to_string());
    add("VOIDEN_REQUEST_PATH_PARAMS", &json!(request.path).to_string());
    add("VOIDEN_REQUEST_BODY", request.body.as_deref().unwrap_or_default());
    if let Some(response) = response {
        add("VOIDEN_RESPONSE_STATUS", &response.status.to_string());
        add("VOIDEN_RESPONSE_STATUS_TEXT", &response.status_text);
        add("VOIDEN_RESPONSE_HEADERS", &view::headers(response).to_string());
        add("VOIDEN_RESPONSE_BODY", compact_body(response).as_ref().unwrap_or(&response.body));
        // Whole milliseconds, so that bash can do arithmetic on it.
        add("VOIDEN_RESPONSE_TIME", &format!("{:.0}", response.time_ms));
        add("VOIDEN_RESPONSE_SIZE", &response.size.to_string());
    }
    for name in watched {
        add("watched", name);
    }
    for (name, value) in environment {
        add(&format!("env {name}"), value);
    }
    for (name, value) in variables {
        add(&format!("variable {name}"), &edits::text(value.clone()));
    }
    fields
}

/// A JSON body without its spaces. Scripts search the body as text, and expect no space after a colon.
fn compact_body(response: &Response) -> Option<String> {
    if !response.body_is_json {
        return None;
    }
    Some(serde_json::from_str::<Value>(&response.body).ok()?.to_string())
}

/// Reads the journal, in which each record is a count and that many fields. Returns the last failed command's line.
pub(super) fn replay(journal: &[u8], script_path: &str, recorder: &mut Recorder) -> Option<usize> {
    let journal = String::from_utf8_lossy(journal);
    let mut fields = journal.split_inclusive('\0').filter_map(|field| field.strip_suffix('\0'));
    let mut failed_line = None;
    while let Some(count) = fields.next().and_then(|count| count.parse().ok()) {
        match fields.by_ref().take(count).collect::<Vec<_>>()[..] {
            ["log", ref words @ ..] => log(words, recorder),
            ["set", name, value] => recorder.record(ScriptEvent::Set(name.to_owned(), value.into())),
            ["assert", actual, operator, expected, message, line, grep_status] => {
                let outcome = compare(actual, operator, expected, grep_status);
                recorder.record(ScriptEvent::Assert(Comparison {
                    passed: outcome == Ok(true),
                    actual: Some(actual.into()),
                    operator: operator.to_owned(),
                    expected: Some(expected.into()),
                    message: message.to_owned(),
                    reason: outcome.err().map(str::to_owned),
                    line: line.parse().ok(),
                }));
            }
            ["read", name] => recorder.record(ScriptEvent::Read(name.to_owned())),
            ["cancel"] => recorder.record(ScriptEvent::Cancel),
            ["edit", variable, text] => edit(variable, text, recorder),
            ["done"] => recorder.record(ScriptEvent::Done),
            ["failed", line] => failed_line = line.parse().ok(),
            ["syntax", output] => recorder.fail(syntax_error(&output.replace(script_path, "script"))),
            // A killed child may leave half a record.
            _ => break,
        }
    }
    failed_line
}

fn log(words: &[&str], recorder: &mut Recorder) {
    let first = if words.len() > 1 { Some(words[0].to_lowercase()) } else { None };
    match first.as_deref() {
        Some(level @ ("log" | "info" | "debug" | "warn" | "error")) => recorder.log(level, words[1..].join(" ")),
        Some("warning") => recorder.log("warn", words[1..].join(" ")),
        _ => recorder.log("log", words.join(" ")),
    }
}

fn edit(variable: &str, text: &str, recorder: &mut Recorder) {
    // Text that is not JSON is refused later, like any other value that is no list of entries.
    let collection = || serde_json::from_str(text).unwrap_or_else(|_| text.into());
    let (field, value) = match variable {
        "VOIDEN_REQUEST_METHOD" => (EditedField::Method, text.into()),
        "VOIDEN_REQUEST_URL" => (EditedField::Url, text.into()),
        "VOIDEN_REQUEST_HEADERS" => (EditedField::Headers, collection()),
        "VOIDEN_REQUEST_QUERY_PARAMS" => (EditedField::QueryParams, collection()),
        "VOIDEN_REQUEST_PATH_PARAMS" => (EditedField::PathParams, collection()),
        "VOIDEN_REQUEST_BODY" => (EditedField::Body, text.into()),
        "VOIDEN_RESPONSE_STATUS" => (EditedField::Status, text.into()),
        "VOIDEN_RESPONSE_STATUS_TEXT" => (EditedField::StatusText, text.into()),
        "VOIDEN_RESPONSE_BODY" => (EditedField::ResponseBody, text.into()),
        _ => return,
    };
    recorder.record(ScriptEvent::Edit(field, value));
}

fn compare(actual: &str, operator: &str, expected: &str, grep_status: &str) -> Result<bool, &'static str> {
    let order = || numeric_order(actual.trim(), expected.trim()).ok_or("both values must be numbers");
    Ok(match operators::canonical(operator) {
        Some("==" | "===") => actual == expected,
        Some("!=" | "!==") => actual != expected,
        Some(">") => order()?.is_gt(),
        Some("<") => order()?.is_lt(),
        Some(">=") => order()?.is_ge(),
        Some("<=") => order()?.is_le(),
        Some("contains") => actual.contains(expected),
        Some("matches") => match grep_status {
            "0" => true,
            "1" => false,
            _ => return Err("`grep -E` could not use the pattern"),
        },
        Some("truthy") => !actual.is_empty(),
        Some("falsy") => actual.is_empty(),
        _ => false,
    })
}

fn numeric_order(left: &str, right: &str) -> Option<Ordering> {
    match (left.parse::<i128>(), right.parse::<i128>()) {
        (Ok(left), Ok(right)) => Some(left.cmp(&right)),
        _ => left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?),
    }
}

fn syntax_error(output: &str) -> ScriptError {
    match output.lines().find_map(locate) {
        Some((line, message)) => ScriptError { message: message.to_owned(), line: Some(line) },
        None => ScriptError::new(output),
    }
}

/// Splits bash's `script: line 3: message`, whose word for "line" depends on the locale.
pub(super) fn locate(complaint: &str) -> Option<(usize, &str)> {
    let (place, message) = complaint.strip_prefix("script: ")?.split_once(": ")?;
    Some((place.split_whitespace().find_map(|word| word.parse().ok())?, message))
}
