//! Splits a command into words as its shell would. A shell variable becomes `{{NAME}}`, and nothing is ever run.

mod cmd;
mod posix;
mod powershell;

const NO_SUBSTITUTION: &str = "it takes a value from another command; put that value or a `$VARIABLE` in its place";
const UNCLOSED_QUOTE: &str = "a quote is never closed";

/// The words of one command, as its shell would pass them on.
#[derive(Default)]
pub(super) struct Split {
    pub(super) words: Vec<String>,
    /// The names of the shell variables in those words.
    pub(super) variables: Vec<String>,
    /// The length of the command, with what separates it from the next one on its line.
    pub(super) length: usize,
}

/// The shell whose quoting a command is written in.
#[derive(Clone, Copy)]
enum Dialect {
    Posix,
    Cmd,
    PowerShell,
}

/// Splits the first command in `text`.
pub(super) fn split(text: &str) -> Result<Split, String> {
    let mut reader = Splitter { text, offset: 0, word: None, is_redirected: false, split: Split::default() };
    match dialect_of(text) {
        Dialect::Posix => posix::read(&mut reader)?,
        Dialect::Cmd => cmd::read(&mut reader)?,
        Dialect::PowerShell => powershell::read(&mut reader)?,
    }
    reader.end_word();
    Ok(Split { length: reader.offset, ..reader.split })
}

/// The first construct that only one shell has decides. Without any, `curl.exe` is taken to be run on Windows.
fn dialect_of(text: &str) -> Dialect {
    let mut quote = None;
    let (mut is_beyond_cmd, mut has_escaped_quote) = (false, false);
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        let rest = &text[index + character.len_utf8()..];
        match (character, quote) {
            (_, Some(opening)) if character == opening => quote = None,
            (_, Some('\'')) => {}
            ('\n', None) => break,
            ('^', None) if rest.starts_with('"') || is_line_end(rest) => return Dialect::Cmd,
            ('`', _) if rest.starts_with('"') || is_line_end(rest) => return Dialect::PowerShell,
            ('$', _) if powershell::without_scope(rest.trim_start_matches('{')).is_some() => {
                return Dialect::PowerShell;
            }
            ('$', None) if rest.starts_with('\'') => return Dialect::Posix,
            ('`', _) => return Dialect::Posix,
            ('\\', None) if is_line_end(rest) => return Dialect::Posix,
            ('\\', _) => has_escaped_quote |= characters.next().is_some_and(|(_, next)| next == '"'),
            ('$', _) => is_beyond_cmd = true,
            ('\'' | '"', None) => {
                is_beyond_cmd |= character == '\'';
                quote = Some(character);
            }
            _ => {}
        }
    }
    let is_on_windows = text.split_whitespace().next().is_some_and(|program| program != "curl");
    match (is_on_windows, is_beyond_cmd, has_escaped_quote) {
        (true, false, _) => Dialect::Cmd,
        (true, true, false) => Dialect::PowerShell,
        _ => Dialect::Posix,
    }
}

fn is_line_end(rest: &str) -> bool {
    rest.chars().take_while(|c| *c != '\n').all(char::is_whitespace)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What the shells have in common.
struct Splitter<'a> {
    text: &'a str,
    offset: usize,
    word: Option<String>,
    /// Whether the word being read names a file for the output.
    is_redirected: bool,
    split: Split,
}

impl<'a> Splitter<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn take(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let character = self.rest().chars().next().filter(|c| is_wanted(*c))?;
        self.offset += character.len_utf8();
        Some(character)
    }

    /// A line end is `\n`, however the file around the command ends its lines.
    fn next(&mut self) -> Option<char> {
        if self.rest().starts_with("\r\n") {
            self.offset += 1;
        }
        self.take(|_| true)
    }

    fn next_on_line(&mut self) -> Option<char> {
        self.take(|c| c != '\r' && c != '\n')
    }

    fn in_quotes(&mut self) -> Result<char, String> {
        self.next().ok_or_else(|| UNCLOSED_QUOTE.to_owned())
    }

    fn is_at_line_end(&self) -> bool {
        is_line_end(self.rest())
    }

    fn skip_line(&mut self) {
        while self.next().is_some_and(|c| c != '\n') {}
    }

    fn word(&mut self) -> &mut String {
        self.word.get_or_insert_default()
    }

    fn end_word(&mut self) {
        if let Some(word) = self.word.take()
            && !std::mem::take(&mut self.is_redirected)
        {
            self.split.words.push(word);
        }
    }

    fn push_variable(&mut self, name: &str) {
        self.word().push_str(&format!("{{{{{name}}}}}"));
        self.split.variables.push(name.to_owned());
    }

    /// Reads what follows a `$`. `scope_length` gives the length of what may stand ahead of the name.
    fn variable(&mut self, scope_length: fn(&str) -> usize) -> Result<(), String> {
        let opening = self.take(|c| matches!(c, '{' | '('));
        self.offset += scope_length(self.rest());
        let name: String = std::iter::from_fn(|| self.take(is_in_name)).collect();
        match opening {
            Some('(') => return Err(NO_SUBSTITUTION.to_owned()),
            Some(_) if self.next() != Some('}') => {
                return Err(format!("only a plain `${{{name}}}` can be carried over"));
            }
            _ if name.is_empty() => self.word().push('$'),
            _ => self.push_variable(&name),
        }
        Ok(())
    }

    /// Acts on a character that is neither quoted nor escaped, and says whether the command goes on.
    fn unquoted(&mut self, character: char) -> Result<bool, String> {
        match character {
            ' ' | '\t' | '\u{a0}' => self.end_word(),
            '>' => {
                self.word.take_if(|stream| stream == "1" || stream == "2");
                self.end_word();
                while self.take(|c| c == '>' || c == '&').is_some() {}
                self.is_redirected = true;
            }
            '|' => return self.skip_pipeline().map(|()| false),
            '#' if self.word.is_none() => {
                while self.next_on_line().is_some() {}
                return Ok(false);
            }
            '&' if self.word.is_none() && self.rest().starts_with('>') => {}
            ';' | '&' => {
                self.take(|c| c == '&');
                if self.is_at_line_end() || super::starts(self.rest()) {
                    return Ok(false);
                }
                return Err(outside_quotes(character));
            }
            '<' if self.rest().starts_with('<') => {
                return Err(
                    "it reads its body from a here-document; put that text in quotes behind `--data-raw`".into()
                );
            }
            '<' => return Err(outside_quotes(character)),
            '‘' | '“' => return Err(format!("`{character}` is a typographic quote; type it again as a plain one")),
            other => self.word().push(other),
        }
        Ok(true)
    }

    /// What is done with the output says nothing about the request, unless another request is made of it.
    fn skip_pipeline(&mut self) -> Result<(), String> {
        let mut last = '|';
        loop {
            if matches!(last, '|' | ';' | '&') && super::starts(self.rest().trim_start_matches([' ', '\t'])) {
                if last != '|' {
                    return Ok(());
                }
                if !self.is_at_line_end() {
                    return Err("its output goes to another `curl`; give each command a line of its own".to_owned());
                }
            }
            let Some(next) = self.next_on_line() else { return Ok(()) };
            last = next;
        }
    }
}

fn outside_quotes(character: char) -> String {
    format!("`{character}` stands outside quotes; put its whole word in quotes")
}
