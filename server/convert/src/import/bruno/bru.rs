//! The syntax of `.bru` files: blocks of text, of `name: value` lines, or of names.

use crate::import::source::{ReadError, SourceFile};
use serde_json::{Value, json};

/// Opens and closes a value of several lines.
const QUOTES: &str = "'''";

pub(super) struct Block<'a> {
    pub(super) name: &'a str,
    /// Its lines, without their first level of indentation.
    lines: Vec<&'a str>,
}

/// A block ends at the first bracket that starts a line.
pub(super) fn parse(file: &SourceFile) -> Result<Vec<Block<'_>>, ReadError> {
    let (mut blocks, mut lines) = (Vec::new(), file.text.lines().enumerate());
    while let Some((index, line)) = lines.find(|(_, line)| !line.trim().is_empty()) {
        let line = line.trim_end();
        let (name, closing) = match (line.strip_suffix('{'), line.strip_suffix('[')) {
            (Some(name), _) => (name.trim(), "}"),
            (_, Some(name)) => (name.trim(), "]"),
            // An environment may have a line for its colour.
            _ if line.starts_with("color:") || line.ends_with("{}") || line.ends_with("[]") => continue,
            _ => return Err(file.error_at(index + 1, "should start a block here, as in `get {`")),
        };
        let mut block = Block { name, lines: Vec::new() };
        loop {
            let unclosed =
                || file.error_at(index + 1, format!("has a block `{name}` that is never closed with `{closing}`"));
            match lines.next().ok_or_else(unclosed)? {
                (_, line) if line.trim_end() == closing => break,
                (_, line) => block.lines.push(without_indent(line)),
            }
        }
        blocks.push(block);
    }
    Ok(blocks)
}

fn without_indent(line: &str) -> &str {
    line.strip_prefix("  ").unwrap_or(line)
}

impl Block<'_> {
    pub(super) fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Each as `{name, value, disabled}`, with the `description` and the `dataType` that annotations above it give.
    pub(super) fn entries(&self) -> Vec<Value> {
        let (mut entries, mut entry) = (Vec::new(), json!({}));
        let mut lines = self.lines.iter().copied();
        while let Some(line) = lines.next() {
            let line = line.trim();
            if let Some(rest) = line.strip_prefix("@description(") {
                let text = value_of(rest, &mut lines);
                entry["description"] = text.trim_end_matches(')').trim_matches(['"', '\'']).into();
            } else if let Some(word) = line.strip_prefix('@').filter(|it| !it.contains(':') || it.ends_with(')')) {
                entry["dataType"] = word.into();
            } else if !line.is_empty() {
                let (name, value) = split(line.trim_start_matches('~'));
                (entry["name"], entry["disabled"]) = (name.into(), line.starts_with('~').into());
                entry["value"] = value.map(|value| value_of(value.trim(), &mut lines)).into();
                entries.push(std::mem::replace(&mut entry, json!({})));
            }
        }
        entries
    }

    /// Its enabled entries as an object.
    pub(super) fn members(&self) -> Value {
        let enabled = self.entries().into_iter().filter(|entry| entry["disabled"] == false);
        enabled
            .map(|mut entry| (entry["name"].as_str().unwrap_or_default().to_owned(), entry["value"].take()))
            .collect()
    }
}

/// A name may be in quotes. In a list, it has no value.
fn split(line: &str) -> (String, Option<&str>) {
    if let Some((name, value)) = line.strip_prefix('"').and_then(|rest| rest.split_once("\":")) {
        return (name.replace("\\\"", "\""), Some(value));
    }
    match line.split_once(':') {
        Some((name, value)) => (name.trim().to_owned(), Some(value)),
        None => (line.trim_end_matches(',').to_owned(), None),
    }
}

/// The value that starts so, which takes further `lines` if it is in triple quotes.
fn value_of<'a>(start: &str, lines: &mut impl Iterator<Item = &'a str>) -> String {
    let Some(rest) = start.strip_prefix(QUOTES) else { return start.to_owned() };
    if let Some((inner, after)) = rest.split_once(QUOTES) {
        return format!("{inner}{after}");
    }
    let mut inner = Vec::new();
    for line in lines {
        match line.trim().strip_prefix(QUOTES) {
            Some(after) => return inner.join("\n") + after,
            None => inner.push(without_indent(line)),
        }
    }
    inner.join("\n")
}
