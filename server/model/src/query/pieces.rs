//! Cuts a query at each `|` that starts a step. A filter, a pattern and an XPath query have uses of their own for it.

use voiden_ls_format::Span;

/// The language of a piece, which decides what quotes and backslashes mean in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Path,
    Pattern,
    XPath,
}

/// What is open at some place in a piece.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub(super) language: Language,
    pub(super) quote: Option<char>,
    /// How many brackets and parentheses.
    pub(super) depth: usize,
    is_escaped: bool,
}

impl Nesting {
    fn at_start_of(piece: &str, is_step: bool) -> Self {
        let name = piece.split_whitespace().next().filter(|_| is_step).unwrap_or_default();
        let language = match name.to_ascii_lowercase().as_str() {
            "regex" => Language::Pattern,
            "xpath" => Language::XPath,
            _ => Language::Path,
        };
        Self { language, quote: None, depth: 0, is_escaped: false }
    }

    fn pass(&mut self, character: char) {
        if std::mem::take(&mut self.is_escaped) {
            return;
        }
        match (character, self.quote, self.language) {
            ('\\', _, Language::Pattern) | ('\\', Some(_), Language::Path) => self.is_escaped = true,
            (_, Some(quote), _) if character == quote => self.quote = None,
            (_, Some(_), _) => {}
            // A class of characters ends at its first bracket, as a quote would.
            ('[', None, Language::Pattern) => self.quote = Some(']'),
            ('"' | '\'', None, Language::XPath) => self.quote = Some(character),
            // Outside brackets, an apostrophe is part of a name.
            ('"' | '\'', None, Language::Path) if self.depth > 0 => self.quote = Some(character),
            ('[' | '(', None, _) => self.depth += 1,
            (']' | ')', None, _) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    /// Whether a `|` between these two texts starts a step. After a pattern or an XPath query, that takes a space on
    /// each side and a word.
    fn ends_at_bar(&self, before: &str, after: &str) -> bool {
        let word = after.split_whitespace().next().unwrap_or_default().split('|').next().unwrap_or_default();
        let is_set_off =
            before.ends_with(' ') && after.starts_with(' ') && word.chars().all(|c| c.is_ascii_alphanumeric());
        self.quote.is_none() && self.depth == 0 && !self.is_escaped && (self.language == Language::Path || is_set_off)
    }
}

/// The path and then each step, without the spaces around them.
pub(super) fn split(text: &str) -> Vec<Span> {
    scan(text).0
}

/// What is open at the end of `text`.
pub(super) fn nesting_after(text: &str) -> Nesting {
    scan(text).1
}

fn scan(text: &str) -> (Vec<Span>, Nesting) {
    let (mut pieces, mut start, mut nesting) = (Vec::new(), 0, Nesting::at_start_of(text, false));
    for (index, character) in text.char_indices() {
        if character == '|' && nesting.ends_at_bar(&text[..index], &text[index + 1..]) {
            pieces.push(trimmed(text, start, index));
            start = index + 1;
            nesting = Nesting::at_start_of(&text[start..], true);
        } else {
            nesting.pass(character);
        }
    }
    pieces.push(trimmed(text, start, text.len()));
    (pieces, nesting)
}

fn trimmed(text: &str, start: usize, end: usize) -> Span {
    let start = end - text[start..end].trim_start().len();
    Span::new(start, start + text[start..end].trim_end().len())
}
