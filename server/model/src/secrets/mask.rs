//! Hides secrets in text, JSON and headers.

use super::finder::Finder;
use super::{HIDDEN, Secrets, headers, is_reference, json_scalars, scan};
use serde_json::Value;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

impl Secrets {
    pub fn mask(&self) -> Mask<'_> {
        Mask { hiding: Some(Hiding { secrets: self, finders: OnceLock::new() }) }
    }

    /// The environment's secrets are the same for many runs, and those that a run has learned are few.
    fn finders(&self) -> Vec<Arc<Finder>> {
        let (lasting, learned) = self.values.as_slice().split_at(self.lasting_count);
        let mut finders = Vec::new();
        if !lasting.is_empty() {
            finders.push(Finder::cached(lasting));
        }
        if !learned.is_empty() {
            finders.push(Arc::new(Finder::new(learned)));
        }
        finders
    }
}

/// Replaces secrets in text. The default one hides nothing, for a person who asked to see them.
#[derive(Default)]
pub struct Mask<'a> {
    hiding: Option<Hiding<'a>>,
}

/// The known secrets of a mask, with the means to find them.
struct Hiding<'a> {
    secrets: &'a Secrets,
    /// Built when they are first needed, which without secrets is never.
    finders: OnceLock<Vec<Arc<Finder>>>,
}

impl Hiding<'_> {
    fn text(&self, text: &str, depth: usize) -> String {
        if text.len() < Secrets::MIN_LENGTH {
            return text.to_owned();
        }
        if depth < json_scalars::MAX_NESTING && json_scalars::is_json(text) {
            return self.json(text, depth);
        }
        let mut hidden = self.known_in(text);
        hidden.extend(scan::find_secrets(text).into_iter().map(|found| (found.range, HIDDEN)));
        hidden.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let mut masked = String::with_capacity(text.len());
        let mut done = 0;
        for (range, shown) in hidden {
            if range.start >= done {
                masked.extend([&text[done..range.start], shown]);
            }
            done = done.max(range.end);
        }
        masked + &text[done..]
    }

    /// Masks a JSON text. Only values change, and each one that does becomes a string, so JSON stays JSON.
    fn json(&self, json: &str, depth: usize) -> String {
        let mut masked = String::with_capacity(json.len());
        let mut done = 0;
        json_scalars::each(json, |scalar| {
            let shown = if scalar.is_secret() {
                let (scheme, credential) = scalar.value.split_at(scan::scheme_length(&scalar.value));
                format!("{scheme}{}", self.credential(credential))
            } else {
                self.text(&scalar.value, depth + 1)
            };
            if shown != scalar.value {
                masked.push_str(&json[done..scalar.range.start]);
                masked.push_str(&Value::from(shown).to_string());
                done = scalar.range.end;
            }
        });
        masked + &json[done..]
    }

    fn known_in(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut found = Vec::new();
        for finder in self.finders.get_or_init(|| self.secrets.finders()) {
            found.extend(finder.find_in(text));
        }
        found
    }

    fn credential<'t>(&'t self, text: &'t str) -> &'t str {
        match self.known_in(text).into_iter().find(|(range, _)| range.len() == text.len()) {
            Some((_, shown)) => shown,
            None if text.is_empty() || is_reference(text) => text,
            None => HIDDEN,
        }
    }
}

impl Mask<'_> {
    pub fn text(&self, text: &str) -> String {
        self.hiding.as_ref().map_or_else(|| text.to_owned(), |hiding| hiding.text(text, 0))
    }

    /// Masks a body as [`Mask::text`] does, except that one JSON number stays JSON too.
    pub fn body(&self, text: &str) -> String {
        let masked = self.text(text);
        if masked != text && text.trim().parse::<f64>().is_ok() {
            Value::from(masked.trim()).to_string()
        } else {
            masked
        }
    }

    /// Masks a text that was cut off. Its end is dropped, since that may be the first part of a secret.
    pub(crate) fn start_of_text(&self, text: &str) -> String {
        let mut masked = self.text(text);
        let finders = self.hiding.iter().filter_map(|hiding| hiding.finders.get()).flatten();
        let longest = finders.map(|finder| finder.longest_spelling()).max();
        let unsafe_length = longest.map_or(0, |length| length + char::REPLACEMENT_CHARACTER.len_utf8());
        let end = (0..=masked.len().saturating_sub(unsafe_length)).rfind(|end| masked.is_char_boundary(*end));
        masked.truncate(end.unwrap_or(0));
        masked
    }

    pub fn value(&self, value: &Value) -> Value {
        if let Value::String(text) = value {
            return self.text(text).into();
        }
        let text = value.to_string();
        match self.body(&text) {
            masked if masked == text => value.clone(),
            masked => serde_json::from_str(&masked).unwrap_or_else(|_| masked.into()),
        }
    }

    /// Hides a value that is secret by its position, however short. A variable's name may show instead.
    pub fn credential(&self, text: &str) -> String {
        self.hiding.as_ref().map_or(text, |hiding| hiding.credential(text)).to_owned()
    }

    pub fn header(&self, name: &str, value: &str) -> String {
        if !self.hiding.as_ref().is_some_and(|it| it.secrets.is_credential(name, value)) {
            return self.text(value);
        }
        let mut masked = String::new();
        let mut done = 0;
        for slot in headers::slots(name, value) {
            masked.push_str(&self.text(&value[done..slot.range.start]));
            done = slot.range.end;
            masked.push_str(&self.credential(&value[slot.range]));
        }
        masked + &self.text(&value[done..])
    }

    pub fn is_revealing(&self) -> bool {
        self.hiding.is_none()
    }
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
    fn masked_json_stays_json() {
        let secrets = secrets("12345678");
        let json = r#"{"id":12345678,"token":{"value":"a\"bcdef","type":"bearer"},"max_tokens":1000000,"secret":true,
            "errors":{"password":["is far too short"]},"env":[{"name":"DB_PASS","value":"abcdef"}],
            "inner":"{\"password\":1234567}"}"#;
        let expected = r#"{"id":"{{KEY}}","token":{"value":"***","type":"bearer"},"max_tokens":1000000,"secret":true,
            "errors":{"password":["is far too short"]},"env":[{"name":"DB_PASS","value":"***"}],
            "inner":"{\"password\":\"***\"}"}"#;
        assert_eq!(secrets.mask().text(json), expected);
        assert_eq!(secrets.mask().text(expected), expected);
        assert_eq!(secrets.mask().body("12345678"), r#""{{KEY}}""#);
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
