//! `.env` files. A backslash escapes only `"` and `${`, and only `${NAME}` is expanded, so `pa$word` stays whole.

use voiden_ls_format::Span;

#[derive(Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub name: &'a str,
    /// With `{{NAME}}` in place of `${NAME}`.
    pub value: String,
    pub name_span: Span,
    /// With its quotes, and without a comment.
    pub value_span: Span,
}

/// Each message continues a sentence that starts with the line's place.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("is not a `NAME=value` line")]
    NoAssignment,
    #[error("opens a quote that is never closed; close it")]
    OpenQuote,
    #[error("has a `${{...}}` inside another; define the inner value on a line of its own")]
    NestedReference,
    #[error("is one of Git's conflict markers; finish the merge")]
    ConflictMarker,
}

/// Each line that is not blank or a comment, with its number. A quoted value may go on over later lines.
pub fn lines(text: &str) -> Vec<(usize, Result<Entry<'_>, LineError>)> {
    let mut read = Vec::new();
    let (mut rest, mut number) = (text.trim_start_matches('\u{feff}'), 1);
    while !rest.is_empty() {
        let start = rest.trim_start_matches([' ', '\t']);
        let mut length = first_line(start).len();
        if !first_line(start).trim().is_empty() && !start.starts_with('#') {
            let entry = entry_at(start).map(|(entry, whole_length)| {
                length = whole_length;
                let offset = text.len() - start.len();
                Entry { name_span: entry.name_span.after(offset), value_span: entry.value_span.after(offset), ..entry }
            });
            read.push((number, entry));
        }
        number += 1 + with_newlines(&start[..length]).matches('\n').count();
        let after = &start[length..];
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
    }
    read
}

/// Reads `NAME=VALUE` from a command line, where the shell has done its work and nothing is a comment.
pub fn argument(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    (!name.is_empty()).then_some((name, unquoted.unwrap_or(value)))
}

/// What has to follow the `=` to give exactly this value, if anything does.
pub(crate) fn spelling(value: &str) -> Option<String> {
    let gives_it =
        |spelling: &String| matches!(&lines(&format!("A={spelling}"))[..], [(_, Ok(entry))] if entry.value == value);
    [format!("\"{value}\""), format!("'{value}'")].into_iter().find(gives_it)
}

fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or(text)
}

fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The entry that `text` starts with, and its length up to the end of its last line.
fn entry_at(text: &str) -> Result<(Entry<'_>, usize), LineError> {
    let line = first_line(text);
    if ["<<<<<<<", ">>>>>>>", "|||||||"].iter().any(|marker| line.split(' ').next() == Some(marker)) {
        return Err(LineError::ConflictMarker);
    }
    let assignment = line.strip_prefix("export ").unwrap_or(line).trim_start();
    let (name, written) = assignment.split_once('=').ok_or(LineError::NoAssignment)?;
    let name = name.trim_end();
    if name.is_empty() {
        return Err(LineError::NoAssignment);
    }
    let start = line.len() - written.trim_start().len();
    let (value, length, end) = match quoted(&text[start..])? {
        Some((quote, inside)) => {
            let (value, length) = (with_newlines(inside), inside.len() + 2);
            let value = if quote == '"' { with_references(&value.replace("\\\"", "\""))? } else { value };
            (value, length, start + length + first_line(&text[start + length..]).len())
        }
        None => {
            let bare = without_comment(written).trim();
            (with_references(bare)?, bare.len(), line.len())
        }
    };
    let name_span = Span::new(0, name.len()).after(line.len() - assignment.len());
    Ok((Entry { name, value, name_span, value_span: Span::new(0, length).after(start) }, end))
}

/// A `#` starts a comment only after a blank, so `ab#12` stays whole.
fn without_comment(text: &str) -> &str {
    let comment = text.match_indices('#').find(|(index, _)| text[..*index].ends_with([' ', '\t']));
    comment.map_or(text, |(index, _)| &text[..index])
}

