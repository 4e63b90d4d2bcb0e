//! The quoting of a POSIX shell, with the `$'...'` of bash.

use super::{NO_SUBSTITUTION, Splitter};

pub(super) fn read(reader: &mut Splitter<'_>) -> Result<(), String> {
    while let Some(character) = reader.next_on_line() {
        match character {
            '`' => return Err(NO_SUBSTITUTION.to_owned()),
            '\\' if reader.is_at_line_end() => reader.skip_line(),
            '\\' => {
                let escaped = reader.next();
                reader.word().extend(escaped);
            }
            '\'' => single_quoted(reader)?,
            '"' => double_quoted(reader)?,
            '$' if reader.take(|c| c == '\'').is_some() => with_escapes(reader)?,
            '$' => reader.variable(|_| 0)?,
            other if reader.unquoted(other)? => {}
            _ => break,
        }
    }
    Ok(())
}

fn single_quoted(reader: &mut Splitter<'_>) -> Result<(), String> {
    reader.word();
    loop {
        match reader.in_quotes()? {
            '\'' => return Ok(()),
            other => reader.word().push(other),
        }
    }
}

fn double_quoted(reader: &mut Splitter<'_>) -> Result<(), String> {
    reader.word();
    loop {
        match reader.in_quotes()? {
            '"' => return Ok(()),
            '`' => return Err(NO_SUBSTITUTION.to_owned()),
            '$' => reader.variable(|_| 0)?,
            '\\' => match reader.in_quotes()? {
                '\n' => {}
                special @ ('"' | '\\' | '$' | '`') => reader.word().push(special),
                other => reader.word().extend(['\\', other]),
            },
            other => reader.word().push(other),
        }
    }
}

/// Reads `$'...'`, which browsers write for text with quotes or line breaks.
fn with_escapes(reader: &mut Splitter<'_>) -> Result<(), String> {
    let mut bytes = Vec::new();
    loop {
        let character = match reader.in_quotes()? {
            '\'' => break,
            '\\' if reader.take(|c| c == 'x').is_some() => {
                bytes.push(number(reader, 16, 2) as u8);
                continue;
            }
            '\\' if reader.rest().starts_with(|c: char| c.is_digit(8)) => {
                bytes.push(number(reader, 8, 3) as u8);
                continue;
            }
            '\\' => match reader.in_quotes()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                size @ ('u' | 'U') => char::from_u32(number(reader, 16, if size == 'u' { 4 } else { 8 }))
                    .ok_or("a `\\u` escape names no character")?,
                special @ ('\'' | '"' | '\\' | '?') => special,
                other => return Err(format!("the escape `\\{other}` is not known; write the character itself")),
            },
            other => other,
        };
        bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
    let text = str::from_utf8(&bytes).map_err(|_| "it holds bytes that are not text; send them from a file")?;
    reader.word().push_str(text);
    Ok(())
}

fn number(reader: &mut Splitter<'_>, radix: u32, digits: usize) -> u32 {
    let digits = std::iter::from_fn(|| reader.take(|c| c.is_digit(radix))?.to_digit(radix)).take(digits);
    digits.fold(0, |number, digit| number * radix + digit)
}
