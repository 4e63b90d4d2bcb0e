//! Hides secrets in text, JSON and headers.

use super::spellings::spellings_of;
use super::{HIDDEN, Secrets};
use crate::json_text;
use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use indexmap::IndexMap;
use serde_json::Value;
use std::sync::OnceLock;

impl Secrets {
    pub fn mask(&self) -> Mask<'_> {
        Mask { hiding: Some(Hiding { secrets: self, finder: OnceLock::new() }) }
    }

    /// With what to show for each of its patterns.
    fn finder(&self) -> (AhoCorasick, Vec<&str>) {
        let mut spellings = IndexMap::new();
        for (value, shown) in &self.values {
            for spelling in spellings_of(value) {
                spellings.entry(spelling).or_insert(shown.as_str());
            }
        }
        // The default, a DFA, takes longer to build than a whole run does.
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .build(spellings.keys());
        let finder = finder.expect("secrets are far below the size that the matcher refuses");
        (finder, spellings.into_values().collect())
    }
}

/// Replaces secrets in text. The default one hides nothing, for a person who asked to see them.
#[derive(Default)]
pub struct Mask<'a> {
    hiding: Option<Hiding<'a>>,
}

struct Hiding<'a> {
    secrets: &'a Secrets,
    /// Built when it is first needed, which without secrets is never.
    finder: OnceLock<(AhoCorasick, Vec<&'a str>)>,
}

impl Mask<'_> {
    pub fn text(&self, text: &str) -> String {
        let Some(Hiding { secrets, finder }) = self.hiding.as_ref().filter(|it| !it.secrets.values.is_empty()) else {
            return text.to_owned();
        };
        let (finder, shown) = finder.get_or_init(|| secrets.finder());
        let is_json = text.trim_start().starts_with(['{', '[']);
        let mut masked = String::with_capacity(text.len());
        finder.replace_all_with(text, &mut masked, |found, secret, masked| {
            let is_key = is_json && is_in_json_key(&text.as_bytes()[found.end()..]);
            masked.push_str(if is_key { secret } else { shown[found.pattern()] });
            true
        });
        masked
    }

    /// For a text that was cut off. Its end is dropped, since that may be the first part of a secret.
    pub(crate) fn start_of_text(&self, text: &str) -> String {
        let mut masked = self.text(text);
        let finder = self.hiding.as_ref().and_then(|hiding| hiding.finder.get());
        let doubtful =
            finder.map_or(0, |(finder, _)| finder.max_pattern_len() + char::REPLACEMENT_CHARACTER.len_utf8());
        let end = (0..=masked.len().saturating_sub(doubtful)).rfind(|end| masked.is_char_boundary(*end));
        masked.truncate(end.unwrap_or(0));
        masked
    }

    pub fn value(&self, value: &Value) -> Value {
        match value {
            Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), self.value(value))).collect(),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::String(text) => self.text(text).into(),
            other => {
                let (text, masked) = (other.to_string(), self.text(&other.to_string()));
                if masked == text { other.clone() } else { masked.into() }
            }
        }
    }

    /// Hides a value that is secret by its position, however short. A variable's name may show instead.
    pub fn credential(&self, text: &str) -> String {
        let masked = self.text(text);
        let is_name = masked != text && masked.starts_with("{{") && masked.find("}}") == Some(masked.len() - 2);
        if is_name || text.is_empty() || self.hiding.is_none() { masked } else { HIDDEN.to_owned() }
    }

    pub fn header(&self, name: &str, value: &str) -> String {
        if !self.hiding.as_ref().is_some_and(|it| it.secrets.is_credential_header(name)) {
            return self.text(value);
        }
        let cookie = |pair: &str| match pair.split_once('=') {
            Some((name, value)) => format!("{name}={}", self.credential(value)),
            None => self.credential(pair),
        };
        match (name.to_ascii_lowercase().as_str(), value.split_once(' ')) {
            ("cookie", _) => value.split(';').map(cookie).collect::<Vec<_>>().join(";"),
            ("set-cookie", _) => {
                let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
                cookie(pair) + &self.text(attributes)
            }
            ("authorization" | "proxy-authorization", Some((scheme, rest))) => {
                format!("{} {}", self.text(scheme), self.credential(rest))
            }
            _ => self.credential(value),
        }
    }

    pub fn is_revealing(&self) -> bool {
        self.hiding.is_none()
    }
}

/// Whether the string that `rest` is the remainder of has a colon after it.
fn is_in_json_key(rest: &[u8]) -> bool {
    const LONGEST_KEY: usize = 128;
    let end = json_text::closing_quote(&rest[..rest.len().min(LONGEST_KEY)], b'"');
    end.is_some_and(|end| rest[end + 1..].trim_ascii_start().starts_with(b":"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;

    fn secrets(value: &str) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add_variable("KEY", value);
        secrets
    }

    #[test]
    fn a_secret_is_found_in_every_encoding() {
        let secret = "p@ss \"wörd\"/+1";
        let secrets = secrets(secret);
        for written in
            [secret, "p%40ss%20%22w%C3%B6rd%22%2F%2B1", "p%40ss+%22w%C3%B6rd%22%2F%2B1", r#"p@ss \"w\u00f6rd\"/+1"#]
        {
            assert_eq!(secrets.mask().text(&format!("<{written}>")), "<{{KEY}}>");
        }
        for prefix in ["", "u:", "us:", "use:"] {
            assert!(
                secrets.mask().text(&STANDARD.encode(format!("{prefix}{secret}!"))).contains("{{KEY}}"),
                "{prefix}"
            );
        }
    }

    #[test]
    fn short_values_and_json_keys_are_left_alone() {
        assert_eq!(secrets("abc").mask().text("abc"), "abc");
        assert_eq!(
            secrets("password").mask().text(r#"{"password_hint" : "password"}"#),
            r#"{"password_hint" : "{{KEY}}"}"#
        );
    }

    #[test]
    fn credential_headers_are_hidden_by_position() {
        let secrets = secrets("known-value");
        let mask = secrets.mask();
        assert_eq!(mask.header("Authorization", "Bearer abc"), "Bearer ***");
        assert_eq!(mask.header("Authorization", "Bearer known-value"), "Bearer {{KEY}}");
        assert_eq!(mask.header("Cookie", "a=1; b=known-value"), "a=***; b={{KEY}}");
        assert_eq!(mask.header("set-cookie", "sid=1; Path=/"), "sid=***; Path=/");
        assert_eq!(mask.header("X-Api-Key", "1"), "***");
    }
}
