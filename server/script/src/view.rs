//! The input as the JavaScript and Python preludes read it.

use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::{Input, Response, long_integers, operators};

pub(crate) struct ScriptView {
    /// Everything but the response's body, as JSON.
    pub(crate) input: String,
    /// The response's body. It is kept apart, so that a script pays for parsing it only when it looks.
    pub(crate) body: String,
}

impl ScriptView {
    pub(crate) fn for_python(input: &Input) -> Self {
        Self::new(input, str::to_owned)
    }

    pub(crate) fn for_javascript(input: &Input) -> Self {
        Self::new(input, long_integers::mark)
    }

    fn new(input: &Input, prepare_json: fn(&str) -> String) -> Self {
        let Input { request, response, environment, variables, watched } = input;
        let body = response.as_ref().map_or("", |response| &response.body);
        let body_is_json = response.as_ref().is_some_and(|response| response.body_is_json && is_json(body));
        let view = json!({
            "request": {
                "method": request.method,
                "url": request.url,
                "headers": request.headers,
                "queryParams": request.query,
                "pathParams": request.path,
                "body": request.body,
            },
            "response": response.as_ref().map(|response| json!({
                "status": response.status,
                "statusText": response.status_text,
                "headers": headers(response),
                "cookies": if response.cookies.is_null() { json!({}) } else { response.cookies.clone() },
                "time": response.time_ms,
                "size": response.size,
            })),
            "bodyIsJson": body_is_json,
            "environment": environment,
            "variables": variables,
            "watched": watched,
            "operators": operators::SPELLINGS,
        });
        let body = if body_is_json { prepare_json(body) } else { body.to_owned() };
        Self { input: prepare_json(&view.to_string()), body }
    }
}

pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// One member a name. Cookies may hold commas, so they are joined by newlines.
pub(crate) fn headers(response: &Response) -> Value {
    let mut headers = Map::new();
    for (name, value) in &response.headers {
        if let Some(Value::String(joined)) = headers.get_mut(name) {
            joined.extend([if name == "set-cookie" { "\n" } else { ", " }, value]);
        } else {
            headers.insert(name.clone(), value.as_str().into());
        }
    }
    headers.into()
}
