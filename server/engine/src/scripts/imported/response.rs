//! A response as `messages.js` takes it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use voiden_ls_model::Response;

/// A binary body beyond this size is given to a script only as text.
const MAX_BINARY_BYTES: usize = 16 << 20;

pub(super) fn text_of(response: &Response) -> String {
    response.text().map_or_else(|| String::from_utf8_lossy(response.body.whole()).into_owned(), str::to_owned)
}

/// All of a response but its text.
pub(super) fn head_of(response: &Response) -> Value {
    let header = Vec::from_iter(
        response.headers.iter().map(|(name, value)| json!({ "key": in_title_case(name), "value": value })),
    );
    let cookies = response.cookies();
    let cookie = |(name, cookie): (&String, &Value)| json!({ "name": name, "value": cookie["value"] });
    let is_given_as_bytes = response.is_binary() && response.body.size() <= MAX_BINARY_BYTES;
    // HTTP/2 has no reason phrase.
    let usual_reason = http::StatusCode::from_u16(response.status).ok().and_then(|code| code.canonical_reason());
    json!({
        "code": response.status,
        "status": if response.status_text.is_empty() { usual_reason.unwrap_or_default() } else { &response.status_text },
        "url": response.url,
        "header": header,
        "cookies": Vec::from_iter(cookies.as_object().into_iter().flatten().map(cookie)),
        "time": response.milliseconds().ceil() as u64,
        "size": response.body.size(),
        "bytes": is_given_as_bytes.then(|| STANDARD.encode(response.body.whole())),
    })
}

/// Names arrive here in lower case. Most servers write them like this, and so scripts expect it.
fn in_title_case(name: &str) -> String {
    let mut title = String::with_capacity(name.len());
    for letter in name.chars() {
        title.push(if title.is_empty() || title.ends_with('-') { letter.to_ascii_uppercase() } else { letter });
    }
    title
}
