//! Finds out which signs of a failure the assertions of a script in a child process have read.
//!
//! Such a script may have effects, so it runs only once. Its prelude reports each read of a watched name, and an
//! assertion counts for the latest read that gave the value which it tests.

use serde_json::Value;
use voiden_ls_model::json_text;
use voiden_ls_model::signal::Signal;
use voiden_ls_script::{Assertion, Language, Response};

/// A name that a prelude reports, with the values that reading it can lead to.
pub(super) struct Watch {
    pub(super) name: String,
    values: Vec<String>,
    /// The signal that it stands for. It is absent for another member that happens to hold the same value as a signal.
    signal: Option<Signal>,
}

pub(super) fn watches(response: &Response, signals: &[Signal], language: Language) -> Vec<Watch> {
    let body = serde_json::from_str::<Value>(&response.body).unwrap_or_default();
    let mut watches = Vec::new();
    for &signal in signals {
        let mut watch =
            |name: &str, values| watches.push(Watch { name: name.to_owned(), values, signal: Some(signal) });
        match signal {
            Signal::Status => watch("response.status", vec![response.status.to_string()]),
            Signal::StatusText => watch("response.statusText", vec![response.status_text.clone()]),
            Signal::Header(name) => {
                watch(name, response.headers.iter().filter(|(key, _)| key == name).map(|it| it.1.clone()).collect());
            }
            Signal::Member(name) => {
                let events = body["events"].as_array().into_iter().flatten();
                for value in [&body].into_iter().chain(events).filter_map(|object| object.get(name)) {
                    let mut parts = Vec::new();
                    walk(name, value, &mut |_, part| parts.push(json_text::plain(part)));
                    watch(name, parts);
                    if let Some(items) = value.as_array() {
                        watch(&format!("{name}.length"), vec![items.len().to_string()]);
                    }
                }
            }
        }
    }
    let mut namesakes = Vec::new();
    for (key, member) in body.as_object().into_iter().flatten() {
        if key == "events" || watches.iter().any(|watch| watch.name == *key) {
            continue;
        }
        walk(key, member, &mut |name, value| {
            let text = if value.is_object() || value.is_array() { return } else { json_text::plain(value) };
            if watches.iter().any(|watch| watch.values.contains(&text)) {
                namesakes.push(Watch { name: name.to_owned(), values: vec![text], signal: None });
            }
        });
    }
    watches.extend(namesakes);
    // A shell cuts values out of the body's text, without naming a member.
    if language == Language::Shell && response.body.contains(&response.status.to_string()) {
        watches.push(Watch {
            name: "response.body".to_owned(),
            values: vec![response.status.to_string()],
            signal: None,
        });
    }
    watches
}

/// Visits a value and all in it, each with the name of the nearest member.
fn walk(name: &str, value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    visit(name, value);
    match value {
        Value::Array(items) => {
            for item in items {
                walk(name, item, visit);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                walk(key, member, visit);
            }
        }
        _ => {}
    }
}

/// Gives, for each of `assertions`, the signals that it has read.
pub(super) fn signals_read(assertions: &[Assertion], watches: &[Watch]) -> Vec<Vec<Signal>> {
    let mut unclaimed: Vec<&str> = Vec::new();
    let mut read = Vec::new();
    for assertion in assertions {
        unclaimed.extend(assertion.reads.iter().map(String::as_str));
        let tested = assertion.actual.as_ref().map(json_text::plain).unwrap_or_default();
        let source = unclaimed.iter().enumerate().rev().find_map(|(position, name)| {
            let watch = watches.iter().find(|watch| watch.name == *name && is_tested(watch, assertion))?;
            Some((position, watch))
        });
        let watch = match source {
            Some((position, watch)) => {
                unclaimed.remove(position);
                Some(watch)
            }
            // The script has made the comparison in the call, as in `response.status == 404`.
            None if assertion.actual.as_ref().is_some_and(Value::is_boolean) => {
                watches.iter().find(|watch| Some(&watch.name) == assertion.reads.last())
            }
            None => watches.iter().find(|watch| is_searched_for(watch, assertion, &tested)),
        };
        read.push(Vec::from_iter(watch.and_then(|watch| watch.signal)));
    }
    read
}

/// Whether the assertion's value is the watched one or a list of its parts, or is a list that it is looked for in.
fn is_tested(watch: &Watch, assertion: &Assertion) -> bool {
    let is_watched = |value: &Value| watch.values.contains(&json_text::plain(value));
    match &assertion.actual {
        Some(actual) if is_watched(actual) => true,
        Some(Value::Array(items)) if !items.is_empty() => {
            items.iter().all(is_watched) || assertion.expected.as_ref().is_some_and(is_watched)
        }
        _ => false,
    }
}

/// Whether the assertion looks, in a text that holds the whole member, for a piece of that member.
fn is_searched_for(watch: &Watch, assertion: &Assertion, tested: &str) -> bool {
    let (Some(whole), Some(Value::String(piece))) = (watch.values.first(), &assertion.expected) else { return false };
    let member = format!("\"{}\":{whole}", watch.name);
    assertion.operator == "contains" && tested.contains(&member) && !tested.replace(&member, "").contains(piece)
}
