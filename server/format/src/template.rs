//! `{{...}}` references in a value. A backslash before the braces makes them text.

use crate::Span;
use std::borrow::Cow;

const FAKER_PREFIX: &str = "$faker.";
/// How far the end of a query is looked for.
const MAX_QUERY_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// Braces included, counted from the start of the value.
    pub span: Span,
    /// What stands between the braces, trimmed.
    pub name: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source<'a> {
    /// `{{NAME}}`
    Environment(&'a str),
    /// `{{process.PATH}}`
    Captured(&'a str),
    /// `{{$req.QUERY}}`, `{{$res.QUERY}}` or `{{$.QUERY}}`
    Exchange,
    /// `{{$faker.CALL}}`
    Faker(&'a str),
}

impl<'a> Reference<'a> {
    pub fn source(&self) -> Source<'a> {
        if let Some(path) = self.name.strip_prefix("process.") {
            Source::Captured(path)
        } else if let Some(call) = self.name.strip_prefix(FAKER_PREFIX) {
            Source::Faker(call)
        } else if is_exchange(self.name) {
            Source::Exchange
        } else {
            Source::Environment(self.name)
        }
    }
}

/// The variable that the path of a `{{process.PATH}}` starts at.
pub fn captured_name(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    braced_names(text).filter(|reference| !ends_in_escape(&text[..reference.span.start]))
}

/// What would be references without the backslash before them.
pub fn escaped_references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    braced_names(text).filter(|reference| ends_in_escape(&text[..reference.span.start]))
}

/// Two backslashes are no escape, since JSON writes a backslash that way.
fn ends_in_escape(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// A template that gives `text` itself. Braces that have a lone backslash before them already cannot keep it.
pub fn escaped(text: &str) -> String {
    escaped_where(text, |_| true)
}

/// Escapes only the references whose names are to be text.
pub fn escaped_where(text: &str, is_text: impl Fn(&str) -> bool) -> String {
    let mut template = String::with_capacity(text.len());
    let mut done = 0;
    for reference in references(text).filter(|it| is_text(it.name)) {
        template.push_str(&text[done..reference.span.start]);
        template.push('\\');
        done = reference.span.start;
    }
    template + &text[done..]
}

/// The text that stands between references, without the backslashes that escape braces.
pub fn unescaped(literal: &str) -> Cow<'_, str> {
    with_escapes_as(literal, "")
}

/// `template` with `mark` in place of each backslash that escapes braces.
pub fn with_escapes_as<'a>(template: &'a str, mark: &str) -> Cow<'a, str> {
    if !template.contains("\\{{") {
        return Cow::Borrowed(template);
    }
    let mut text = String::with_capacity(template.len());
    let mut done = 0;
    for (backslash, _) in template.match_indices("\\{{") {
        if ends_in_escape(&template[..=backslash]) {
            text.push_str(&template[done..backslash]);
            text.push_str(mark);
            done = backslash + 1;
        }
    }
    Cow::Owned(text + &template[done..])
}

/// What a parser can judge before the values are known: each reference is a run of the ASCII `filler`, and each
/// escape a space. That keeps the columns right.
pub fn with_stand_ins(template: &str, filler: &str) -> String {
    let mut text = template.to_owned();
    for Reference { span, .. } in references(template) {
        text.replace_range(span.range(), &filler.repeat(span.range().len()));
    }
    with_escapes_as(&text, " ").into_owned()
}

fn braced_names(text: &str) -> impl Iterator<Item = Reference<'_>> {
    let mut from = 0;
    // Once a call has no end, no later one has, and searching again for each would take quadratic time.
    let mut calls_may_end = true;
    std::iter::from_fn(move || {
        loop {
            let opening = from + text[from..].find("{{")?;
            if let Some(reference) = query_at(text, opening) {
                from = reference.span.end;
                return Some(reference);
            }
            let first_close = opening + text[opening..].find('}')?;
            // The innermost pair opens the reference, so `{{{N}}}` is `N` between braces.
            let is_escaped = ends_in_escape(&text[..opening]) && text[opening..].starts_with("{{{");
            let start = match is_escaped || text[opening + 2..].trim_start().starts_with(FAKER_PREFIX) {
                true => opening,
                false => opening + text[opening..first_close].rfind("{{")?,
            };
            let inner = &text[start + 2..];
            let mut length = first_close - start - 2;
            if calls_may_end && is_faker_call(inner) {
                match call_length(inner) {
                    Some(whole) => length = whole,
                    None => calls_may_end = false,
                }
            }
            let name = inner[..length].trim();
            from = start + 2 + length;
            if inner[length..].starts_with("}}") && !name.is_empty() {
                from += 2;
                return Some(Reference { span: Span::new(start, from), name });
            }
        }
    })
}

