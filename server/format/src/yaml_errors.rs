//! Turns a YAML error into advice. Most come from a value that needs quotes.

use crate::node::invalid;
use crate::yaml::YamlError;
use crate::{Problem, Span, TextEdit, compose};

pub(crate) fn explain(source: &str, error: &YamlError) -> Problem {
    let line_start = source[..error.span.start].rfind(['\r', '\n']).map_or(0, |index| index + 1);
    let line = source[line_start..].split(['\r', '\n']).next().unwrap_or_default();
    let braces = unquoted_template(line).map(|span| (span, "YAML reads the braces of this variable as a map"));
    match braces
        .or_else(|| cell_with_indicator(line).map(|span| (span, "YAML reads the start of this value as syntax")))
    {
        Some((value, message)) => {
            let edit = TextEdit::replace(value.after(line_start), compose::quoted(&line[value.range()]));
            invalid(edit.span, message, "put the whole value in quotes").with_fix("Put the value in quotes", [edit])
        }
        None => {
            let help = if line.contains('\t') {
                "indent with spaces, not tabs"
            } else {
                "check the indentation and quotes here"
            };
            invalid(error.span, format!("invalid YAML: {}", error.message), help)
        }
    }
}

/// The offsets in `line` that have an even number of each kind of quote before them.
fn outside_quotes(line: &str) -> impl Iterator<Item = usize> {
    let (mut in_double, mut in_single) = (false, false);
    line.char_indices().filter_map(move |(index, character)| {
        let is_outside = !in_double && !in_single;
        in_double ^= character == '"';
        in_single ^= character == '\'';
        is_outside.then_some(index)
    })
}

fn trimmed(line: &str, start: usize, end: usize) -> Span {
    let start = end - line[start..end].trim_start().len();
    Span::new(start, start + line[start..end].trim_end().len())
}

/// The value whose `{{` stands outside quotes.
fn unquoted_template(line: &str) -> Option<Span> {
    let braces = outside_quotes(line).find(|index| line[*index..].starts_with("{{"))?;
    let before = &line[..braces];
    let behind = braces + line[braces..].find("}}")? + 2;
    let line_end = line.find(" #").filter(|it| *it > braces).unwrap_or(line.len());
    let (start, end) = if before.trim_start().starts_with("body:") {
        (before.find(':')? + 1, line_end)
    } else if before.contains(": [") || before.contains("- [") {
        (before.rfind(['[', ','])? + 1, behind + line[behind..].find([',', ']'])?)
    } else if before.contains('{') {
        (before.rfind(": ")? + 1, behind + line[behind..].find(',').or_else(|| line[behind..].rfind('}'))?)
    } else {
        (before.trim_end().ends_with([':', '-']).then_some(braces)?, line_end)
    };
    Some(trimmed(line, start, end))
}

/// A cell such as `*/*` or `@me`.
fn cell_with_indicator(line: &str) -> Option<Span> {
    let cells = line.find("row: [")?;
    let mut starts = outside_quotes(line).filter(|start| *start > cells && line[..*start].ends_with(['[', ',']));
    let start = starts.find(|start| line[*start..].trim_start().starts_with(['*', '&', '!', '@', '%', '`']))?;
    Some(trimmed(line, start, start + line[start..].find([',', ']'])?))
}
