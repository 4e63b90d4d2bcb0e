//! Keeps credentials out of all that is shown or stored. This prevents accidents; it is no barrier.

use crate::{Captured, json_text, request};
use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use indexmap::IndexMap;
use serde_json::Value;
use std::sync::OnceLock;
use voiden_ls_project::{Environment, has_secret_name};

pub(crate) const HIDDEN: &str = "***";

/// Secret values, each with what to show in its place.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    values: IndexMap<String, String>,
    /// Besides the usual ones, in lower case.
    credential_headers: Vec<String>,
}

impl Secrets {
    /// Shorter values would match all over ordinary text.
    pub const MIN_LENGTH: usize = 6;

    pub fn of(environment: &Environment, captured: &Captured) -> Self {
        let mut secrets = Self::default();
        for (name, variable) in environment.variables.iter().filter(|(name, it)| it.is_private || has_secret_name(name))
        {
            secrets.add_variable(name, &variable.value);
        }
        captured.iter().for_each(|(name, value)| secrets.add_captured(name, value));
        secrets
    }

    pub(crate) fn add_variable(&mut self, name: &str, value: &str) {
        self.insert(value, format!("{{{{{name}}}}}"));
    }

    /// Takes whatever has a secret's name, at any depth.
    pub(crate) fn add_captured(&mut self, path: &str, value: &Value) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, it)| self.add_captured(&format!("{path}.{key}"), it));
            }
            Value::Array(items) => items.iter().for_each(|item| self.add_captured(path, item)),
            _ if has_secret_name(path) => self.add_variable(&format!("process.{path}"), &json_text::plain(value)),
            _ => {}
        }
    }

    pub(crate) fn add_credential(&mut self, value: &str) {
        self.insert(value, HIDDEN.to_owned());
    }

    pub(crate) fn add_credential_header(&mut self, name: &str) {
        self.credential_headers.push(name.to_ascii_lowercase());
    }

    fn insert(&mut self, value: &str, shown: String) {
        if value.chars().nth(Self::MIN_LENGTH - 1).is_some() {
            self.values.entry(value.to_owned()).or_insert(shown);
        }
    }

    pub fn is_credential_header(&self, name: &str) -> bool {
        let usual = ["authorization", "proxy-authorization", "cookie", "set-cookie"];
        let mut known = usual.into_iter().chain(self.credential_headers.iter().map(String::as_str));
        has_secret_name(name) || known.any(|it| it.eq_ignore_ascii_case(name))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub(crate) fn occur_in(&self, text: &str) -> bool {
        self.values.keys().any(|value| text.contains(value))
    }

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

/// The forms in which a value travels, or comes back from a server.
fn spellings_of(value: &str) -> Vec<String> {
    let json = json_text::escaped(value);
    let ascii_json = json.chars().map(|c| match c.is_ascii() {
        true => c.to_string(),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    });
    let mut all = vec![
        value.to_owned(),
        request::encoded(value),
        request::encoded(value).replace('\'', "%27"),
        request::encoded_strictly(value),
        url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        ascii_json.collect(),
        json.replace('/', "\\/"),
        json.replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e"),
        json_text::escaped(&json),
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
