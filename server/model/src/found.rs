//! A body, or the part of one that a path leads to. What is long stays text, and only what is short becomes a tree.

use crate::long_json::{self, LongJson};
use crate::value_path::{self, Matching, split_first};
use crate::{json_text, numbers};
use serde_json::{Value, json};
use std::borrow::Cow;

/// A list or an object of more bytes is walked as text.
const MAX_TREE_BYTES: usize = 4096;

/// A value in a body: a tree if it is short, and otherwise a piece of the body's text.
#[derive(Clone, Debug)]
pub enum Found<'a> {
    Tree(Cow<'a, Value>),
    Long(LongJson<'a>),
    /// A body that is not JSON.
    Text(&'a str),
}

impl From<Value> for Found<'_> {
    fn from(value: Value) -> Self {
        Self::Tree(Cow::Owned(value))
    }
}

impl<'a> Found<'a> {
    /// JSON if the text is that and nests no deeper than the limit, else the text itself. An empty text is null.
    pub fn in_text(text: &'a str) -> Self {
        Self::in_text_of(text, long_json::Syntax::of(text))
    }

    pub(crate) fn in_text_of(text: &'a str, syntax: long_json::Syntax) -> Self {
        match syntax {
            long_json::Syntax::Json => Self::in_json(text.trim()),
            _ if text.is_empty() => Value::Null.into(),
            _ => Self::Text(text),
        }
    }

    fn in_json(json: &'a str) -> Self {
        if json.len() > MAX_TREE_BYTES && json.starts_with(['[', '{']) {
            return Self::Long(LongJson(json));
        }
        long_json::parse(json).into()
    }

    /// A JSON value of which a list or an object stays text, however short it is.
    pub(crate) fn unparsed(json: &'a str) -> Self {
        if json.starts_with(['[', '{']) { Self::Long(LongJson(json)) } else { long_json::parse(json).into() }
    }

    /// The items of a list, or the values of an object.
    pub(crate) fn into_children(self) -> Vec<Self> {
        match self {
            Self::Long(long) if long.is_list() => long.parts().map(Self::unparsed).collect(),
            Self::Long(long) => long.parts().skip(1).step_by(2).map(Self::unparsed).collect(),
            other => other.items().chain(other.member_values()).map(|it| it.tree().into_owned().into()).collect(),
        }
    }

    pub fn find(self, path: &str, matching: Matching) -> Option<Self> {
        match self.descend(path, matching) {
            (found, rest) if split_first(rest).is_none() => Some(found),
            (Self::Long(_), _) => None,
            (short, rest) => Some(value_path::find(&short.tree(), rest, matching)?.into_owned().into()),
        }
    }

    /// Why an exact path that found nothing has not really looked.
    pub(crate) fn obstacle(self, path: &str) -> Option<String> {
        let (found, rest) = self.descend(path, Matching::Exact);
        value_path::obstacle(&found.outline(), rest)
    }

    /// Follows a path through what is long, and gives the rest of the path.
    fn descend(mut self, mut path: &str, matching: Matching) -> (Self, &str) {
        while let (Self::Long(long), Some((step, rest))) = (&self, split_first(path)) {
            let Some(inner) = take_step(*long, step, matching) else { break };
            (self, path) = (inner, rest);
        }
        (self, path)
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::Tree(value) => value.is_array(),
            Self::Long(long) => long.is_list(),
            Self::Text(_) => false,
        }
    }

    pub fn is_object(&self) -> bool {
        match self {
            Self::Tree(value) => value.is_object(),
            Self::Long(long) => !long.is_list(),
            Self::Text(_) => false,
        }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> Box<dyn Iterator<Item = Found<'_>> + '_> {
        match self {
            Self::Tree(value) => Box::new(value.as_array().into_iter().flatten().map(borrowed)),
            Self::Long(long) if long.is_list() => Box::new(long.parts().map(Found::in_json)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The values of an object's members. Anything else has none.
    pub(crate) fn member_values(&self) -> Box<dyn Iterator<Item = Found<'_>> + '_> {
        match self {
            Self::Tree(value) => Box::new(value.as_object().into_iter().flatten().map(|(_, it)| borrowed(it))),
            Self::Long(long) if !long.is_list() => Box::new(long.parts().skip(1).step_by(2).map(Found::in_json)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The first `count` members of an object, each with its key.
    pub fn first_members(&self, count: usize) -> Vec<(String, Self)> {
        let mut members = Vec::new();
        if let Self::Long(long) = self {
            let mut parts = long.parts().take(if long.is_list() { 0 } else { 2 * count });
            while let Some((key, value)) = parts.next().zip(parts.next()) {
                members.push((json_text::plain(&long_json::parse(key)), Self::in_json(value)));
            }
        } else if let Some(all) = self.outline().as_object() {
            members.extend(all.iter().take(count).map(|(key, value)| (key.clone(), value.clone().into())));
        }
        members
    }

    pub fn member(&self, name: &str) -> Option<Found<'_>> {
        match self {
            Self::Tree(value) => value.as_object()?.get(name).map(borrowed),
            Self::Long(long) => member(long.0, name, Matching::Exact).map(Found::in_json),
            Self::Text(_) => None,
        }
    }

    /// How many bytes it takes as text, if it is still text.
    pub fn long_size(&self) -> usize {
        match self {
            Self::Tree(_) => 0,
            Self::Long(LongJson(text)) | Self::Text(text) => text.len(),
        }
    }

    /// A string as it is, and anything else as compact JSON.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Tree(value) => value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed),
            Self::Long(long) => long.compact(),
            Self::Text(text) => Cow::Borrowed(text),
        }
    }

    /// All of it, however long it is.
    pub fn tree(&self) -> Cow<'_, Value> {
        match self {
            Self::Tree(value) => Cow::Borrowed(value),
            Self::Long(long) => Cow::Owned(long_json::parse(long.0)),
            Self::Text(text) => Cow::Owned((*text).into()),
        }
    }

    /// Equality that takes `1.0` for `1`. It goes by what is expected, so a long value never becomes a tree.
    pub(crate) fn equals(&self, expected: &Value) -> bool {
        match expected {
            // Looking up each of very many members in text would take quadratic time.
            Value::Object(members) if members.len() > 64 && self.is_object() && self.long_size() > 0 => {
                Found::Tree(self.tree()).equals(expected)
            }
            Value::Array(items) => {
                self.is_list()
                    && self.items().count() == items.len()
                    && self.items().zip(items).all(|(own, item)| own.equals(item))
            }
            Value::Object(members) => {
                self.is_object()
                    && self.member_values().count() == members.len()
                    && members.iter().all(|(key, member)| self.member(key).is_some_and(|it| it.equals(member)))
            }
            Value::Number(wanted) => match &*self.outline() {
                Value::Number(found) => {
                    numbers::parse(found.as_str()).is_some_and(|found| Some(found) == numbers::parse(wanted.as_str()))
                }
                _ => false,
            },
            Value::String(text) => self.outline().is_string() && self.text() == *text,
            _ => *self.outline() == *expected,
        }
    }

    /// A short value of the same type, which is empty if this is.
    pub fn outline(&self) -> Cow<'_, Value> {
        Cow::Owned(match self {
            Self::Tree(value) => return Cow::Borrowed(value),
            Self::Text(text) => text.chars().take(MAX_TREE_BYTES).collect::<String>().into(),
            Self::Long(long) if long.parts().next().is_none() => long_json::parse(long.0),
            Self::Long(long) if long.is_list() => json!([null]),
            Self::Long(_) => json!({ "": null }),
        })
    }
}

fn borrowed(value: &Value) -> Found<'_> {
    Found::Tree(Cow::Borrowed(value))
}

/// One step by the rules of [`value_path`].
fn take_step<'a>(long: LongJson<'a>, step: &str, matching: Matching) -> Option<Found<'a>> {
    if long.is_list() && step == "length" {
        return Some(Value::from(long.parts().count()).into());
    }
    step_into(long, step, matching).map(Found::in_json)
}

