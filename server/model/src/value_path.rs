//! The plain steps of a path into JSON: `items[0].id`, `items.0.id`, `items.length`, `["a.b"]`.

use serde_json::Value;
use std::borrow::Cow;

/// How closely a path has to fit a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    /// The rule for assertions, where a near miss must not pass.
    Exact,
    /// The rule for captures, which takes other letter case, JSON inside a string, and a name looked up in a list's
    /// items.
    Lenient,
}

pub fn find<'a>(root: &'a Value, mut path: &str, matching: Matching) -> Option<Cow<'a, Value>> {
    let mut found = Cow::Borrowed(root);
    while let Some((step, rest)) = split_first(path) {
        found = match found {
            Cow::Borrowed(value) => take_step(value, step, matching)?,
            Cow::Owned(value) => Cow::Owned(take_step(&value, step, matching)?.into_owned()),
        };
        path = rest;
    }
    Some(found)
}

/// Why an exact path that found nothing has not really looked.
pub(crate) fn obstacle(root: &Value, mut path: &str) -> Option<String> {
    let mut value = root;
    while let Some((step, rest)) = split_first(path) {
        match (take_step(value, step, Matching::Exact), value) {
            (Some(Cow::Borrowed(inner)), _) => (value, path) = (inner, rest),
            (None, Value::Array(items)) if !items.is_empty() && step.parse::<usize>().is_err() => {
                return Some(format!(
                    "`{step}` is asked of a list; name its items first, as in `[0].{step}` or `[*].{step}`"
                ));
            }
            (None, Value::String(text)) if text.trim_start().starts_with(['{', '[', '<']) => {
                return Some(format!(
                    "`{step}` is asked of a text, which a path does not enter; use the step `json` or `xpath`"
                ));
            }
            _ => return None,
        }
    }
    None
}

/// The first step of a path, and the rest.
pub fn split_first(path: &str) -> Option<(&str, &str)> {
    let path = path.strip_prefix('.').unwrap_or(path);
    let bracketed = [("[\"", "\"]"), ("['", "']"), ("[", "]")];
    let step = bracketed.into_iter().find_map(|(open, close)| path.strip_prefix(open)?.split_once(close));
    let end = path.char_indices().skip(1).find(|(_, c)| matches!(c, '.' | '[')).map_or(path.len(), |(index, _)| index);
    step.or((!path.is_empty()).then(|| path.split_at(end)))
}

/// The member called `name`; in lenient matching, else one that differs only in letter case.
fn member<'a>(members: &'a serde_json::Map<String, Value>, name: &str, matching: Matching) -> Option<&'a Value> {
    let in_any_case = || members.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    members.get(name).or_else(|| in_any_case().filter(|_| matching == Matching::Lenient))
}

fn take_step<'a>(value: &'a Value, step: &str, matching: Matching) -> Option<Cow<'a, Value>> {
    let index = step.parse::<usize>().ok();
    let is_lenient = matching == Matching::Lenient;
    match value {
        Value::Object(members) => member(members, step, matching).map(Cow::Borrowed),
        Value::Array(items) if step == "length" => Some(Cow::Owned(items.len().into())),
        Value::Array(items) if index.is_some() => items.get(index?).map(Cow::Borrowed),
        Value::Array(items) if is_lenient => {
            let is_entry = |item: &&Value| item["key"].as_str().is_some_and(|key| key.eq_ignore_ascii_case(step));
            let entry = items.iter().find(is_entry).and_then(|item| item.get("value"));
            entry.or_else(|| items.iter().find_map(|item| member(item.as_object()?, step, matching))).map(Cow::Borrowed)
        }
        Value::String(text) => {
            let inner = is_lenient.then(|| serde_json::from_str::<Value>(text).ok()).flatten();
            Some(Cow::Owned(match inner.filter(|inner| inner.is_object() || inner.is_array()) {
                Some(inner) => take_step(&inner, step, matching)?.into_owned(),
                None if step == "length" => text.encode_utf16().count().into(),
                None => text.chars().nth(index?)?.to_string().into(),
            }))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Matching::{Exact, Lenient};
    use serde_json::json;

    #[test]
    fn paths_reach_what_people_mean() {
        let root = json!({
            "ID": 1, "id": 2, "a.b": 3, "grid": [[4, 5]], "tags": ["x"], "books": [{}, {"title": "T"}],
            "pairs": [{"key": "K", "value": 6}], "text": "{\"n\": 7}", "Name": "ab",
        });
        for (path, exact, lenient) in [
            ("id", "2", "2"),
            ("[\"a.b\"]", "3", "3"),
            ("grid[0][1]", "5", "5"),
            ("tags.0", "\"x\"", "\"x\""),
            ("tags.length", "1", "1"),
            ("Name.length", "2", "2"),
            ("name", "", "\"ab\""),
            ("books.title", "", "\"T\""),
            ("pairs.k", "", "6"),
            ("text.n", "", "7"),
            ("tags[1]", "", ""),
        ] {
            let found = |matching| super::find(&root, path, matching).map(|it| it.to_string()).unwrap_or_default();
            assert_eq!([found(Exact), found(Lenient)], [exact, lenient], "{path}");
        }
    }
}
