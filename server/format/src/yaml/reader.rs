//! Builds the tree from the parser's events, within limits on depth and aliases.

use super::{Value, Yaml, YamlError};
use crate::{Span, Text};
use saphyr_parser::{Event, Parser, ScalarStyle};
use std::collections::{HashMap, HashSet};

const BOM: char = '\u{feff}';
const MAX_DEPTH: usize = 64;
/// How many bytes aliases may add to one document.
const MAX_ALIAS_EXPANSION: usize = 1 << 20;

/// Reads one YAML document. Empty text is null.
pub fn parse(source: &str) -> Result<Yaml, YamlError> {
    let bom_stand_in = bom_stand_in(source);
    let without_boms = bom_stand_in.map(|stand_in| {
        let (start, rest) = source.split_at(if source.starts_with(BOM) { BOM.len_utf8() } else { 0 });
        start.to_owned() + &rest.replace(BOM, &stand_in.to_string())
    });
    let source = without_boms.as_deref().unwrap_or(source);
    let mut reader = Reader {
        source,
        bom_stand_in,
        events: Parser::new_from_str(source),
        wide_characters: wide_characters(source),
        anchors: HashMap::new(),
        copied: 0,
    };
    let mut document = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(document.unwrap_or(Yaml { span: Span::default(), value: Value::Null })),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => match (reader.value(event, span, 0)?, &document) {
                (value, _) if value.is_null() => {}
                (value, None) => document = Some(value),
                (_, Some(_)) => return Err(error(span, "a second YAML document starts here")),
            },
        }
    }
}

/// The parser refuses U+FEFF inside a value, where the Voiden app writes it as it is. So it is shown a private-use
/// character of the same length, which the source neither holds nor spells as an escape.
fn bom_stand_in(source: &str) -> Option<char> {
    if !source.contains(BOM) {
        return None;
    }
    let is_private = |c: &char| ('\u{e000}'..='\u{f8ff}').contains(c);
    let escapes = source.split('\\').skip(1).filter_map(|rest| match rest.split_at_checked(1)? {
        ("u", digits) => digits.get(..4),
        ("U", digits) => digits.get(..8),
        _ => None,
    });
    let spelt = escapes.filter_map(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
    let used: HashSet<char> = source.chars().chain(spelt).filter(is_private).collect();
    ('\u{e000}'..='\u{f8ff}').find(|c| !used.contains(c))
}

fn wide_characters(source: &str) -> Vec<(usize, usize)> {
    if source.is_ascii() {
        return Vec::new();
    }
    let wide = source.char_indices().enumerate().filter(|(_, (_, character))| !character.is_ascii());
    wide.map(|(index, (offset, character))| (index + 1, offset + character.len_utf8())).collect()
}

fn error(span: Span, message: impl Into<String>) -> YamlError {
    YamlError { span, message: message.into() }
}

struct Reader<'a> {
    source: &'a str,
    bom_stand_in: Option<char>,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    /// The parser counts characters. For each of several bytes, this has where it ends in characters and in bytes.
    wide_characters: Vec<(usize, usize)>,
    anchors: HashMap<usize, Yaml>,
    copied: usize,
}

impl<'a> Reader<'a> {
    fn byte_offset(&self, marker: saphyr_parser::Marker) -> usize {
        let earlier = &self.wide_characters[..self.wide_characters.partition_point(|it| it.0 <= marker.index())];
        let (characters, bytes) = earlier.last().copied().unwrap_or_default();
        (bytes + marker.index() - characters).min(self.source.len())
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), YamlError> {
        match self.events.next_event() {
            Some(Ok((mut event, span))) => {
                if let (Event::Scalar(text, ..), Some(stand_in)) = (&mut event, self.bom_stand_in) {
                    *text = text.replace(stand_in, &BOM.to_string()).into();
                }
                let start = self.byte_offset(span.start);
                Ok((event, Span::new(start, self.byte_offset(span.end).max(start))))
            }
            Some(Err(fault)) => {
                let start = self.byte_offset(*fault.marker()).min(self.source.trim_end().len());
                let length = self.source[start..].find(['\r', '\n']).unwrap_or(self.source.len() - start);
                Err(error(Span::new(start, start + length), fault.info()))
            }
            None => Err(error(Span::empty(self.source.len()), "the YAML ends too early")),
        }
    }

    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Yaml, YamlError> {
        let too_deep = || error(span, format!("the YAML nests deeper than the limit of {MAX_DEPTH} levels"));
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let (anchor, yaml) = match event {
            // YAML would drop these from what is most likely a password.
            Event::Scalar(_, _, _, Some(tag)) if tag.handle == "!" => {
                return Err(error(span, "a value that starts with `!` needs quotes"));
            }
            Event::Scalar(text, ScalarStyle::Plain, 1.., _) if matches!(&*text, "" | "~") => {
                return Err(error(span, "a value that starts with `&` needs quotes"));
            }
            Event::Scalar(text, style, anchor, tag) => {
                let plain = style == ScalarStyle::Plain && tag.is_none();
                (anchor, self.scalar(text.into_owned(), style, plain, span))
            }
            Event::SequenceStart(anchor, _) => (anchor, self.list(span, depth)?),
            Event::MappingStart(anchor, _) => (anchor, self.map(span, depth)?),
            Event::Alias(anchor) => {
                let target = self.anchors.get(&anchor).ok_or_else(|| error(span, "this alias refers to itself"))?;
                let (size, target_depth) = target.measure();
                if depth + target_depth > MAX_DEPTH {
                    return Err(too_deep());
                }
                let copy = target.clone();
                self.count_copy(size, span)?;
                return Ok(copy);
            }
            _ => return Err(error(span, "a value is missing here")),
        };
        if anchor != 0 {
            self.count_copy(yaml.measure().0, span)?;
            self.anchors.insert(anchor, yaml.clone());
        }
        Ok(yaml)
    }

