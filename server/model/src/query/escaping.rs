//! Keeps a variable's value from changing the query that it is filled into.

use super::pieces::{Language, nesting_after};
use crate::json_text;

/// Gives `value` as it has to be written after `before`. A value that a person has typed into an environment may be a
/// piece of a query itself, so it is escaped only between quotes.
pub(crate) fn escaped(before: &str, value: String, is_typed: bool) -> String {
    let nesting = nesting_after(before);
    match (nesting.language, nesting.quote) {
        (Language::Path, Some('\'')) => json_text::escaped(&value).replace("\\\"", "\"").replace('\'', "\\'"),
        (Language::Path, Some(_)) => json_text::escaped(&value),
        (Language::XPath, Some(_)) => voiden_ls_xpath::escaped(&value),
        _ if is_typed => value,
        (Language::Pattern, _) => in_pattern(&value),
        (Language::Path, None) if nesting.depth > 0 && !is_bare_literal(&value) => {
            format!("\"{}\"", json_text::escaped(&value))
        }
        (Language::XPath, None) if nesting.depth > 0 && !is_bare_literal(&value) => {
            format!("'{}'", voiden_ls_xpath::escaped(&value))
        }
        (Language::Path | Language::XPath, None) => value,
    }
}

fn in_pattern(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    for character in value.chars() {
        if r"\^$.*+?()[]{}|/-".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn is_bare_literal(value: &str) -> bool {
    ["true", "false"].contains(&value) || value.parse::<serde_json::Number>().is_ok()
}
