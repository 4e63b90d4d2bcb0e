//! The text of new blocks. What a person wrote is only ever spliced, never written again from a tree.

use serde_json::{Value, json};

/// The writer follows YAML 1.1 and indents after these; a YAML 1.2 reader keeps that indent as text.
const OLD_LINE_BREAKS: [char; 2] = ['\u{2028}', '\u{2029}'];

pub fn new_uid() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// `text` as a YAML scalar on one line, whatever it holds.
pub fn quoted(text: &str) -> String {
    on_one_line(&text.into())
}

/// Like [`quoted`], but without quotes where YAML reads the same text without them, even in a `[list]`.
pub fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let is_keyword = ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_word && !is_keyword { text.to_owned() } else { quoted(text) }
}

/// One line of a table, from its dash. The cells are YAML already.
pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("- row: [{}]", cells.into_iter().collect::<Vec<_>>().join(", "))
}

/// A table block with a new uid. Each of `rows` comes from [`row`].
pub fn table(kind: &str, mut attrs: Value, rows: &[String]) -> String {
    attrs["uid"] = new_uid().into();
    let rows: String = rows.iter().map(|row| format!("\n      {row}")).collect();
    let rows = if rows.is_empty() { " []" } else { &rows };
    fence_with(kind, &attrs, &format!("content:\n  - type: table\n    rows:{rows}\n"))
}

pub fn separator(label: &str) -> String {
    fence("request-separator", &json!({ "uid": new_uid(), "label": label }))
}

/// A whole fence, without a final line end.
pub fn fence(kind: &str, attrs: &Value) -> String {
    fence_with(kind, attrs, "")
}

/// `content` is whole lines of YAML, to follow the attributes.
pub(crate) fn fence_with(kind: &str, attrs: &Value, content: &str) -> String {
    let envelope = json!({ "type": kind, "attrs": attrs });
    // Values under `attrs` are indented by four spaces, so no line of theirs can close the fence.
    let yaml = match serde_yaml_ng::to_string(&to_yaml(&envelope)) {
        Ok(yaml) if !yaml.contains(OLD_LINE_BREAKS) => yaml,
        _ => format!("type: {kind}\nattrs: {}\n", on_one_line(attrs)),
    };
    format!("```void\n---\n{yaml}{content}---\n```")
}

/// JSON is YAML, once the characters that only YAML forbids are escaped too.
fn on_one_line(value: &Value) -> String {
    let is_forbidden =
        |c: char| c.is_control() || OLD_LINE_BREAKS.contains(&c) || "\u{feff}\u{fffe}\u{ffff}".contains(c);
    let escaped = |c: char| if is_forbidden(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    value.to_string().chars().map(escaped).collect()
}

/// `serde_json`'s exact numbers serialise as maps for any other format, so they are carried over by hand.
fn to_yaml(value: &Value) -> serde_yaml_ng::Value {
    match value {
        Value::Null => serde_yaml_ng::Value::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(to_yaml).collect(),
        Value::Object(members) => serde_yaml_ng::Value::Mapping(
            members.iter().map(|(key, value)| (key.as_str().into(), to_yaml(value))).collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Document, yaml};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::document::tests::seeded(500))]

        #[test]
        fn any_text_comes_back_whole(text in "(```|---|\\.\\.\\.|\n|\r| |\t|#|: |[\"'\\\\{]|\u{85}|\u{2028}|\u{7f}|\0|😀|a){1,12}") {
            let scalar = yaml::parse(&super::quoted(&text)).unwrap();
            prop_assert_eq!(scalar.as_str(), Some(text.as_str()));

            let fence = super::fence("response", &serde_json::json!({ "body": text }));
            let document = Document::parse(format!("{fence}\n"));
            prop_assert_eq!(&document.blocks()[0].problems, &[]);
            let body = document.blocks()[0].node.as_ref().unwrap().attr("body").unwrap();
            prop_assert_eq!(body.value, text);
        }
    }
}
