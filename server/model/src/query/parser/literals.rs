//! Strings and numbers, as RFC 9535 writes them.

use super::{Parsed, Parser};
use crate::json_text;
use crate::query::QueryError;
use voiden_ls_format::Span;

/// The greatest index or step that the standard allows.
const MAX_INTEGER: i64 = (1 << 53) - 1;

impl<'a> Parser<'a> {
    /// The value of the quoted string that the rest starts with.
    pub(super) fn string(&mut self) -> Parsed<String> {
        let (rest, start) = (self.rest(), self.at);
        let quote = rest.as_bytes()[0];
        let Some(length) = json_text::closing_quote(&rest.as_bytes()[1..], quote) else {
            return Err(QueryError::new(Span::new(start, self.text.len()), "this quote is not closed", "close it"));
        };
        self.at += length + 2;
        let inside = &rest[1..=length];
        let json = if quote == b'"' { Some(inside.to_owned()) } else { between_double_quotes(inside) };
        json.and_then(|json| serde_json::from_str(&format!("\"{json}\"")).ok()).ok_or_else(|| {
            QueryError::new(Span::new(start, self.at), "this string has a wrong escape", "write a backslash as `\\\\`")
        })
    }

    pub(super) fn integer(&mut self) -> Parsed<Option<i64>> {
        let (start, written) = (self.at, self.take_while(|c| c.is_ascii_digit() || c == '-'));
        if written.is_empty() {
            return Ok(None);
        }
        match written.parse::<i64>() {
            Ok(number) if number.to_string() == written && (-MAX_INTEGER..=MAX_INTEGER).contains(&number) => {
                Ok(Some(number))
            }
            _ => Err(QueryError::new(
                Span::new(start, self.at),
                format!("`{written}` is not an index"),
                "write a whole number without leading zeros",
            )),
        }
    }

    /// A number as it is written, so that it keeps all its digits.
    pub(super) fn number(&mut self) -> Parsed<&'a str> {
        let (start, written) = (self.at, self.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)));
        match written.parse::<serde_json::Number>() {
            Ok(_) => Ok(written),
            Err(_) => Err(QueryError::new(
                Span::new(start, self.at),
                format!("`{written}` is not a number"),
                "put text in quotes",
            )),
        }
    }

    pub(super) fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let taken = self.rest().split(|c| !is_part(c)).next().unwrap_or_default();
        self.at += taken.len();
        taken
    }
}

/// The inside of a string in single quotes, as JSON would write it. Such a string has no `\"`.
fn between_double_quotes(inside: &str) -> Option<String> {
    let (mut json, mut characters) = (String::new(), inside.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => json.push_str("\\\""),
            '\\' => match characters.next()? {
                '\'' => json.push('\''),
                '"' => return None,
                other => json.extend(['\\', other]),
            },
            other => json.push(other),
        }
    }
    Some(json)
}
