//! Splitting a query into tokens.

/// The punctuation of XPath, with each symbol before the shorter ones that it starts with.
const SYMBOLS: [&str; 22] = [
    "//", "::", "..", "!=", "<=", ">=", "/", ".", "(", ")", "[", "]", "@", ",", "|", "+", "-", "=", "<", ">", "*", "$",
];

/// A token as it is written. Whether `div` or `*` is an operator depends on its place, so the parser decides that.
#[derive(Clone, Copy)]
pub(super) struct Token<'q> {
    pub(super) kind: TokenKind,
    pub(super) text: &'q str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    /// A name, which may have a prefix, or `prefix:*`.
    Name,
    Number,
    /// A string with its quotes.
    Literal,
    Symbol,
    /// The end of the query.
    End,
}

/// Returns the tokens of `query`.
pub(super) fn tokens(query: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = query.trim_ascii_start();
    while let Some(first) = rest.chars().next() {
        let (kind, length) = measure(first, rest)?;
        tokens.push(Token { kind, text: &rest[..length] });
        rest = rest[length..].trim_ascii_start();
    }
    Ok(tokens)
}

/// Returns the kind and length of the token at the start of `text`, whose first character is `first`.
fn measure(first: char, text: &str) -> Result<(TokenKind, usize), String> {
    if first == '\'' || first == '"' {
        return match text[1..].find(first) {
            Some(length) => Ok((TokenKind::Literal, length + 2)),
            None => Err(format!("a string has no closing `{first}`")),
        };
    }
    if first.is_ascii_digit() || (first == '.' && digits(&text[1..]) > 0) {
        let mut length = digits(text);
        if let Some(fraction) = text[length..].strip_prefix('.') {
            length += 1 + digits(fraction);
        }
        return Ok((TokenKind::Number, length));
    }
    if starts_name(first) {
        let mut length = name_length(text);
        if let Some(local) = text[length..].strip_prefix(':') {
            if local.starts_with('*') {
                length += 2;
            } else if local.starts_with(starts_name) {
                length += 1 + name_length(local);
            }
        }
        return Ok((TokenKind::Name, length));
    }
    match SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        Some(symbol) => Ok((TokenKind::Symbol, symbol.len())),
        None => Err(format!("unexpected `{}`", first.escape_debug())),
    }
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn name_length(text: &str) -> usize {
    text.find(|character| !continues_name(character)).unwrap_or(text.len())
}

/// Whether this is XML's `NameStartChar`, other than the colon.
fn starts_name(character: char) -> bool {
    matches!(character,
        'A'..='Z' | 'a'..='z' | '_' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}'
        | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}' | '\u{2070}'..='\u{218F}'
        | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

/// Whether this is XML's `NameChar`, other than the colon.
fn continues_name(character: char) -> bool {
    starts_name(character)
        || matches!(character, '0'..='9' | '-' | '.' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}'..='\u{2040}')
}
