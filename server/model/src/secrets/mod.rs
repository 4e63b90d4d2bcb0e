//! Keeps credentials out of all that is shown or stored. This prevents accidents; it is no barrier.
//!
//! A value is secret by its source, its name, its use or its shape. [`Secrets`] holds the values that are known, so that
//! they are hidden wherever they turn up. A [`Mask`] also hides what a text itself shows to be secret.

mod finder;
mod headers;
mod json_scalars;
mod markup;
mod mask;
mod places;
mod scan;
mod shapes;
mod spellings;

pub use mask::Mask;
pub use places::{CredentialPlace, Credentials, credential_places, searched_texts};
pub use scan::find_secrets;

use crate::captured::{Captured, SectionCaptures};
use crate::scoped::{self, Scope};
use crate::{json_text, value_path};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use voiden_ls_format::template::{self, Source};
use voiden_ls_project::{Environment, Secrecy, has_secret_name};

pub const HIDDEN: &str = "***";
/// How many secrets are learned. A further one is still hidden where it stands, but is not looked for elsewhere.
const MAX_LEARNED: usize = 1000;

/// A value that is only a reference hides nothing. What it stands for is added when it has been filled in.
fn is_reference(value: &str) -> bool {
    template::references(value).any(|it| it.span.range().len() == value.len())
}

/// Secret values, each with what to show in its place.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    values: IndexMap<String, String>,
    /// How many of them, from the first, are the environment's.
    lasting_count: usize,
    /// The names of credential headers besides those with a secret's name, in lower case.
    credential_headers: Vec<String>,
}

impl Secrets {
    /// Shorter values would match all over ordinary text.
    pub(crate) const MIN_LENGTH: usize = 6;

    pub fn is_long_enough(value: &str) -> bool {
        value.chars().nth(Self::MIN_LENGTH - 1).is_some()
    }

    /// The values that are secret by their source or their name.
    pub fn of(environment: &Environment, captured: &Captured) -> Self {
        let mut secrets = Self::default();
        for (name, variable) in &environment.variables {
            if Self::is_long_enough(&variable.value) && environment.is_secret(name) {
                secrets.add_variable(name, &variable.value);
            }
        }
        secrets.lasting_count = secrets.values.len();
        for (name, value) in captured {
            secrets.add_set_in(environment, name, value);
        }
        secrets
    }

    /// Takes a captured variable. What a script puts in the place of a private variable is private too.
    pub(crate) fn add_set_in(&mut self, environment: &Environment, name: &str, value: &Value) {
        self.add_captured(name, value);
        if let Some((_, name)) = scoped::split(name)
            && environment.variables.get(name).is_some_and(|variable| variable.is_private)
        {
            self.add_variable(name, &json_text::plain(value));
        }
    }

    /// Takes the values that are secret by their use.
    pub fn add_used(&mut self, credentials: &Credentials, environment: &Environment, captured: &Captured) {
        for source in credentials.sources() {
            match source {
                Source::Environment(name) => {
                    if let Some(variable) = environment.variables.get(name) {
                        self.add_variable(name, &variable.value);
                    }
                    for value in
                        Scope::STRONGEST_FIRST.iter().filter_map(|scope| captured.get(&scope.key(name))?.as_str())
                    {
                        self.add_variable(name, value);
                    }
                }
                Source::Captured(path) => {
                    if let Some(value) = SectionCaptures::after(captured).at_path(path) {
                        self.add_variable(&format!("process.{path}"), &json_text::plain(&value));
                    }
                }
                Source::Exchange | Source::Faker(_) => {}
            }
        }
        for value in credentials.literals().filter(|value| !is_commonplace(value)) {
            self.add_credential(value);
        }
    }

    pub(crate) fn add_variable(&mut self, name: &str, value: &str) {
        if is_reference(value) {
            return;
        }
        let shown = format!("{{{{{name}}}}}");
        self.insert(value, &shown);
        // JSON is masked value by value, so a secret that is a JSON document has to be known by its values.
        if json_scalars::is_json(value) {
            json_scalars::each(value, |scalar| self.insert(&scalar.value, &shown));
        }
    }

    /// Whether a captured value has a secret's name, or holds something that has.
    pub fn are_in_captured(name: &str, value: &Value) -> bool {
        let mut secrets = Self::default();
        secrets.add_captured(name, value);
        !secrets.values.is_empty()
    }

    /// Takes whatever has a secret's name, at any depth.
    pub(crate) fn add_captured(&mut self, name: &str, value: &Value) {
        match scoped::split(name) {
            Some((_, name)) => self.add_members(&mut name.to_owned(), Secrecy::of(name), value),
            None => self.add_members(&mut format!("process.{name}"), Secrecy::of(name), value),
        }
    }

    fn add_members(&mut self, path: &mut String, secrecy: Secrecy, value: &Value) {
        match value {
            Value::Object(members) => {
                let length = path.len();
                for (key, member) in members {
                    path.extend([".", key]);
                    self.add_members(path, secrecy.member(key), member);
                    path.truncate(length);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.add_members(path, secrecy, item);
                }
            }
            _ if secrecy == Secrecy::Ordinary => {}
            _ if secrecy.hides(&json_text::plain(value)) => self.add_variable(path, &json_text::plain(value)),
            _ => {}
        }
    }

    pub fn add_credential(&mut self, value: &str) {
        if !is_reference(value) {
            self.insert(value, HIDDEN);
        }
    }

