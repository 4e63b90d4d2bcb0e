//! Keeps a reply short enough for hosts, which cut a long one without regard to what is in it.

use serde_json::Value;

/// The most that the JSON text of a reply takes.
pub(crate) const REPLY_BYTES: usize = 30_000;
/// What a tool fills of that. The rest is for the keys around it, and for notices.
pub(crate) const CONTENT_BYTES: usize = REPLY_BYTES - 1500;

pub(crate) fn size(value: &Value) -> usize {
    value.to_string().len()
}

/// The longest start of `text` that takes at most this many bytes inside a JSON string.
pub(crate) fn start_of(text: &str, bytes: usize) -> &str {
    let mut taken = 0;
    for (offset, character) in text.char_indices() {
        taken += match character {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            ..' ' => r"\u0000".len(),
            _ => character.len_utf8(),
        };
        if taken > bytes {
            return &text[..offset];
        }
    }
    text
}

/// `text`, or its start and its end. A message ends with its remedy.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    if start_of(text, bytes).len() == text.len() {
        return text.to_owned();
    }
    let backwards: String = text.chars().rev().take(bytes).collect();
    let end = &text[text.len() - start_of(&backwards, bytes / 4).len()..];
    format!("{}…{end}", start_of(text, bytes - bytes / 4))
}

/// As many of the first items as fit, and at least one.
pub(crate) fn leading(items: impl IntoIterator<Item = Value>, bytes: usize) -> Vec<Value> {
    let (mut kept, mut taken) = (Vec::new(), 0);
    for mut item in items {
        shrink(&mut item, bytes);
        taken += size(&item) + ",".len();
        if taken > bytes && !kept.is_empty() {
            break;
        }
        kept.push(item);
    }
    kept
}

/// For a value that nothing else has made fit: cuts its longest texts and lists until it does, and marks it `truncated`.
pub(crate) fn shrink(value: &mut Value, bytes: usize) {
    let mut limit = bytes;
    while size(value) > bytes && limit > 0 {
        limit /= 2;
        cut(value, limit);
        if let Some(members) = value.as_object_mut() {
            members.insert("truncated".to_owned(), true.into());
        }
    }
}

/// Leaves no text longer than `limit`, and no list or map with more entries than texts of a usual length would take.
fn cut(value: &mut Value, limit: usize) {
    const USUAL_LENGTH: usize = 8;
    match value {
        Value::String(text) => *text = shortened(text, limit),
        Value::Array(items) => {
            items.truncate(limit / USUAL_LENGTH);
            for item in items {
                cut(item, limit);
            }
        }
        Value::Object(members) => {
            let kept = std::mem::take(members).into_iter().take(limit / USUAL_LENGTH);
            *members = kept.map(|(name, member)| (shortened(&name, limit), member)).collect();
            for member in members.values_mut() {
                cut(member, limit);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::{shrink, size, start_of};
    use serde_json::json;

    #[test]
    fn a_start_fits_with_its_escapes() {
        assert_eq!(start_of("a\"é\u{1}b", 10), "a\"é");
        assert_eq!(start_of("a\"é\u{1}b", 11), "a\"é\u{1}");
    }

    #[test]
    fn shrinking_keeps_what_is_short() {
        let mut value = json!({ "status": 200, "long": "x".repeat(9000), "many": vec!["item"; 9000] });
        shrink(&mut value, 2000);
        assert!(size(&value) <= 2000);
        assert_eq!(
            (&value["status"], &value["truncated"], &value["many"][0]),
            (&json!(200), &json!(true), &json!("item"))
        );
    }
}
