//! One line of YAML, read on its own and forgivingly, since it may be half typed.

use voiden_ls_format::Span;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    pub(super) indent: usize,
    /// Where its key or value starts, behind any dashes.
    pub(super) content_start: usize,
}

/// A value on a line, with spans counted from the start of the line.
#[derive(Clone, Debug)]
pub(crate) struct Scalar<'a> {
    /// The key that it stands behind, or that its `[list]` stands behind.
    pub(crate) key: Option<&'a str>,
    /// Its position in that list.
    pub(crate) index: Option<usize>,
    /// Without the quotes.
    pub(crate) span: Span,
    pub(crate) quote: Option<char>,
    pub(crate) is_closed: bool,
    /// With the blanks around it.
    pub(super) slot: Span,
}

struct Bracket<'a> {
    key: Option<&'a str>,
    /// Absent for a `{map}`.
    index: Option<usize>,
}

impl<'a> Line<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut content = text.trim_start();
        let indent = text.len() - content.len();
        while let Some(rest) = content.strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
            content = rest.trim_start();
        }
        Self { text, indent, content_start: text.len() - content.len() }
    }

    pub(super) fn is_item(&self) -> bool {
        self.content_start > self.indent
    }

    /// Its first key, and all that follows the colon.
    pub(super) fn entry(&self) -> Option<(&'a str, &'a str)> {
        let content = &self.text[self.content_start..];
        let length = key_length(content)?;
        Some((&content[..length], content[length + 1..].trim()))
    }

    /// Every value, also an empty one where a value could be typed.
    pub(super) fn scalars(&self) -> Vec<Scalar<'a>> {
        let (mut scalars, mut brackets) = (Vec::new(), Vec::<Bracket<'_>>::new());
        let (mut at, mut key) = (self.content_start, None);
        loop {
            let rest = self.text[at..].trim_start();
            let start = self.text.len() - rest.len();
            if let Some(length) = key_length(rest).filter(|_| key.is_none()) {
                (key, at) = (Some(&rest[..length]), start + length + 1);
                continue;
            }
            if rest.starts_with('[') || (rest.starts_with('{') && !rest.starts_with("{{")) {
                brackets.push(Bracket { key: key.take(), index: rest.starts_with('[').then_some(0) });
                at = start + 1;
                continue;
            }
            let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
            let (inner, length) = match quote {
                Some(quote) => quoted(rest, quote),
                None => plain(rest, !brackets.is_empty()),
            };
            let list = brackets.last().filter(|bracket| bracket.index.is_some());
            scalars.push(Scalar {
                key: key.take().or(list.and_then(|it| it.key)),
                index: list.and_then(|it| it.index),
                span: inner.after(start),
                quote,
                is_closed: length > inner.end,
                slot: Span::new(at, start + length),
            });
            let Some(comma) = self.text[start + length..].find(',').filter(|_| !brackets.is_empty()) else {
                return scalars;
            };
            at = start + length + comma + 1;
            let closed = self.text[start + length..at].matches([']', '}']).count();
            brackets.truncate(brackets.len().saturating_sub(closed));
            if let Some(index) = brackets.last_mut().and_then(|it| it.index.as_mut()) {
                *index += 1;
            }
        }
    }
}

fn key_length(text: &str) -> Option<usize> {
    let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|length| *length > 0)?;
    text[length..].strip_prefix(':').filter(|rest| rest.is_empty() || rest.starts_with(' ')).map(|_| length)
}

/// What is between the quotes, and the length with them.
fn quoted(text: &str, quote: char) -> (Span, usize) {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if (quote == '"' && character == '\\') || (quote == '\'' && text[index..].starts_with("''")) {
            characters.next();
        } else if character == quote {
            return (Span::new(1, index), index + 1);
        }
    }
    (Span::new(1, text.len()), text.len())
}

/// The value, and the length with the blanks behind it. Brackets that it opens itself, as in `{{a}}`, belong to it.
fn plain(text: &str, is_in_brackets: bool) -> (Span, usize) {
    let is_unmatched = |index: usize, [opening, closing]: [char; 2]| {
        text[..index].matches(opening).count() <= text[..index].matches(closing).count()
    };
    let is_end = |&(index, character): &(usize, char)| match character {
        '#' => text[..index].ends_with(' '),
        ',' => is_in_brackets,
        ']' => is_in_brackets && is_unmatched(index, ['[', ']']),
        '}' => is_in_brackets && is_unmatched(index, ['{', '}']),
        _ => false,
    };
    let length = text.char_indices().find(is_end).map_or(text.len(), |(index, _)| index);
    (Span::new(0, text[..length].trim_end().len()), length)
}
