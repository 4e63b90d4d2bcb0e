//! Walks a long JSON list or object as text. A tree of it would take eight to twenty times the memory.

use crate::json_text;
use serde_json::Value;
use std::borrow::Cow;

/// The text of one valid list or object, with nothing around it.
#[derive(Clone, Copy, Debug)]
pub struct LongJson<'a>(pub &'a str);

impl<'a> LongJson<'a> {
    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    /// The text of each item of a list. In an object, keys and values take turns.
    pub fn parts(self) -> impl Iterator<Item = &'a str> {
        let mut rest = &self.0[1..self.0.len() - 1];
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            if rest.is_empty() {
                return None;
            }
            let (part, after) = rest.split_at(measure(rest).length);
            rest = after;
            Some(part)
        })
    }

    /// The same text that its tree would give.
    pub fn compact(self) -> Cow<'a, str> {
        let (mut compact, mut done, mut at) = (String::new(), 0, 0);
        while let Some(skipped) = self.0[at..].find(['"', ' ', '\t', '\r', '\n']) {
            let start = at + skipped;
            let is_string = self.0[start..].starts_with('"');
            at = start + if is_string { json_text::string_length(&self.0[start..]) } else { 1 };
            let token = &self.0[start..at];
            if is_string && !token.contains('\\') {
                continue;
            }
            compact.push_str(&self.0[done..start]);
            if is_string {
                compact.push_str(&parse(token).to_string());
            }
            done = at;
        }
        if done == 0 { Cow::Borrowed(self.0) } else { Cow::Owned(compact + &self.0[done..]) }
    }
}

/// The tree of a text that is known to be JSON within the limit of depth.
pub(crate) fn parse(json: &str) -> Value {
    let repaired = |_| serde_json::from_str(&json_text::without_lone_surrogates(json));
    serde_json::from_str(json).or_else(repaired).unwrap_or_default()
}

/// The value of a text that is known to be a JSON string.
pub(crate) fn string(json: &str) -> Cow<'_, str> {
    if json.contains('\\') { json_text::plain(&parse(json)).into() } else { json[1..json.len() - 1].into() }
}

/// The length of a JSON value's text, and how deeply it nests.
pub(crate) struct Extent {
    length: usize,
    pub depth: usize,
}

/// Measures the valid value that `json` starts with.
pub(crate) fn measure(json: &str) -> Extent {
    let bytes = json.as_bytes();
    if !matches!(bytes.first(), Some(b'"' | b'[' | b'{')) {
        return Extent { length: json.find([',', ' ', '\t', '\r', '\n']).unwrap_or(json.len()), depth: 0 };
    }
    let (mut extent, mut open) = (Extent { length: 0, depth: 0 }, 0);
    loop {
        match bytes[extent.length] {
            b'"' => extent.length += json_text::string_length(&json[extent.length..]) - 1,
            b'[' | b'{' => open += 1,
            b']' | b'}' => open -= 1,
            _ => {}
        }
        extent.length += 1;
        extent.depth = extent.depth.max(open);
        if open == 0 {
            return extent;
        }
    }
}

/// How deeply a tree may nest, by the parser's own limit.
const MAX_DEPTH: usize = 127;

/// Whether a text is JSON that paths can be followed in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    TooDeep,
    Other,
}

impl Syntax {
    pub fn of(text: &str) -> Self {
        if serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() {
            Self::Other
        } else if measure(text.trim()).depth > MAX_DEPTH {
            Self::TooDeep
        } else {
            Self::Json
        }
    }
}
