//! The strings and numbers of a JSON text, each with what its member's name says about it.

use crate::json_text;
use serde::de::IgnoredAny;
use std::borrow::Cow;
use std::ops::Range;
use voiden_ls_project::Secrecy;

/// JSON in a string in JSON, and so on, is followed this far.
pub(super) const MAX_NESTING: usize = 4;

/// A string or a number in a JSON text.
pub(super) struct Scalar<'a> {
    /// Where it is written, with its quotes.
    pub(super) range: Range<usize>,
    pub(super) value: Cow<'a, str>,
    /// The name that it stands under, if that makes it a secret.
    pub(super) secret_name: Option<&'a str>,
}

impl Scalar<'_> {
    pub(super) fn is_secret(&self) -> bool {
        self.secret_name.is_some() && super::scan::is_literal(&self.value)
    }
}

/// The members of a JSON Web Key that are its private part.
const PRIVATE_KEY_PARTS: [&str; 7] = ["d", "p", "q", "dp", "dq", "qi", "k"];

/// An object or a list that is open.
#[derive(Clone, Copy, Default)]
struct Level {
    secrecy: Secrecy,
    is_list: bool,
    /// Whether it holds what is wrong with each field, under that field's name.
    is_in_errors: bool,
    /// Its `id` may be what a cookie would hold.
    is_session: bool,
    /// What its `name` or `key` member says about its `value` member.
    label: Secrecy,
}

/// Whether `text` is objects or lists, of which the last may be cut off.
pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        && serde_json::Deserializer::from_str(text)
            .into_iter::<IgnoredAny>()
            .find_map(Result::err)
            .is_none_or(|error| error.is_eof())
}

/// Calls `visit` for each value, and not for keys. `json` passes [`is_json`].
pub(super) fn each<'a>(json: &'a str, mut visit: impl FnMut(Scalar<'a>)) {
    let (mut outer, mut level) = (Vec::new(), Level::default());
    let (mut key, mut written_key) = (Cow::Borrowed(""), "");
    let has_web_key = json.contains("\"kty\"");
    let mut at = 0;
    while let Some(&byte) = json.as_bytes().get(at) {
        let start = at;
        at += match byte {
            b'"' => json_text::string_length(&json[at..]),
            b'-' | b'0'..=b'9' => json[at..].bytes().take_while(|it| b"0123456789+-.eE".contains(it)).count(),
            _ => 1,
        };
        match byte {
            b'{' | b'[' => {
                let is_in_errors = level.is_in_errors || key.to_ascii_lowercase().contains("error");
                let inner = Level {
                    secrecy: level.of(&key),
                    is_list: byte == b'[',
                    is_in_errors,
                    is_session: key.eq_ignore_ascii_case("session"),
                    ..Level::default()
                };
                outer.push(std::mem::replace(&mut level, inner));
            }
            b'}' | b']' => level = outer.pop().unwrap_or_default(),
            b'"' if json[at..].trim_start().starts_with(':') => {
                (key, written_key) = (decoded(&json[start..at]), json[start..at].trim_matches('"'));
            }
            b'"' | b'-' | b'0'..=b'9' => {
                let value = decoded(&json[start..at]);
                if !level.is_list && (key.eq_ignore_ascii_case("name") || key.eq_ignore_ascii_case("key")) {
                    level.label = Secrecy::of(&value);
                }
                if !level.is_list && key.eq_ignore_ascii_case("value") {
                    level.label = level.label.max(label_after(&json[at..]));
                }
                let is_message = (level.is_list || level.is_in_errors) && value.matches(' ').count() > 1;
                let is_key_part = has_web_key && PRIVATE_KEY_PARTS.contains(&&*key);
                // A language model's token starts with its blank.
                let is_secret = (is_key_part || level.of(&key).hides(&value)) && !is_message && !value.starts_with(' ');
                visit(Scalar { range: start..at, value, secret_name: is_secret.then_some(written_key) });
            }
            _ => {}
        }
    }
}

impl Level {
    /// The secrecy of the value that follows `key`.
    fn of(&self, key: &str) -> Secrecy {
        if self.is_list {
            self.secrecy
        } else if key.eq_ignore_ascii_case("value") {
            self.secrecy.max(self.label)
        } else if self.is_session && key.eq_ignore_ascii_case("id") {
            Secrecy::IfRandom
        } else {
            self.secrecy.member(key)
        }
    }
}

/// What the next member says about a `value`, as in `"value": "...", "name": "DB_PASSWORD"`.
fn label_after(json: &str) -> Secrecy {
    let rest = json.trim_start().strip_prefix(',').unwrap_or_default().trim_start();
    let named = ["\"name\"", "\"key\"", "\"Name\"", "\"Key\""].iter().find_map(|key| rest.strip_prefix(key));
    let label = named.and_then(|rest| rest.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"'));
    label.and_then(|label| label.split('"').next()).map(Secrecy::of).unwrap_or_default()
}

/// A string that is cut off is taken as it is written.
fn decoded(token: &str) -> Cow<'_, str> {
    let Some(inside) = token.strip_prefix('"') else { return Cow::Borrowed(token) };
    let inside = inside.strip_suffix('"').unwrap_or(inside);
    if !inside.contains('\\') {
        return Cow::Borrowed(inside);
    }
    serde_json::from_str(&json_text::without_lone_surrogates(token)).map_or(Cow::Borrowed(inside), Cow::Owned)
}
