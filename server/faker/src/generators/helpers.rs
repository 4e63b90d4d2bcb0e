use super::string::{DIGITS, UPPER};
use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) fn array_element(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let items = arguments
        .read("array", "an array with at least one element", |value| {
            value.as_array().filter(|items| !items.is_empty())
        })?
        .ok_or_else(|| arguments.missing("array"))?;
    let item = source.pick(items);
    match item.as_str() {
        Some(text) => Ok(text.to_owned()),
        None => Ok(item.to_string()),
    }
}

pub(crate) fn replace_symbols(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let pattern = arguments.text("pattern")?.ok_or_else(|| arguments.missing("pattern"))?;
    let replace = |symbol| match symbol {
        '#' => source.characters(DIGITS, 1),
        '?' => source.characters(UPPER, 1),
        '*' => source.characters(&[DIGITS, UPPER].concat(), 1),
        other => other.to_string(),
    };
    Ok(pattern.chars().map(replace).collect())
}