    fn count_copy(&mut self, size: usize, span: Span) -> Result<(), YamlError> {
        self.copied += size;
        if self.copied > MAX_ALIAS_EXPANSION {
            return Err(error(span, format!("aliases expand beyond the limit of {} MiB", MAX_ALIAS_EXPANSION >> 20)));
        }
        Ok(())
    }

    fn scalar(&self, text: String, style: ScalarStyle, plain: bool, mut span: Span) -> Yaml {
        let written = &self.source[span.range()];
        // The parser's span of a quoted scalar runs on over blanks and a comment.
        let length = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => quoted_length(written),
            _ => written.trim_end().len(),
        };
        span.end = span.start + length;
        let is_null = plain && matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL");
        Yaml { span, value: if is_null { Value::Null } else { Value::Scalar { text, plain } } }
    }

    fn list(&mut self, start: Span, depth: usize) -> Result<Yaml, YamlError> {
        let mut items: Vec<Yaml> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, end) => {
                    return Ok(Yaml { span: self.extent(start, items.last(), end, ']'), value: Value::List(items) });
                }
                (event, span) => items.push(self.value(event, span, depth + 1)?),
            }
        }
    }

    fn map(&mut self, start: Span, depth: usize) -> Result<Yaml, YamlError> {
        let mut entries: Vec<(Text, Yaml)> = Vec::new();
        let mut seen = HashSet::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, end) => {
                    let span = self.extent(start, entries.last().map(|(_, value)| value), end, '}');
                    return Ok(Yaml { span, value: Value::Map(entries) });
                }
                (Event::Scalar(key, ..), span) if !seen.insert(key.clone()) => {
                    return Err(error(span, format!("the key `{key}` appears twice")));
                }
                (Event::Scalar(key, ..), span) => Text::new(key, span),
                (_, span) => return Err(error(span, "a key must be text")),
            };
            let (event, span) = self.next()?;
            entries.push((key, self.value(event, span, depth + 1)?));
        }
    }

    /// A collection ends at its bracket, or else with its last value.
    fn extent(&self, start: Span, last: Option<&Yaml>, end: Span, bracket: char) -> Span {
        let is_flow =
            self.source[start.start..].starts_with(['[', '{']) && self.source[end.start..].starts_with(bracket);
        let end = if is_flow { end.start + 1 } else { last.map_or(start.end, |last| last.span.end) };
        Span::new(start.start, end.max(start.start))
    }
}

/// The length of the quoted scalar that `written` starts with.
fn quoted_length(written: &str) -> usize {
    let bytes = written.as_bytes();
    let mut index = 1;
    while let (Some(&quote), Some(&byte)) = (bytes.first(), bytes.get(index)) {
        let is_escape =
            if quote == b'"' { byte == b'\\' } else { byte == quote && bytes.get(index + 1) == Some(&quote) };
        if byte == quote && !is_escape {
            return index + 1;
        }
        index += if is_escape { 2 } else { 1 };
    }
    written.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_bytes_and_cover_the_value_alone() {
        let source = "a: 😀 é\nb: \"x\\\"y\"  # note\nc: [1, 'it''s' ]\nd:\n  e: f\n\ng: |\n  h\n\ni: 1\n";
        let yaml = parse(source).unwrap();
        let written = |key| &source[yaml.get(key).unwrap().span.range()];
        assert_eq!(["a", "b", "c", "d", "g"].map(written), ["😀 é", "\"x\\\"y\"", "[1, 'it''s' ]", "e: f", "|\n  h"]);
    }

    #[test]
    fn scalars_stay_as_written() {
        let yaml = parse("a: 007\nb: 1.0\nc: yes\nd: \"null\"\ne: null").unwrap();
        let read = ["a", "b", "c", "d", "e"].map(|key| yaml.get(key).and_then(Yaml::as_str));
        assert_eq!(read, [Some("007"), Some("1.0"), Some("yes"), Some("null"), None]);
    }

    #[test]
    fn a_byte_order_mark_inside_a_value_is_text() {
        let yaml = parse("\u{feff}a: \u{feff}x\nb: |-\n  \u{feff}{\u{e000}\nc: \"\\uE001\u{feff}\"").unwrap();
        let read = ["a", "b", "c"].map(|key| yaml.get(key).and_then(Yaml::as_str).unwrap());
        assert_eq!(read, ["\u{feff}x", "\u{feff}{\u{e000}", "\u{e001}\u{feff}"]);
    }

    #[test]
    fn aliases_work_within_their_limit() {
        assert_eq!(parse("a: &x [1]\nb: *x").unwrap().to_json(), serde_json::json!({"a": [1], "b": [1]}));
        let levels = (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9)));
        let bomb = format!("k0: &k0 x\n{}", levels.collect::<String>());
        assert_eq!(parse(&bomb).unwrap_err().message, "aliases expand beyond the limit of 1 MiB");
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(parse("a: 1\na: 2").unwrap_err().message, "the key `a` appears twice");
        assert!(parse(&"- ".repeat(200)).unwrap_err().message.contains("limit of 64 levels"));
        assert!(parse("a: 1\n---\nb: 2").unwrap_err().message.contains("second YAML document"));
    }
}
