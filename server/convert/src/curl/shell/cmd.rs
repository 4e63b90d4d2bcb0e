//! The quoting of Windows' cmd. That shell takes the carets out, and the program's C runtime then reads the quotes.

use super::{Splitter, UNCLOSED_QUOTE, is_in_name};

pub(super) fn read(reader: &mut Splitter<'_>) -> Result<(), String> {
    // Each of the two counts quotes by its own rules.
    let (mut is_quoted_for_shell, mut is_quoted) = (false, false);
    let (mut backslashes, mut has_just_closed) = (0, false);
    while let Some(mut character) = reader.next_on_line() {
        let is_escaped = character == '^' && !is_quoted_for_shell;
        if is_escaped {
            // At the end of a line, it escapes the first character of the next.
            if reader.is_at_line_end() {
                reader.skip_line();
            }
            let Some(next) = reader.next() else { break };
            character = next;
        }
        is_quoted_for_shell ^= character == '"' && !is_escaped;
        let follows_closing = std::mem::take(&mut has_just_closed);
        match character {
            '"' => {
                let word = reader.word();
                word.truncate(word.len() - usize::div_ceil(backslashes, 2));
                if backslashes % 2 == 1 {
                    word.push('"');
                } else {
                    // Between quotes, two of them stand for one.
                    if follows_closing {
                        word.push('"');
                    }
                    has_just_closed = is_quoted;
                    is_quoted = !is_quoted;
                }
            }
            '%' if !is_escaped && variable(reader) => {}
            _ if is_quoted => reader.word().push(character),
            ' ' | '\t' | '\n' => reader.end_word(),
            _ if is_escaped || is_quoted_for_shell || matches!(character, ';' | '#') => reader.word().push(character),
            _ if reader.unquoted(character)? => {}
            _ => break,
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    if is_quoted { Err(UNCLOSED_QUOTE.to_owned()) } else { Ok(()) }
}

/// Reads the rest of a `%NAME%`, if this is one. In percent-encoded text, two hex digits follow the second `%`.
fn variable(reader: &mut Splitter<'_>) -> bool {
    let rest = reader.rest();
    let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
    let Some(after) = after.strip_prefix('%') else { return false };
    let is_encoded = after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if is_encoded || name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    reader.offset += name.len() + 1;
    reader.push_variable(name);
    true
}
