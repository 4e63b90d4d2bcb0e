//! Keeps a value inside the string or comment of a GraphQL document in which its reference stands.

use crate::json_text;

const BLOCK_QUOTE: &str = r#"""""#;
const ESCAPED_BLOCK_QUOTE: &str = r#"\""""#;

/// The kind of token that a place in a GraphQL document is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Code,
    Comment,
    String,
    BlockString,
}

impl Within {
    /// The state at the end of `text`.
    pub(super) fn after(mut text: &str) -> Self {
        let mut within = Self::Code;
        while let Some(first) = text.chars().next() {
            let second = || text[1..].chars().next().map_or(0, char::len_utf8);
            let length;
            (within, length) = match (within, first) {
                (Self::Code, _) if text.starts_with(BLOCK_QUOTE) => (Self::BlockString, BLOCK_QUOTE.len()),
                (Self::Code, '"') => (Self::String, 1),
                (Self::Code, '#') => (Self::Comment, 1),
                (Self::Comment, '\n' | '\r') | (Self::String, '"') => (Self::Code, 1),
                (Self::String, '\\') => (within, 1 + second()),
                (Self::BlockString, _) if text.starts_with(ESCAPED_BLOCK_QUOTE) => (within, ESCAPED_BLOCK_QUOTE.len()),
                (Self::BlockString, _) if text.starts_with(BLOCK_QUOTE) => (Self::Code, BLOCK_QUOTE.len()),
                _ => (within, first.len_utf8()),
            };
            text = &text[length..];
        }
        within
    }

    /// Escapes a value for this place. `rest` is the text behind the reference.
    pub(super) fn escaped(self, value: String, rest: &str) -> String {
        match self {
            Self::Code => value,
            Self::Comment | Self::String => json_text::escaped(&value),
            // This has no other escape, so a line break keeps a last quote or backslash from joining the closing quotes.
            Self::BlockString => {
                let gap = if value.ends_with(['"', '\\']) && rest.starts_with(BLOCK_QUOTE) { "\n" } else { "" };
                value.replace(BLOCK_QUOTE, ESCAPED_BLOCK_QUOTE) + gap
            }
        }
    }
}