    /// Takes a value that was read at `path`, if the path's last names say that it is secret.
    pub(crate) fn add_read_at(&mut self, path: &str, value: &Value) {
        if Self::is_secret_at(path, value) && !value.as_str().is_some_and(|text| text.contains(' ')) {
            self.add_credential(&json_text::plain(value));
        }
    }

    /// Whether a text or a number is secret by the last names of the path that leads to it.
    pub fn is_secret_at(mut path: &str, value: &Value) -> bool {
        let mut secrecy = Secrecy::Ordinary;
        while let Some((step, rest)) = value_path::split_first(path) {
            if step.parse::<usize>().is_err() {
                secrecy = secrecy.member(step);
            }
            path = rest;
        }
        match value {
            Value::String(text) => secrecy.hides(text),
            Value::Number(number) => Self::is_long_enough(number.as_str()) && secrecy.hides(number.as_str()),
            _ => false,
        }
    }

    /// Takes a piece that has been cut out of a text, if it is a piece of a secret.
    pub(crate) fn add_part(&mut self, part: &str) {
        if !is_commonplace(part) && self.values().any(|secret| secret.contains(part)) {
            self.add_credential(part);
        }
    }

    /// Takes what an encoded secret has been decoded to, and the secrets that any decoded text shows.
    pub(crate) fn add_decoded(&mut self, encoded: &str, decoded: &str) {
        if self.contains(encoded) {
            self.add_credential(decoded);
        }
        self.learn_received(&[decoded], []);
    }

    pub fn add_credential_header(&mut self, name: &str) {
        self.credential_headers.push(name.to_ascii_lowercase());
    }

    /// Takes the secrets that a server has sent. A plain word or number among them is hidden only where it stands,
    /// since `"password": "required"` and `Set-Cookie: user_id=100234` say nothing about that value elsewhere.
    pub fn learn_received<'a>(&mut self, texts: &[&str], headers: impl IntoIterator<Item = (&'a str, &'a str)>) {
        let mut received = Self { credential_headers: self.credential_headers.clone(), ..Self::default() };
        for text in texts {
            received.learn(text);
        }
        for (name, value) in headers {
            received.learn_header(name, value);
        }
        for value in received.values().filter(|value| !is_commonplace(value)) {
            self.add_credential(value);
        }
    }

    /// Takes the secrets in a URL or a body.
    pub fn learn(&mut self, text: &str) {
        self.learn_nested(text, 0);
    }

    fn learn_nested(&mut self, text: &str, depth: usize) {
        if self.values.len() >= MAX_LEARNED || text.len() < Self::MIN_LENGTH {
            return;
        }
        if depth < json_scalars::MAX_NESTING && json_scalars::is_json(text) {
            return json_scalars::each(text, |scalar| {
                if scalar.is_secret() && self.values.len() < MAX_LEARNED {
                    self.add_credential(&scalar.value[scan::scheme_length(&scalar.value)..]);
                } else {
                    self.learn_nested(&scalar.value, depth + 1);
                }
            });
        }
        for found in find_secrets(text).into_iter().take(MAX_LEARNED) {
            let written = &text[found.range];
            // It may come back decoded, whichever way it was encoded here.
            for spelling in [written.to_owned(), written.replace('+', " ")] {
                self.add_credential(&percent_decode_str(&spelling).decode_utf8_lossy());
            }
            self.add_credential(&serde_json::from_str::<String>(&format!("\"{written}\"")).unwrap_or_default());
            self.add_credential(written);
        }
    }

    /// Takes the credentials in a header of a request or a response.
    pub fn learn_header(&mut self, name: &str, value: &str) {
        if !self.is_credential(name, value) {
            return self.learn(value);
        }
        for slot in headers::slots(name, value).into_iter().filter(|slot| !slot.is_ordinary) {
            let credential = &value[slot.range];
            if scan::is_literal(credential) {
                self.add_credential(credential);
                self.add_credential(&percent_decode_str(credential.trim_matches('"')).decode_utf8_lossy());
            }
        }
        if let Some(login) = value.strip_prefix("Basic ").and_then(|it| STANDARD.decode(it).ok())
            && let Some((user, password)) = String::from_utf8_lossy(&login).split_once(':')
        {
            self.add_credential(if password.is_empty() { user } else { password });
        }
    }

    fn insert(&mut self, value: &str, shown: &str) {
        // A variable's name says more than the stars do.
        if Self::is_long_enough(value) && self.values.get(value).is_none_or(|earlier| earlier == HIDDEN) {
            self.values.insert(value.to_owned(), shown.to_owned());
        }
    }

    /// Whether a header of this name carries a credential, whatever its value.
    pub fn is_credential_header(&self, name: &str) -> bool {
        has_secret_name(name) || self.credential_headers.iter().any(|it| it.eq_ignore_ascii_case(name))
    }

    fn is_credential(&self, name: &str, value: &str) -> bool {
        Secrecy::of(name).hides(value) || self.credential_headers.iter().any(|it| it.eq_ignore_ascii_case(name))
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// The secrets that no variable holds.
    pub fn unnamed_values(&self) -> impl Iterator<Item = &str> {
        let unnamed = self.values.iter().filter(|(value, shown)| *shown == HIDDEN && !is_commonplace(value));
        unnamed.map(|(value, _)| value.as_str())
    }

    pub fn contains(&self, value: &str) -> bool {
        self.values.contains_key(value)
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.values.keys().any(|value| text.contains(value))
    }
}

/// Whether a value is a short word or number, which ordinary data is full of.
fn is_commonplace(value: &str) -> bool {
    const LONGEST: usize = 11;
    let is_word = value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) && value.starts_with(char::is_alphabetic);
    value.len() <= LONGEST && (is_word || value.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte)))
}
