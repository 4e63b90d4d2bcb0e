//! Quotes inside string literals. XPath 1.0 has no escape, so Unicode noncharacters stand in for them.

const APOSTROPHE: char = '\u{FDD0}';
const QUOTE: char = '\u{FDD1}';
/// The character after this one stands for itself, so a value may hold the stand-ins too.
const VERBATIM: char = '\u{FDD2}';

/// Returns `value` as it must be written inside a string literal of a query to stay text, whichever quotes it holds.
pub fn escaped(value: &str) -> String {
    let mut written = String::with_capacity(value.len());
    for character in value.chars() {
        match character {
            '\'' => written.push(APOSTROPHE),
            '"' => written.push(QUOTE),
            APOSTROPHE | QUOTE | VERBATIM => written.extend([VERBATIM, character]),
            _ => written.push(character),
        }
    }
    written
}

/// Undoes [`escaped`].
pub(super) fn unescaped(written: &str) -> String {
    let mut value = String::with_capacity(written.len());
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        value.push(match character {
            APOSTROPHE => '\'',
            QUOTE => '"',
            VERBATIM => characters.next().unwrap_or(VERBATIM),
            _ => character,
        });
    }
    value
}
