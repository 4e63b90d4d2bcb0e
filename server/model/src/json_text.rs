//! JSON as text, where parsing it would lose digits, order or templates.

use serde_json::Value;

/// Indenting without a limit would take memory that grows with the square of the depth.
const MAX_INDENT: usize = 32;

/// Follows a text piece by piece, to tell whether a place is inside a JSON string.
#[derive(Default)]
pub struct StringTracker {
    pub in_string: bool,
    after_backslash: bool,
}

impl StringTracker {
    pub fn pass(&mut self, text: &str) {
        for byte in text.bytes() {
            self.in_string ^= byte == b'"' && !self.after_backslash;
            self.after_backslash = byte == b'\\' && !self.after_backslash;
        }
    }
}

/// Gives `text` as it has to be written between the quotes of a JSON string.
pub fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

pub(crate) fn fits_in_string(text: &str) -> bool {
    serde_json::from_str::<String>(&format!("\"{text}\"")).is_ok()
}

/// A string as it is, anything else as compact JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Removes `//` and `/* */` comments. Like Voiden, it spares text in single quotes too.
pub fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['"', '\'', '/']) {
        let (before, token) = rest.split_at(start);
        let (length, is_comment) = match token.as_bytes() {
            [b'/', b'/', ..] => (token.find('\n').unwrap_or(token.len()), true),
            [b'/', b'*', ..] => token[2..].find("*/").map_or((token.len(), false), |end| (end + 4, true)),
            [b'/', ..] => (1, false),
            _ => (string_length(token), false),
        };
        kept.push_str(before);
        kept.push_str(if is_comment { "" } else { &token[..length] });
        rest = &token[length..];
    }
    kept + rest
}

/// The length of the quoted string that `text` starts with.
pub fn string_length(text: &str) -> usize {
    closing_quote(&text.as_bytes()[1..], text.as_bytes()[0]).map_or(text.len(), |index| index + 2)
}

pub(crate) fn closing_quote(inside: &[u8], quote: u8) -> Option<usize> {
    let mut after_backslash = false;
    inside.iter().position(|&byte| {
        let closes = byte == quote && !after_backslash;
        after_backslash = byte == b'\\' && !after_backslash;
        closes
    })
}

/// Valid JSON, with U+FFFD for the half characters that servers leave when they cut a string. Rust cannot hold those.
pub fn without_lone_surrogates(json: &str) -> String {
    let half = |text: &str| {
        let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xd800..0xe000).contains(&unit).then_some(unit < 0xdc00)
    };
    let mut repaired = json.to_owned();
    let mut done = 0;
    while let Some(start) = json.get(done..).and_then(|rest| rest.find('\\')).map(|index| done + index) {
        done = match half(&json[start..]) {
            None => start + 2,
            Some(true) if half(&json[start + 6..]) == Some(false) => start + 12,
            Some(_) => {
                repaired.replace_range(start..start + 6, "\\ufffd");
                start + 6
            }
        };
    }
    repaired
}

/// Objects merge member by member; anything else is replaced.
pub fn merge(base: &mut Value, overlay: Value) {
    match (base, overlay) {
        (Value::Object(base), Value::Object(overlay)) => {
            for (key, value) in overlay {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, overlay) => *base = overlay,
    }
}

/// Indents valid JSON. Only white space changes, so every number, escape and repeated key stays as it was sent.
pub fn indented(json: &str) -> String {
    let mut out = String::with_capacity(json.len() * 2);
    let mut depth = 0_usize;
    let mut rest = json.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(if first == '"' { string_length(rest) } else { first.len_utf8() });
        rest = after.trim_start();
        out.push_str(token);
        let (opens, closes_next) = (matches!(first, '{' | '['), rest.starts_with(['}', ']']));
        if opens {
            depth += 1;
        }
        if closes_next {
            depth = depth.saturating_sub(1);
        }
        if first == ':' {
            out.push(' ');
        } else if first == ',' || opens != closes_next {
            out.push('\n');
            out.push_str(&"  ".repeat(depth.min(MAX_INDENT)));
        }
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_go_and_strings_stay() {
        let text = "{ // one\n\"a\": \"http://x\\\\\", /* two */ \"b\": '/*', \"c\": \"\\\"//\" }";
        assert_eq!(super::without_comments(text), "{ \n\"a\": \"http://x\\\\\",  \"b\": '/*', \"c\": \"\\\"//\" }");
    }

    #[test]
    fn indenting_changes_only_white_space() {
        let expected = "{\n  \"a\": [\n    1.50,\n    {},\n    1E5\n  ],\n  \"a\": \"\\u00e9, {\"\n}";
        assert_eq!(super::indented(r#" {"a":[1.50, { },1E5],"a":"\u00e9, {"}"#), expected);
    }
}
