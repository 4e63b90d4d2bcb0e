//! The members and types of a JSON value, without its values.

use super::sample::type_name;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The shape of a JSON text in one line, and how many items it has if it is a list.
pub fn described_shape(json: &str) -> Option<(String, Option<usize>)> {
    let value = super::drift::parse(json)?;
    Some((Shape::of(&value, &|_| false).described(), value.as_array().map(Vec::len)))
}

/// What was seen at one path. The items of a list share a shape, so their number and order do not count.
#[derive(Default)]
pub(super) struct Shape<'a> {
    types: BTreeSet<&'static str>,
    /// A value here is masked, and may have been a number.
    has_mask: bool,
    values: usize,
    objects: usize,
    members: BTreeMap<&'a str, Shape<'a>>,
    items: Option<Box<Shape<'a>>>,
}

impl<'a> Shape<'a> {
    /// `is_masked` tells a string that may stand for a number.
    pub(super) fn of(value: &'a Value, is_masked: &dyn Fn(&str) -> bool) -> Self {
        let mut shape = Self::default();
        shape.add(value, is_masked);
        shape
    }

    /// For a body that is not JSON.
    pub(super) fn of_kind(kind: &'static str) -> Self {
        Self { types: [kind].into(), ..Self::default() }
    }

    fn add(&mut self, value: &'a Value, is_masked: &dyn Fn(&str) -> bool) {
        self.values += 1;
        self.types.insert(type_name(value));
        match value {
            Value::String(text) => self.has_mask |= is_masked(text),
            Value::Array(items) => {
                for item in items {
                    self.items.get_or_insert_default().add(item, is_masked);
                }
            }
            Value::Object(members) => {
                self.objects += 1;
                for (key, member) in members {
                    self.members.entry(key).or_default().add(member, is_masked);
                }
            }
            _ => {}
        }
    }

    /// As in `[{id: number, tag?: null | string}]`.
    fn described(&self) -> String {
        let member = |(key, shape): (&&str, &Self)| {
            let is_plain = !key.is_empty() && key.chars().all(|sign| sign.is_alphanumeric() || "_-".contains(sign));
            let key = if is_plain { (*key).to_owned() } else { Value::from(*key).to_string() };
            format!("{key}{}: {}", if shape.values < self.objects { "?" } else { "" }, shape.described())
        };
        let alternative = |name: &&str| match *name {
            "array" => format!("[{}]", self.items.as_ref().map(|items| items.described()).unwrap_or_default()),
            "object" => format!("{{{}}}", Vec::from_iter(self.members.iter().map(member)).join(", ")),
            other => other.to_owned(),
        };
        Vec::from_iter(self.types.iter().map(alternative)).join(" | ")
    }

    fn name(&self) -> String {
        Vec::from_iter(self.types.iter().copied()).join(" or ")
    }

    pub(super) fn compare(&self, latest: &Self, path: &str, differences: &mut Vec<String>) {
        if !latest.types.iter().all(|name| self.types.contains(name) || (self.has_mask && *name == "number")) {
            differences.push(format!("~ {path}: {} -> {}", self.name(), latest.name()));
        }
        // An empty list says nothing about its items.
        if let Some((before, now)) = self.items.as_ref().zip(latest.items.as_ref()) {
            before.compare(now, &format!("{path}[]"), differences);
        }
        if self.objects == 0 || latest.objects == 0 {
            return;
        }
        for (key, before) in &self.members {
            let now = latest.members.get(key);
            // A member that only some of the recorded items had is optional.
            if before.values == self.objects && now.is_none_or(|now| now.values < latest.objects) {
                differences.push(format!("- {path}.{key}: {}", before.name()));
            }
            if let Some(now) = now {
                before.compare(now, &format!("{path}.{key}"), differences);
            }
        }
        let added = latest.members.iter().filter(|(key, _)| !self.members.contains_key(*key));
        differences.extend(added.map(|(key, now)| format!("+ {path}.{key}: {}", now.name())));
    }
}
