//! The forms in which a value travels, or comes back from a server.

use super::Secrets;
use crate::{json_text, percent, xml_text};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

pub(super) fn spellings_of(value: &str) -> Vec<String> {
    let json = json_text::escaped(value);
    let ascii_json = json.chars().map(|c| {
        if c.is_ascii() {
            c.to_string()
        } else {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
    });
    let mut all = vec![
        value.to_owned(),
        percent::encoded(value),
        percent::encoded(value).replace('\'', "%27"),
        percent::encoded_strictly(value),
        url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        with_lower_case_escapes(&percent::encoded_strictly(value)),
        xml_text::escaped(value).replace('/', "&#x2F;"),
        ascii_json.collect(),
        json.replace('/', "\\/"),
        json.replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e"),
        json_text::escaped(&json),
        xml_text::escaped(value),
        value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        json,
        STANDARD.encode(value),
    ];
    // Written into a URL as it is, a value is encoded only as far as its place there demands.
    if let Ok(url) = url::Url::parse(&format!("http://h/{value}?{value}")) {
        all.extend([&url.path()[1..], url.query().unwrap_or_default()].map(str::to_owned));
    }
    // Inside longer Base64, the value may start at any of three offsets. The characters at its edges depend on its neighbours.
    for offset in 0..3_usize {
        let shifted = [&[0; 2][..offset], value.as_bytes()].concat();
        let own_characters = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
        all.extend([STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|it| it.encode(&shifted)[own_characters.clone()].to_owned()));
    }
    all.retain(|spelling| spelling.len() >= Secrets::MIN_LENGTH);
    all
}

/// Spells `%2F` as `%2f`.
fn with_lower_case_escapes(encoded: &str) -> String {
    let mut text = encoded.to_owned();
    for (percent, _) in encoded.match_indices('%') {
        text[percent..percent + 3].make_ascii_lowercase();
    }
    text
}
