//! The quoting of PowerShell.

use super::{NO_SUBSTITUTION, Splitter};

const SCOPE: &str = "env:";

pub(super) fn read(reader: &mut Splitter<'_>) -> Result<(), String> {
    while let Some(character) = reader.next_on_line() {
        match character {
            '`' if reader.is_at_line_end() => {
                reader.end_word();
                reader.skip_line();
            }
            '`' => escape(reader)?,
            '\'' | '"' => quoted(reader, character)?,
            '$' => reader.variable(scope_length)?,
            '(' if reader.word.is_none() => return Err(NO_SUBSTITUTION.to_owned()),
            other if reader.unquoted(other)? => {}
            _ => break,
        }
    }
    reader.end_word();
    // Before version 7.3, a quote reached the program only behind a backslash, so people write one before each.
    for word in &mut reader.split.words {
        if word.matches('"').count() == word.matches("\\\"").count() {
            *word = word.replace("\\\"", "\"");
        }
    }
    Ok(())
}

/// What follows `env:`.
pub(super) fn without_scope(text: &str) -> Option<&str> {
    let (scope, rest) = text.split_at_checked(SCOPE.len())?;
    scope.eq_ignore_ascii_case(SCOPE).then_some(rest)
}

fn scope_length(text: &str) -> usize {
    without_scope(text).map_or(0, |_| SCOPE.len())
}

fn quoted(reader: &mut Splitter<'_>, quote: char) -> Result<(), String> {
    reader.word();
    loop {
        match reader.in_quotes()? {
            // Two quotes stand for one.
            character if character == quote && reader.take(|next| next == quote).is_none() => return Ok(()),
            '`' if quote == '"' => escape(reader)?,
            '$' if quote == '"' => reader.variable(scope_length)?,
            other => reader.word().push(other),
        }
    }
}

/// Reads what follows a backtick.
fn escape(reader: &mut Splitter<'_>) -> Result<(), String> {
    let character = match reader.in_quotes()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other @ ('0' | 'a' | 'b' | 'e' | 'f' | 'u' | 'v') => {
            return Err(format!("the escape `` `{other} `` is not known; write the character itself"));
        }
        other => other,
    };
    reader.word().push(character);
    Ok(())
}
