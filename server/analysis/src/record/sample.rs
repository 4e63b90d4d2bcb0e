//! A long JSON body cut down for a record, in a way that keeps all of its shape.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// How many characters of a string are kept: the first of these with which the sample fits.
const STRING_LENGTHS: [usize; 2] = [200, 20];

/// It is longer than `limit` only where the shape alone takes more.
pub(crate) fn of(json: &Value, limit: usize) -> String {
    let mut text = String::new();
    for length in STRING_LENGTHS {
        text = sample(json, length).to_string();
        if text.chars().count() <= limit {
            break;
        }
    }
    text
}

fn sample(value: &Value, length: usize) -> Value {
    match value {
        Value::String(text) => shortened(text, length).into(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), sample(member, length))).collect(),
        Value::Array(items) => telling_items(items).into_iter().map(|item| sample(item, length)).collect(),
        _ => value.clone(),
    }
}

fn shortened(text: &str, length: usize) -> String {
    let start = text.char_indices().nth(length / 2);
    let end = text.char_indices().nth_back(length / 2);
    match start.zip(end) {
        Some(((start, _), (end, last))) if start < end => {
            format!("{}…{}", &text[..start], &text[end + last.len_utf8()..])
        }
        _ => text.to_owned(),
    }
}

/// The first, the last, and each that shows something new: a member, a type, or that a member may be missing.
fn telling_items(items: &[Value]) -> Vec<&Value> {
    let (mut kept, mut seen) = (Vec::new(), Traits::default());
    for (index, item) in items.iter().enumerate() {
        if seen.add(item, &mut String::new()) || index + 1 == items.len() {
            kept.push(item);
        }
    }
    kept
}

#[derive(Default)]
struct Traits {
    /// Each path with each type that it has had.
    types: BTreeSet<(String, &'static str)>,
    /// For each path, the members that all objects there have had.
    constant_members: BTreeMap<String, Vec<String>>,
}

impl Traits {
    /// Whether `value` has shown anything new.
    fn add(&mut self, value: &Value, path: &mut String) -> bool {
        let mut is_new = self.types.insert((path.clone(), type_name(value)));
        let path_length = path.len();
        if let Value::Array(items) = value {
            path.push_str("[]");
            for item in items {
                is_new |= self.add(item, path);
            }
        }
        if let Value::Object(members) = value {
            let constant =
                self.constant_members.entry(path.clone()).or_insert_with(|| members.keys().cloned().collect());
            let count = constant.len();
            constant.retain(|key| members.contains_key(key));
            is_new |= constant.len() < count;
            for (key, member) in members {
                path.truncate(path_length);
                path.extend(["\0", key]);
                is_new |= self.add(member, path);
            }
        }
        path.truncate(path_length);
        is_new
    }
}

pub(crate) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_sample_keeps_the_items_that_tell_something() {
        let body = json!([
            {"id": 1, "tag": "a"}, {"id": 2, "tag": "b"}, {"id": 3}, {"id": 4}, {"id": 5, "tag": null},
            {"id": 6, "tag": "c"}, {"id": 7, "tag": "0123456789-abcdefghij-0123456789"}
        ]);
        let expected = r#"[{"id":1,"tag":"a"},{"id":3},{"id":5,"tag":null},{"id":7,"tag":"0123456789…0123456789"}]"#;
        assert_eq!(super::of(&body, 90), expected);
    }
}
