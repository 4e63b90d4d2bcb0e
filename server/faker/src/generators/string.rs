use rand::RngExt;
use serde_json::Value;

use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) const DIGITS: &str = "0123456789";
pub(crate) const HEX: &str = "0123456789abcdef";
pub(crate) const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
pub(crate) const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(crate) fn uuid(source: &mut RandomSource) -> String {
    uuid::Builder::from_random_bytes(source.rng.random()).into_uuid().to_string()
}

pub(crate) fn alpha(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    drawn_from(source, arguments, &cased(arguments, LOWER)?, 1)
}

pub(crate) fn alphanumeric(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    drawn_from(source, arguments, &(cased(arguments, LOWER)? + DIGITS), 1)
}

pub(crate) fn hexadecimal(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let prefix = arguments.text("prefix")?.unwrap_or("0x");
    Ok(format!("{prefix}{}", drawn_from(source, arguments, &(cased(arguments, "abcdef")? + DIGITS), 1)?))
}

pub(crate) fn nanoid(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    drawn_from(source, arguments, &[LOWER, UPPER, DIGITS, "_-"].concat(), 21)
}

pub(crate) fn from_characters(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let alphabet = arguments.read("characters", "one or more characters", |value| {
        characters(value).filter(|alphabet| !alphabet.is_empty())
    })?;
    drawn_from(source, arguments, &alphabet.ok_or_else(|| arguments.missing("characters"))?, 1)
}

pub(crate) fn numeric(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    digits(source, arguments, 1)
}

pub(crate) fn digits(source: &mut RandomSource, arguments: &Arguments, default_length: i64) -> Result<String> {
    let mut digits = drawn_from(source, arguments, DIGITS, default_length)?;
    if arguments.flag("allowLeadingZeros")? == Some(false) {
        let leading = without_excluded(arguments, &DIGITS[1..])?;
        if digits.starts_with('0') {
            digits.replace_range(..1, &source.characters(&leading, 1));
        }
    }
    Ok(digits)
}

fn drawn_from(source: &mut RandomSource, arguments: &Arguments, alphabet: &str, default_length: i64) -> Result<String> {
    let length = source.within(arguments.count("length", default_length..=default_length)?);
    Ok(source.characters(&without_excluded(arguments, alphabet)?, length))
}

fn cased(arguments: &Arguments, lower: &str) -> Result<String> {
    let upper = lower.to_uppercase();
    let mixed = format!("{lower}{upper}");
    let casings = [("lower", lower), ("upper", &upper), ("mixed", &mixed)];
    Ok(arguments.choice("casing", &casings)?.unwrap_or(&mixed).to_owned())
}

fn without_excluded(arguments: &Arguments, alphabet: &str) -> Result<String> {
    let excluded = arguments.read("exclude", "text or an array of characters", characters)?.unwrap_or_default();
    let rest = alphabet.replace(|c| excluded.contains(c), "");
    if rest.is_empty() { Err(arguments.error("`exclude` must leave a character to draw")) } else { Ok(rest) }
}

/// The characters of `"abc"` or `["a", "b", "c"]`.
fn characters(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().map(|item| item.as_str()?.parse::<char>().ok()).collect(),
        _ => value.as_str().map(str::to_owned),
    }
}
