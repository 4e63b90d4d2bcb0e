//! The captured variables as one section sees them: those from before it, which it does not copy, and its own changes.

use crate::value_path::{self, Matching};
use indexmap::IndexMap;
use serde_json::Value;
use std::borrow::Cow;
use voiden_ls_format::template;

/// Captured variables by name.
pub type Captured = serde_json::Map<String, Value>;

/// The captured variables from before a section, with its own changes on top.
#[derive(Clone)]
pub struct SectionCaptures<'a> {
    pub earlier: &'a Captured,
    /// What the section has set. No value means that the name is unset.
    changes: IndexMap<String, Option<Value>>,
}

impl<'a> SectionCaptures<'a> {
    pub fn after(earlier: &'a Captured) -> Self {
        Self { earlier, changes: IndexMap::new() }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.changes.get(name).map_or_else(|| self.earlier.get(name), Option::as_ref)
    }

    /// The variable of this name, or else one whose name differs only in letter case.
    fn get_in_any_case(&self, name: &str) -> Option<&Value> {
        let namesake = || self.entries().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        // Another client's script puts the name of a scope ahead of that of its variable.
        let scoped = || self.entries().find(|(key, _)| key.split_once(':').is_some_and(|(_, rest)| rest == name));
        self.get(name).or_else(namesake).or_else(|| Some(scoped()?.1))
    }

    /// The variable that a path starts at, and the rest of the path. A name may itself hold dots.
    pub(crate) fn root_of<'p>(&self, path: &'p str) -> (Option<&Value>, &'p str) {
        let name = template::captured_name(path);
        match self.get(path) {
            Some(value) => (Some(value), ""),
            None => (self.get_in_any_case(name), &path[name.len()..]),
        }
    }

    /// The value of `{{process.PATH}}`.
    pub(crate) fn at_path(&self, path: &str) -> Option<Cow<'_, Value>> {
        let (root, rest) = self.root_of(path);
        value_path::find(root?, rest, Matching::Lenient).filter(|value| !value.is_null())
    }

    pub fn set(&mut self, name: String, value: Option<Value>) {
        self.changes.insert(name, value);
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.entries().map(|(_, value)| value)
    }

    pub fn all(&self) -> Captured {
        self.entries().map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.earlier.is_empty() && self.changes.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        let new_names = self.changes.keys().filter(|name| !self.earlier.contains_key(*name));
        self.earlier.keys().chain(new_names).filter_map(|name| Some((name, self.get(name)?)))
    }
}
