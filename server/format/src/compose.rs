//! The text of new blocks. What a person wrote is only ever spliced, never written again from a tree.

use crate::{Kind, app_text};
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

/// A text that is filled in and sent, spelt so that a save in the Voiden app leaves it whole.
pub fn sent_text(text: &str) -> String {
    app_text::with_split_fences(text, app_text::EMPTY_REFERENCE)
}

/// Like [`scalar`], for a text that is filled in and sent.
pub fn sent_scalar(text: &str) -> String {
    scalar(&sent_text(text))
}

/// A `fileLink` node, as YAML on one line.
pub fn file_link(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    format!("{{ type: fileLink, attrs: {{ filePath: {}, filename: {} }} }}", quoted(path), quoted(name))
}

/// A table cell that holds these files.
pub fn file_cell<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", paths.into_iter().map(file_link).collect::<Vec<_>>().join(", "))
}

/// A table row that is yet to be written.
#[derive(Clone, Debug)]
pub struct NewRow {
    /// Each is YAML already.
    pub cells: Vec<String>,
    /// The attribute to set, such as `disabled`.
    pub flag: Option<&'static str>,
}

impl NewRow {
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { cells: texts.into_iter().map(|text| sent_scalar(text.as_ref())).collect(), flag: None }
    }

    /// Its line from the dash, with empty cells up to `width`. The Voiden app shifts the cells of a shorter row.
    pub fn text(&self, width: usize) -> String {
        let mut cells = self.cells.clone();
        cells.resize(width.max(cells.len()), "null".to_owned());
        match self.flag {
            Some(flag) => format!("- {{ attrs: {{ {flag}: true }}, row: [{}] }}", cells.join(", ")),
            None => format!("- row: [{}]", cells.join(", ")),
        }
    }
}

/// A table block with a new uid, unless `attrs` has one.
pub fn table(kind: Kind, mut attrs: Value, rows: &[NewRow]) -> String {
    if attrs["uid"].is_null() {
        attrs["uid"] = new_uid().into();
    }
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let rows: String = rows.iter().map(|row| format!("\n      {}", row.text(width))).collect();
    let rows = if rows.is_empty() { " []" } else { &rows };
    fence_with(kind, &attrs, &format!("content:\n  - type: table\n    rows:{rows}\n"))
}

pub fn separator(label: &str) -> String {
    fence(Kind::Separator, &json!({ "uid": new_uid(), "label": label }))
}

/// A whole fence, without a final line end.
pub fn fence(kind: Kind, attrs: &Value) -> String {
    if kind == Kind::Response { fence_with(kind, &recorded(attrs), "") } else { fence_with(kind, attrs, "") }
}

fn recorded(value: &Value) -> Value {
    match value {
        Value::String(text) => app_text::as_recorded(text).into(),
        Value::Array(items) => items.iter().map(recorded).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), recorded(member))).collect(),
        other => other.clone(),
    }
}

/// A whole fence with children. `content` is whole lines of YAML, to follow the attributes.
pub fn fence_with(kind: Kind, attrs: &Value, content: &str) -> String {
    format!("```void\n---\n{}{content}---\n```", envelope(kind, attrs))
}

/// The lines of a node's `type` and `attrs`.
fn envelope(kind: Kind, attrs: &Value) -> String {
    // Values under `attrs` are indented by four spaces, so no line of theirs can close the fence.
    match serde_yaml_ng::to_string(&to_yaml(&json!({ "type": kind.name(), "attrs": attrs }))) {
        Ok(yaml) if !yaml.contains(OLD_LINE_BREAKS) => with_literal_body(&yaml, attrs).unwrap_or(yaml),
        _ => format!("type: {kind}\nattrs: {}\n", on_one_line(attrs)),
    }
}

/// The library puts a text on one line of escapes if it has a tab, or a space at the end of a line. A body keeps its lines.
fn with_literal_body(yaml: &str, attrs: &Value) -> Option<String> {
    let (before, after) = yaml.split_once("\n  body: \"")?;
    let body = attrs["body"].as_str().filter(|body| body.contains('\n'))?;
    if body.contains(|c: char| (c.is_control() && c != '\n' && c != '\t') || "\u{feff}\u{fffe}\u{ffff}".contains(c)) {
        return None;
    }
    let indentation = if body.starts_with(char::is_whitespace) { "2" } else { "" };
    let chomping = if body.ends_with('\n') { "" } else { "-" };
    let lines: String =
        body.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") }).collect();
    let literal = format!("{before}\n  body: |{indentation}{chomping}\n{lines}{}", after.split_once('\n')?.1);
    let is_same = crate::yaml::parse(&literal).ok()?.get("attrs")?.get("body")?.as_str() == Some(body);
    is_same.then_some(literal)
}

/// A child that has only attributes, as whole lines for the `content` of a block.
pub fn child(kind: Kind, attrs: &Value) -> String {
    let mut lines = String::new();
    for (index, line) in envelope(kind, attrs).split_inclusive('\n').enumerate() {
        lines += match line {
            _ if index == 0 => "  - ",
            "\n" => "",
            _ => "    ",
        };
        lines += line;
    }
    lines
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
    use crate::{Document, Kind, yaml};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::document::tests::seeded(500))]

        #[test]
        fn any_text_comes_back_whole(text in "(```|---|\\.\\.\\.|\n|\r| |\t|#|: |[\"'\\\\{]|\u{85}|\u{2028}|\u{7f}|\0|😀|a){1,12}") {
            let scalar = yaml::parse(&super::quoted(&text)).unwrap();
            prop_assert_eq!(scalar.as_str(), Some(text.as_str()));

            let fence = super::fence(Kind::Response, &serde_json::json!({ "body": text }));
            let document = Document::parse(format!("{fence}\n"));
            prop_assert_eq!(&document.blocks()[0].problems, &[]);
            let body = document.blocks()[0].node.as_ref().unwrap().attr("body").unwrap();
            prop_assert_eq!(body.value, text);
        }
    }
}