/// The text of the item or the member that a step leads to.
pub(crate) fn step_into<'a>(long: LongJson<'a>, step: &str, matching: Matching) -> Option<&'a str> {
    match step.parse() {
        _ if !long.is_list() => member(long.0, step, matching),
        Ok(index) => long.parts().nth(index),
        Err(_) if matching == Matching::Exact => None,
        Err(_) => {
            let key_of = |item| member(item, "key", Matching::Exact).map(long_json::parse);
            let is_entry = |item: &&'a str| key_of(item).is_some_and(|key| is_same_name(&key, step));
            let entry = long.parts().find(is_entry).and_then(|item| member(item, "value", Matching::Exact));
            entry.or_else(|| long.parts().find_map(|item| member(item, step, matching)))
        }
    }
}

fn is_same_name(key: &Value, name: &str) -> bool {
    key.as_str().is_some_and(|key| key.eq_ignore_ascii_case(name))
}

/// The text of a member, if `json` is an object. Of a repeated key the last counts, as in a tree.
pub(crate) fn member<'a>(json: &'a str, name: &str, matching: Matching) -> Option<&'a str> {
    if !json.starts_with('{') {
        return None;
    }
    let (mut exact, mut in_other_case, mut parts) = (None, None, LongJson(json).parts());
    while let Some((key, value)) = parts.next().zip(parts.next()) {
        let key = long_json::string(key);
        if key == name {
            exact = Some(value);
        } else if matching == Matching::Lenient && key.eq_ignore_ascii_case(name) {
            in_other_case = in_other_case.or(Some(value));
        }
    }
    exact.or(in_other_case)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seeded, so that a failure repeats.
    struct Dice(u64);

    impl Dice {
        fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            choices[(self.0 >> 33) as usize % choices.len()]
        }

        fn json(&mut self, depth: usize) -> String {
            let blank = self.pick(&["", "", " ", "\r\n\t"]);
            let size = self.pick(&[0, 1, 3, 6]);
            match self.pick(&["[", "{", "{", ""]) {
                "[" if depth > 0 => {
                    format!("[{}{blank}]", (0..size).map(|_| self.json(depth - 1)).collect::<Vec<_>>().join(" ,"))
                }
                "{" if depth > 0 => {
                    let keys = ["a", "key", "value", "B", "\\u0063", "length"].into_iter().take(size);
                    let members = keys.map(|key| format!("\"{key}\"{blank}:{blank}{}", self.json(depth - 1)));
                    format!("{{{blank}{}}}", members.collect::<Vec<_>>().join(","))
                }
                _ if size == 6 => format!("\"{}\"", "x".repeat(MAX_TREE_BYTES)),
                _ => self
                    .pick(&["null", "true", "-1.50e+3", r#""b""#, r#""]\"\/, é\ud83d""#, r#""{\"a\":1}""#])
                    .to_owned(),
            }
        }
    }

    #[test]
    fn a_path_finds_in_text_what_it_finds_in_a_tree() {
        let (mut dice, mut long_finds) = (Dice(1), 0);
        for _ in 0..150 {
            let json = dice.json(3);
            let tree = long_json::parse(&json);
            assert_eq!(Found::in_text(&json).text(), json_text::plain(&tree));
            for _ in 0..30 {
                let steps = [".a", ".b", ".B", ".c", ".value", ".length", "[0]", "[2]", ""];
                let path = [(); 3].map(|()| dice.pick(&steps)).concat();
                let (root, matching) = (Found::in_text(&json), dice.pick(&[Matching::Exact, Matching::Lenient]));
                let found = root.clone().find(&path, matching);
                assert_eq!(
                    found.as_ref().map(Found::tree),
                    value_path::find(&tree, &path, matching),
                    "{path} in {json}"
                );
                if found.is_some() && root.long_size() > 0 {
                    long_finds += 1;
                }
                if found.is_none() {
                    assert_eq!(root.obstacle(&path), value_path::obstacle(&tree, &path), "{path} in {json}");
                }
            }
        }
        assert!(long_finds > 100, "{long_finds}");
    }
}
