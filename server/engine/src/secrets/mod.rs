//! Keeps credentials out of all that is shown or stored. This prevents accidents; it is no barrier.

mod mask;
mod spellings;

pub use mask::Mask;

use crate::{Captured, json_text};
use indexmap::IndexMap;
use serde_json::Value;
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
        for (name, variable) in environment.variables.iter().filter(|(name, _)| environment.is_secret(name)) {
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
}
