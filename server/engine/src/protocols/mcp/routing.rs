//! The headers in which revision 2026-07-28 repeats parts of a request, for gateways to route it by.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;
use voiden_ls_model::json_text;

pub(super) type Headers = Vec<(String, String)>;

pub(super) fn standard_headers(method: &str, params: &Value) -> Headers {
    let mut headers = vec![("Mcp-Method".to_owned(), method.to_owned())];
    if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
        headers.push(("Mcp-Name".to_owned(), header_safe(name)));
    }
    headers
}

/// One header for each argument that the tool's schema marks with `x-mcp-header`.
pub(super) fn parameter_headers(schema: &Value, arguments: &Value) -> Headers {
    let mut headers = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        match (&arguments[name], property["x-mcp-header"].as_str()) {
            (nested @ Value::Object(_), _) => headers.extend(parameter_headers(property, nested)),
            (Value::Null | Value::Array(_), _) | (_, None) => {}
            (value, Some(header)) => {
                headers.push((format!("Mcp-Param-{header}"), header_safe(&json_text::plain(value))));
            }
        }
    }
    headers
}

fn header_safe(text: &str) -> String {
    let is_printable = text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
    if is_printable && text.trim() == text && !text.starts_with("=?") {
        text.to_owned()
    } else {
        format!("=?base64?{}?=", STANDARD.encode(text))
    }
}