/// The quote that `text` starts with, and what stands between it and its partner. Nothing for an unquoted value.
fn quoted(text: &str) -> Result<Option<(char, &str)>, LineError> {
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) else { return Ok(None) };
    let inside = &text[1..];
    let closes = |index: &usize| without_comment(first_line(&inside[index + 1..])).trim().is_empty();
    let touches_comment =
        |index: &usize| inside[index + 1..].starts_with('#') && !first_line(&inside[index + 1..]).contains(quote);
    let mut quotes = inside.match_indices(quote).map(|(index, _)| index);
    let line_end = first_line(inside).len();
    if let Some(end) = quotes.clone().take_while(|index| *index < line_end).find(|it| closes(it) || touches_comment(it))
    {
        return Ok(Some((quote, &inside[..end])));
    }
    match quotes.find(|index| !inside[..*index].ends_with('\\')) {
        Some(index) if index < line_end => Ok(None),
        Some(index) if closes(&index) => Ok(Some((quote, &inside[..index]))),
        // This quote opens another value, which must not be swallowed.
        _ => Err(LineError::OpenQuote),
    }
}

/// `${NAME}` and `${NAME:-default}` become references, so that a stronger layer's value counts in them too.
fn with_references(value: &str) -> Result<String, LineError> {
    let mut converted = String::new();
    let mut rest = value;
    while let Some((before, after)) = rest.split_once("${") {
        let inner = after.split_once('}').and_then(|(inner, after)| Some((expansion(inner)?, after)));
        match (inner, before.strip_suffix('\\')) {
            (Some((inner, _)), None) if inner.contains('{') => return Err(LineError::NestedReference),
            (Some((inner, after)), None) => {
                converted.push_str(&format!("{before}{{{{{inner}}}}}"));
                rest = after;
            }
            (Some(_), Some(unescaped)) => {
                converted.push_str(&format!("{unescaped}${{"));
                rest = after;
            }
            (None, _) => {
                converted.push_str(&format!("{before}${{"));
                rest = after;
            }
        }
    }
    Ok(converted + rest)
}

/// The reference for what stands between `${` and `}`. A name without a value is an error here, as `:?` asks.
fn expansion(inner: &str) -> Option<String> {
    let name = inner.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let rest = &inner[name.len()..];
    let operator = rest.strip_prefix(':').unwrap_or(rest);
    match operator.strip_prefix('-') {
        _ if !name.starts_with(|c: char| !c.is_ascii_digit()) => None,
        Some(default) => Some(format!("{name}:-{default}")),
        None => (rest.is_empty() || operator.starts_with('?')).then(|| name.to_owned()),
    }
}

/// The variable that `NAME:-default` names, and what stands in for it while it is unset or empty.
pub fn split_default(reference: &str) -> (&str, Option<&str>) {
    match reference.split_once(":-") {
        Some((name, default)) => (name, Some(default)),
        None => (reference, None),
    }
}

#[cfg(test)]
mod tests {
    use super::LineError::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        for (line, expected) in [
            ("A=pa$word", "pa$word"),
            ("A=ab#12", "ab#12"),
            ("A=#fff", "#fff"),
            ("export A = \"x y\"", "x y"),
            ("A=k=v", "k=v"),
            ("A=say \"hi\"", "say \"hi\""),
            ("A=\"a\"b", "\"a\"b"),
            ("A=\"pa\"ss\"", "pa\"ss"),
            ("A= # none", ""),
            ("A=1\t# one", "1"),
            ("A=\"v#2\" # a \"note\"", "v#2"),
            ("A='a # b'", "a # b"),
            (r#"A="C:\new\""#, r"C:\new\"),
            ("A=\"one\r\n# two\r\nB=three\" # note", "one\n# two\nB=three"),
            ("A=/api/${V}/${W:-x}", "/api/{{V}}/{{W:-x}}"),
            (r"A=\${V} ${1} ${a b} ${", "${V} ${1} ${a b} ${"),
            ("A='${V}'", "${V}"),
        ] {
            let values: Vec<_> = super::lines(line).into_iter().map(|(_, entry)| entry.map(|it| it.value)).collect();
            assert_eq!(values, [Ok(expected.to_owned())], "{line}");
        }
    }

    #[test]
    fn each_line_has_its_number_and_each_name_its_place() {
        let text = "\u{feff}A=1\r\n\n# note\r  export B='x\ny'\nnothing\n<<<<<<< HEAD\n=======\nC=\"open\nD=\"x\"";
        let read = super::lines(text).into_iter().map(|(line, it)| (line, it.map(|it| &text[it.name_span.range()])));
        let expected = [
            (1, Ok("A")),
            (4, Ok("B")),
            (6, Err(NoAssignment)),
            (7, Err(ConflictMarker)),
            (8, Err(NoAssignment)),
            (9, Err(OpenQuote)),
            (10, Ok("D")),
        ];
        assert_eq!(read.collect::<Vec<_>>(), expected);
    }
}
