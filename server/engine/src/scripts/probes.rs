//! Finds out which signs of a failure an embedded script's assertions depend on.
//!
//! Such a script has no effect outside itself, so it can be run again on a response in which one sign is changed.
//! An assertion that then comes out differently has read it, by whatever way the value travelled.

use serde_json::Value;
use voiden_ls_model::json_text;
use voiden_ls_model::signal::Signal;
use voiden_ls_script::{self as script, Assertion, Host, Input, Response, Script};

const CHANGED: &str = "changed";

/// Gives, for each of `assertions`, the signals that it has read.
pub(super) async fn signals_read(
    script: &Script,
    input: &Input,
    host: &Host,
    assertions: &[Assertion],
    signals: &[Signal],
) -> Vec<Vec<Signal>> {
    let mut read = vec![Vec::new(); assertions.len()];
    let Some(response) = &input.response else { return read };
    let host = Host { trusted: false, ..host.clone() };
    let run_on = async |response: Response| {
        let input = Input { response: Some(response), ..input.clone() };
        script::run(script, &input, &host).await.map(|effects| effects.assertions).unwrap_or_default()
    };
    for &signal in signals {
        for variant in variants(response, signal) {
            let probed = run_on(variant).await;
            for (index, assertion) in assertions.iter().enumerate() {
                if counterpart(assertions, index, &probed).is_some_and(|other| differs(assertion, other, signal)) {
                    read[index].push(signal);
                }
            }
        }
    }
    // An assertion on the clock or on a random number differs whatever the response is.
    let repeated = run_on(response.clone()).await;
    for (index, assertion) in assertions.iter().enumerate() {
        if counterpart(assertions, index, &repeated) != Some(assertion) {
            read[index].clear();
        }
    }
    read
}

/// The same call in another run: on the same line, with as many calls on that line before it and after it.
fn counterpart<'a>(assertions: &[Assertion], index: usize, others: &'a [Assertion]) -> Option<&'a Assertion> {
    let line = assertions[index].line;
    let earlier = assertions[..index].iter().filter(|it| it.line == line).count();
    let on_line = |all: &[Assertion]| all.iter().filter(|it| it.line == line).count();
    others.iter().filter(|it| it.line == line).nth(earlier).filter(|_| on_line(others) == on_line(assertions))
}

fn differs(assertion: &Assertion, probed: &Assertion, signal: Signal) -> bool {
    // The whole body changes with any member, which matters only if the verdict does too.
    let holds_signal = |value: &Option<Value>| {
        let name = match signal {
            Signal::Status => "status",
            Signal::StatusText => "statusText",
            Signal::Header(name) | Signal::Member(name) => name,
        };
        // So does the list of its keys.
        value.as_ref().is_some_and(|value| json_text::plain(value).contains(&format!("\"{name}\"")))
    };
    let is_same_call = assertion.operator == probed.operator;
    is_same_call
        && (assertion.passed != probed.passed
            || (assertion.actual != probed.actual && !holds_signal(&assertion.actual))
            || (assertion.expected != probed.expected && !holds_signal(&assertion.expected)))
}

/// The response without the signal, and with another value for it.
fn variants(response: &Response, signal: Signal) -> Vec<Response> {
    match signal {
        Signal::Status => {
            [200, 400, 500, response.status + 1].map(|status| Response { status, ..response.clone() }).into()
        }
        Signal::StatusText => vec![Response { status_text: CHANGED.to_owned(), ..response.clone() }],
        Signal::Header(name) => {
            let mut variant = response.clone();
            for (_, value) in variant.headers.iter_mut().filter(|(key, _)| key == name) {
                *value = "0".to_owned();
            }
            vec![variant]
        }
        Signal::Member(name) => {
            let Ok(body) = serde_json::from_str::<Value>(&response.body) else { return Vec::new() };
            let with = |change: fn(&Value) -> Option<Value>| {
                let mut body = body.clone();
                replace_member(&mut body, name, change);
                for event in body.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten() {
                    replace_member(event, name, change);
                }
                Response { body: body.to_string(), ..response.clone() }
            };
            vec![with(|_| None), with(|value| Some(changed(value))), with(|_| Some(Value::Array(Vec::new())))]
        }
    }
}

fn replace_member(object: &mut Value, name: &str, change: fn(&Value) -> Option<Value>) {
    let Some(members) = object.as_object_mut() else { return };
    if let Some(value) = members.get(name) {
        match change(value) {
            Some(other) => members.insert(name.to_owned(), other),
            None => members.shift_remove(name),
        };
    }
}

/// A value of the same shape in which nothing is the same, not even the length of a list.
fn changed(value: &Value) -> Value {
    match value {
        Value::Null | Value::String(_) => CHANGED.into(),
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => (number.as_i64().unwrap_or(0) ^ 1).into(),
        Value::Array(items) => items.iter().chain(items.first()).map(changed).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), changed(member))).collect(),
    }
}
