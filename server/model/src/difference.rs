//! How one list or object differs from another, for a failed `equals`.

use crate::{Found, Mask};
use serde_json::Value;

const MAX_LINES: usize = 20;
const MAX_CHARACTERS: usize = 100;

/// A line for each member or item that is missing (`-`), surplus (`+`) or other (`~`). There are none unless both
/// values are lists, or both objects.
pub(crate) fn lines(expected: &Value, actual: &Value, mask: &Mask<'_>) -> Vec<String> {
    if !have_same_container(expected, actual) {
        return Vec::new();
    }
    // The values are compared as they are, and shown as they are once the whole has been masked.
    let (shown_expected, shown_actual, mut lines) = (mask.value(expected), mask.value(actual), Vec::new());
    compare(Some((expected, &shown_expected)), Some((actual, &shown_actual)), "", &mut lines);
    if lines.len() > MAX_LINES {
        let unlisted = lines.split_off(MAX_LINES).len();
        lines.push(format!("and {unlisted} more"));
    }
    lines.iter().map(|line| mask.text(line)).collect()
}

fn have_same_container(one: &Value, other: &Value) -> bool {
    (one.is_object() && other.is_object()) || (one.is_array() && other.is_array())
}

/// A value and its masked copy, if it is there at all.
type Side<'a> = Option<(&'a Value, &'a Value)>;

fn compare(expected: Side<'_>, actual: Side<'_>, path: &str, lines: &mut Vec<String>) {
    match (expected, actual) {
        (Some((Value::Array(wanted), _)), Some((Value::Array(found), _))) => {
            for index in 0..wanted.len().max(found.len()) {
                compare(part(expected, &index), part(actual, &index), &format!("{path}[{index}]"), lines);
            }
        }
        (Some((Value::Object(wanted), _)), Some((Value::Object(found), _))) => {
            for key in wanted.keys().chain(found.keys().filter(|key| !wanted.contains_key(*key))) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(part(expected, key), part(actual, key), &path, lines);
            }
        }
        (Some((wanted, _)), Some((found, _))) if Found::from(found.clone()).equals(wanted) => {}
        (Some((_, wanted)), Some((_, found))) => {
            lines.push(format!("~ {path}: expected {}, got {}", short(wanted), short(found)));
        }
        (Some((_, wanted)), None) => lines.push(format!("- {path}: {}", short(wanted))),
        (None, Some((_, found))) => lines.push(format!("+ {path}: {}", short(found))),
        (None, None) => {}
    }
}

fn part<'a>(side: Side<'a>, index: &impl serde_json::value::Index) -> Side<'a> {
    let (value, shown) = side?;
    Some((value.get(index)?, &shown[index]))
}

fn short(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
