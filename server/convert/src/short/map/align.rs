//! Where each character of a value is in the text that spells it, with its quotes, escapes and indentation.

use voiden_ls_format::Span;

/// The characters that a YAML scalar or a value of a view is written with, each with its place.
fn characters(written: &str) -> Vec<(char, Span)> {
    let quote = written.chars().next().filter(|c| matches!(c, '"' | '\''));
    let start = match written.lines().next() {
        Some(first) if first.starts_with(['|', '>']) && first.len() < written.len() => first.len() + 1,
        _ => quote.map_or(0, char::len_utf8),
    };
    let (mut found, mut at) = (Vec::new(), start);
    while let Some(first) = written[at..].chars().next() {
        let rest = &written[at..];
        let (character, length) = match (quote, first) {
            (Some('"'), '\\') => escape(rest),
            (Some('\''), '\'') if rest.starts_with("''") => ('\'', 2),
            _ => (first, first.len_utf8()),
        };
        found.push((character, Span::new(at, at + length)));
        at += length;
    }
    found
}

/// The character that the escape at the start of `text` means, and the length of that escape.
fn escape(text: &str) -> (char, usize) {
    let coded = |digits: usize| {
        let code = u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?;
        Some((char::from_u32(code)?, 2 + digits))
    };
    let known = match text[1..].chars().next() {
        Some('n') => Some(('\n', 2)),
        Some('r') => Some(('\r', 2)),
        Some('t') => Some(('\t', 2)),
        Some('x') => coded(2),
        Some('u') => coded(4),
        Some('U') => coded(8),
        other => other.map(|character| (character, 1 + character.len_utf8())),
    };
    known.unwrap_or(('\\', 1))
}

/// A place for each character of `value`. One that is not found gets an empty place.
pub(in crate::short) fn places(written: &str, value: &str) -> Vec<Span> {
    let plain = |start: usize| {
        value.char_indices().map(|(index, it)| Span::new(index, index + it.len_utf8()).after(start)).collect()
    };
    if written == value {
        return plain(0);
    }
    // A view shows only the middle of a capture.
    if let Some(hidden) = value.find(written).filter(|_| !written.is_empty()) {
        let shown = |offset: usize| offset.saturating_sub(hidden).min(written.len());
        let places: Vec<Span> = plain(0);
        return places.into_iter().map(|it| Span::new(shown(it.start), shown(it.end))).collect();
    }
    let (characters, mut places, mut next) = (characters(written), Vec::new(), 0);
    for wanted in value.chars() {
        let rest = &characters[next..];
        // A blank may have been folded into a line end, and must not be looked for further on.
        let position = match wanted.is_whitespace() {
            true => {
                rest.iter().take_while(|(it, _)| it.is_whitespace()).position(|(it, _)| *it == wanted || *it == '\n')
            }
            false => rest.iter().take(MAX_SKIPPED).position(|(it, _)| *it == wanted),
        };
        match position {
            Some(position) => {
                places.push(rest[position].1);
                next += position + 1;
            }
            None => places.push(Span::empty(places.last().map_or(0, |last| last.end))),
        }
    }
    places
}

/// How many characters of indentation and markup may stand between two of a value.
const MAX_SKIPPED: usize = 200;