fn is_exchange(name: &str) -> bool {
    matches!(name.split('.').next(), Some("$req" | "$res")) || name.starts_with("$.") || name.starts_with("$[")
}

/// A filter or a step may hold references, and a pattern braces of its own, so such a query runs to the braces that
/// match its opening ones.
fn query_at(text: &str, opening: usize) -> Option<Reference<'_>> {
    let inner = &text[opening + 2..];
    let start = inner.trim_start_matches(' ');
    if !["$res.", "$req.", "$.", "$["].iter().any(|it| start.starts_with(it)) {
        return None;
    }
    let (mut depth, mut is_escaped, mut may_nest) = (0, false, false);
    let (mut length, mut last_pair) = (None, None);
    for (index, byte) in inner.bytes().enumerate().take(MAX_QUERY_BYTES).take_while(|(_, byte)| *byte != b'\n') {
        let is_pair = byte == b'}' && inner.as_bytes().get(index + 1) == Some(&b'}');
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'|' | b'[' => may_nest = true,
            b'{' if !may_nest => return None,
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'}' if is_pair => {
                length = Some(index);
                break;
            }
            _ => {}
        }
        if is_pair {
            last_pair = Some(index);
        }
    }
    // A brace that a pattern opens and does not close, as in `[^{]`, has taken one of the last two.
    let length = length.or(last_pair)?;
    Some(Reference { span: Span::new(opening, opening + length + 4), name: inner[..length].trim() })
}

fn is_faker_call(inner: &str) -> bool {
    let call = inner.trim_start().strip_prefix(FAKER_PREFIX);
    call.is_some_and(|call| call.matches(['(', '}']).next() == Some("("))
}

/// A faker call may hold braces, so it runs to the first `)}}`.
fn call_length(inner: &str) -> Option<usize> {
    inner.match_indices("}}").map(|(index, _)| index).find(|index| inner[..*index].trim_end().ends_with(')'))
}

#[cfg(test)]
mod tests {
    fn names(text: &str) -> Vec<&str> {
        super::references(text).map(|it| it.name).collect()
    }

    #[test]
    fn a_reference_ends_at_its_first_closing_braces() {
        assert_eq!(names(r#"{"n":{{N}}} {{ a b }}{{process.x[0]}} {{{M}}}"#), ["N", "a b", "process.x[0]", "M"]);
        assert_eq!(names("{{}} {{ }} {{a} {one} {{open"), [""; 0]);
    }

    #[test]
    fn a_backslash_makes_braces_text() {
        assert_eq!(names(r"\{{a}} \\{{b}} \\\{{c}} \{{{d}}}"), ["b"]);
        assert_eq!(super::unescaped(r"\{{a}} \\{{ \\\{{c}} \x"), r"{{a}} \\{{ \\{{c}} \x");
        for text in ["Hi {{name}}", "{{#if a}}{{b}}{{/if}}", r#"{"a":{"b":"{{{c}}}"}}"#, r"\\{{a}} {{"] {
            let template = super::escaped(text);
            assert_eq!((names(&template).len(), &*super::unescaped(&template)), (0, text));
        }
    }

    #[test]
    fn a_faker_call_may_hold_braces() {
        let call = "$faker.number.int({min: 1, max: {{process.n}}})";
        assert_eq!(names(&format!("{{{{{call}}}}} {{{{$faker.bare}}}} {{{{A}}}}")), [call, "$faker.bare", "A"]);
    }
}
