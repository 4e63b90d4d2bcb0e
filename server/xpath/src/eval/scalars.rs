//! XPath's rules for numbers and strings, where they differ from Rust's.

use std::collections::BTreeMap;

/// Reads a decimal number. Anything else is NaN, including an exponent or a plus sign.
pub(super) fn parse_number(text: &str) -> f64 {
    let text = text.trim_ascii();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    if !unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return f64::NAN;
    }
    text.parse().unwrap_or(f64::NAN)
}

pub(super) fn format_number(number: f64) -> String {
    if number == 0.0 {
        "0".to_owned()
    } else if number == f64::INFINITY {
        "Infinity".to_owned()
    } else if number == f64::NEG_INFINITY {
        "-Infinity".to_owned()
    } else {
        number.to_string()
    }
}

/// Rounds to the nearest integer, and a half towards positive infinity.
pub(super) fn round(number: f64) -> f64 {
    if number - number.floor() >= 0.5 { number.ceil() } else { number.floor() }
}

/// Returns the characters from `start`, counted from 1, on to the end or for `length`.
pub(super) fn substring(text: &str, start: f64, length: Option<f64>) -> String {
    let start = round(start);
    let end = length.map_or(f64::INFINITY, |length| start + round(length));
    let mut part = String::new();
    for (index, character) in text.chars().enumerate() {
        if (start..end).contains(&((index + 1) as f64)) {
            part.push(character);
        }
    }
    part
}

pub(super) fn normalize_space(text: &str) -> String {
    let mut normal = String::new();
    for word in text.split_ascii_whitespace() {
        if !normal.is_empty() {
            normal.push(' ');
        }
        normal.push_str(word);
    }
    normal
}

/// Replaces each character of `from` with the one at its position in `to`, or removes it if there is none.
pub(super) fn translate(text: &str, from: &str, to: &str) -> String {
    let mut replacements = BTreeMap::new();
    let mut to = to.chars();
    for character in from.chars() {
        replacements.entry(character).or_insert(to.next());
    }
    let mut translated = String::new();
    for character in text.chars() {
        match replacements.get(&character) {
            Some(Some(replacement)) => translated.push(*replacement),
            Some(None) => {}
            None => translated.push(character),
        }
    }
    translated
}
