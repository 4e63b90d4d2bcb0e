//! Splits a command into words as a POSIX shell would. `$NAME` becomes `{{NAME}}`, and nothing is ever run.

use std::iter::Peekable;
use std::str::CharIndices;

const NO_SUBSTITUTION: &str = "it takes a value from another command; put that value or a `$VARIABLE` in its place";

struct Reader<'a> {
    text: &'a str,
    characters: Peekable<CharIndices<'a>>,
}

/// The words of the first command in `text`, and the length of that command.
pub(super) fn words(text: &str) -> Result<(Vec<String>, usize), String> {
    let mut reader = Reader { text, characters: text.char_indices().peekable() };
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let end = loop {
        let Some((index, character)) = reader.characters.next() else { break text.len() };
        let line = || text[index..].lines().next().unwrap_or_default();
        let is_last_in_line = || text[index..].chars().skip(1).take_while(|c| *c != '\n').all(char::is_whitespace);
        match character {
            '\r' | '\n' => break index,
            // What is done with the output, and a comment, say nothing about the request.
            '|' | '>' => break index + line().len(),
            '#' if word.is_none() => break index + line().len(),
            ';' if is_last_in_line() => break index + line().len(),
            '<' if text[index..].starts_with("<<") => {
                return Err(
                    "it reads its body from a here-document; put that text in quotes behind `--data-raw`".to_owned()
                );
            }
            '‘' | '“' => return Err(format!("`{character}` is a typographic quote; type it again as a plain one")),
            '`' if is_last_in_line() => {
                return Err("it is written for PowerShell; end its lines with `\\` instead".to_owned());
            }
            ';' | '&' | '<' => {
                return Err(format!("`{character}` stands outside quotes; put its whole word in quotes"));
            }
            '^' if text[index..].starts_with("^\"") || is_last_in_line() => {
                return Err("it is written for Windows' cmd; copy it for bash instead".to_owned());
            }
            '`' => return Err(NO_SUBSTITUTION.to_owned()),
            ' ' | '\t' | '\u{a0}' => words.extend(word.take()),
            '\\' if is_last_in_line() => reader.skip_line(),
            '\\' => word.get_or_insert_default().extend(reader.next()),
            '\'' => reader.single_quoted(word.get_or_insert_default())?,
            '"' => reader.double_quoted(word.get_or_insert_default())?,
            '$' if reader.take(|c| c == '\'').is_some() => reader.escaped(word.get_or_insert_default())?,
            '$' => reader.variable(word.get_or_insert_default())?,
            other => word.get_or_insert_default().push(other),
        }
    };
    words.extend(word);
    Ok((words, end))
}

impl Reader<'_> {
    fn next(&mut self) -> Option<char> {
        self.characters.next().map(|(_, character)| character)
    }

    fn take(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.characters.next_if(|(_, character)| is_wanted(*character)).map(|(_, character)| character)
    }

    fn skip_line(&mut self) {
        self.characters.find(|(_, character)| *character == '\n');
    }

    /// The next character inside quotes. A line end is `\n`, however the file around the command ends its lines.
    fn in_quotes(&mut self) -> Result<char, String> {
        let (index, character) = self.characters.next().ok_or("a quote is never closed")?;
        if self.text[index..].starts_with("\r\n") { self.in_quotes() } else { Ok(character) }
    }

    fn single_quoted(&mut self, word: &mut String) -> Result<(), String> {
        loop {
            match self.in_quotes()? {
                '\'' => return Ok(()),
                other => word.push(other),
            }
        }
    }

    fn double_quoted(&mut self, word: &mut String) -> Result<(), String> {
        loop {
            match self.in_quotes()? {
                '"' => return Ok(()),
                '`' => return Err(NO_SUBSTITUTION.to_owned()),
                '$' => self.variable(word)?,
                '\\' => match self.in_quotes()? {
                    '\n' => {}
                    special @ ('"' | '\\' | '$' | '`') => word.push(special),
                    other => word.extend(['\\', other]),
                },
                other => word.push(other),
            }
        }
    }

    /// `$'...'`, which browsers write for text with quotes or line breaks.
    fn escaped(&mut self, word: &mut String) -> Result<(), String> {
        let mut bytes = Vec::new();
        loop {
            let character = match self.in_quotes()? {
                '\'' => break,
                '\\' if self.take(|c| c == 'x').is_some() => {
                    bytes.push(self.number(16, 2) as u8);
                    continue;
                }
                '\\' if self.characters.peek().is_some_and(|(_, c)| c.is_digit(8)) => {
                    bytes.push(self.number(8, 3) as u8);
                    continue;
                }
                '\\' => match self.in_quotes()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    size @ ('u' | 'U') => char::from_u32(self.number(16, if size == 'u' { 4 } else { 8 }))
                        .ok_or("a `\\u` escape names no character")?,
                    special @ ('\'' | '"' | '\\' | '?') => special,
                    other => return Err(format!("the escape `\\{other}` is not known; write the character itself")),
                },
                other => other,
            };
            bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
        word.push_str(str::from_utf8(&bytes).map_err(|_| "it holds bytes that are not text; send them from a file")?);
        Ok(())
    }

    fn number(&mut self, radix: u32, digits: usize) -> u32 {
        let digits = std::iter::from_fn(|| self.take(|c| c.is_digit(radix))?.to_digit(radix)).take(digits);
        digits.fold(0, |number, digit| number * radix + digit)
    }

    fn variable(&mut self, word: &mut String) -> Result<(), String> {
        let opening = self.take(|c| matches!(c, '{' | '('));
        let name: String = std::iter::from_fn(|| self.take(|c| c.is_ascii_alphanumeric() || c == '_')).collect();
        match opening {
            Some('(') => return Err(NO_SUBSTITUTION.to_owned()),
            Some(_) if self.next() != Some('}') => {
                return Err(format!("only a plain `${{{name}}}` can be carried over"));
            }
            _ if name.is_empty() => word.push('$'),
            _ => word.push_str(&format!("{{{{{name}}}}}")),
        }
        Ok(())
    }
}
