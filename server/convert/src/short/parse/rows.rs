//! The lines that are one row of a table. A half-typed one is read as far as it goes.

use crate::short::piece::Entry;
use crate::short::slice::Slice;
use crate::short::spelling::{capture_cell, directive_named, has_row_lines};
use voiden_ls_format::{Kind, Text};
use voiden_ls_model::operators::operator;

/// Stands between a row and its description.
pub(in crate::short) const DESCRIPTION: &str = "  //";

/// The row of a line that starts with `??`, or with the directive of a table.
pub(in crate::short) fn marked(line: Slice<'_>) -> Option<(Kind, Result<Entry, String>)> {
    let (kind, rest) = match line.after("??") {
        Some(rest) => (Kind::Assertions, rest),
        None => {
            let (word, rest) = line.after("@")?.until(char::is_whitespace);
            (directive_named(word.text).map(|it| it.kind).filter(|kind| has_row_lines(*kind))?, rest)
        }
    };
    let row = match kind {
        Kind::Assertions => assertion(rest),
        Kind::Table => cells(rest),
        _ => pair(kind, rest),
    };
    Some((kind, row.map(|row| Entry { span: line.span(), ..row })))
}

pub(in crate::short) fn header(line: Slice<'_>) -> Result<Entry, String> {
    pair(Kind::Headers, line)
}

fn pair(kind: Kind, line: Slice<'_>) -> Result<Entry, String> {
    let ends_name = |c: char| match kind {
        Kind::Headers => c == ':',
        Kind::Options => c == '=' || c.is_whitespace(),
        Kind::Multipart => c == '=' || c == '<',
        _ => c == '=',
    };
    let mut row = Entry::new([], line.span());
    let (name, rest) = match line.quoted()? {
        Some((name, rest)) => {
            row.is_optional = rest.text.starts_with('?');
            (name, rest.after("?").unwrap_or(rest))
        }
        None => {
            let (name, rest) = line.trim_start().until(ends_name);
            if rest.is_empty() && kind != Kind::Options && name.trim().text.contains(' ') {
                let sign = if kind == Kind::Headers { ':' } else { '=' };
                return Err(format!("this row has no `{sign}`; put one between its name and its value"));
            }
            row.is_optional = name.trim().text.ends_with('?');
            (name.trim().before("?").unwrap_or(name).trim().to_text(), rest)
        }
    };
    let sign = rest.trim_start();
    row.is_upload = kind == Kind::Multipart && sign.text.starts_with('<');
    let rest = if sign.text.starts_with(|c: char| ends_name(c)) { sign.split_at(1).1 } else { rest };
    let is_quoted = rest.quoted()?.is_some();
    let [mut value, description] = value_and_description(rest)?;
    if kind == Kind::Captures && !is_quoted {
        value.value = capture_cell(&value.value);
    }
    if row.is_upload && !is_quoted {
        value.value = value.value.split(" < ").map(str::trim).collect::<Vec<_>>().join("\n");
    }
    row.is_upload &= !value.is_empty();
    row.fields = vec![name.trimmed(), value, description];
    Ok(row)
}

/// A cell is read without the blanks around it, so those are left out here too.
fn value_and_description(rest: Slice<'_>) -> Result<[Text; 2], String> {
    let (value, after) = match rest.quoted()? {
        Some(quoted) => quoted,
        None => {
            let is_mark = |index: &usize| !rest.text[index + DESCRIPTION.len()..].starts_with(|c| c != ' ');
            let mark = rest.text.match_indices(DESCRIPTION).map(|(index, _)| index).find(is_mark);
            let (value, after) = rest.split_at(mark.unwrap_or(rest.text.len()));
            (value.trim().to_text(), after)
        }
    };
    let description = match after.trim_start().after("//") {
        Some(description) => description.value()?,
        None if after.trim().is_empty() => after.nothing(),
        None => return Err("only `// a description` can follow this quoted value".to_owned()),
    };
    Ok([value.trimmed(), description.trimmed()])
}

fn assertion(line: Slice<'_>) -> Result<Entry, String> {
    let (field, rest) = match line.quoted()? {
        Some(quoted) => quoted,
        None => {
            let (field, rest) = line.trim_start().split_at(field_length(line.trim_start().text));
            (field.to_text(), rest)
        }
    };
    let (name, rest) = match rest.quoted()? {
        Some(quoted) => quoted,
        None if rest.trim_start().text.starts_with("//") => (Slice { text: "", ..rest }.nothing(), rest),
        None => (rest.word().0.to_text(), rest.word().1),
    };
    let [expected, description] = value_and_description(rest)?;
    Ok(Entry::new([description, field.trimmed(), name.trimmed(), expected], line.span()))
}

/// A path is one word, apart from its brackets. With steps it goes on to the first operator that is no step's name or
/// argument.
fn field_length(text: &str) -> usize {
    let words = words_outside_brackets(text);
    let word = |index: usize| words.get(index).map_or("", |range| &text[range.clone()]);
    if !word(0).contains('|') && !word(1).starts_with('|') {
        return word(0).len();
    }
    let needs_argument = |name: &str| ["regex", "xpath"].iter().any(|it| name.rsplit('|').next() == Some(it));
    for index in 1..words.len() {
        let is_in_step = word(index - 1).ends_with('|') || needs_argument(word(index - 1));
        if word(index) == "//" || (!is_in_step && operator(word(index)).is_some()) {
            return words[index - 1].end;
        }
    }
    text.len()
}

fn words_outside_brackets(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut words, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), None, 0_usize, None, false);
    for (index, character) in text.char_indices() {
        if character.is_whitespace() && depth == 0 {
            words.extend(start.take().map(|start| start..index));
            continue;
        }
        start.get_or_insert(index);
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => {}
            // In a pattern such as `[^"]`, a quote stands alone.
            '"' | '\'' if depth > 0 && text[index + 1..].contains(character) && !text[..index].ends_with('^') => {
                quote = Some(character);
            }
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    words.extend(start.map(|start| start..text.len()));
    words
}

fn cells(line: Slice<'_>) -> Result<Entry, String> {
    let (mut fields, mut rest) = (Vec::new(), Some(line));
    while let Some(start) = rest {
        let (cell, after) = match start.quoted()? {
            Some(quoted) => quoted,
            None => {
                let (cell, after) = start.until(|c| c == '|');
                (cell.trim().to_text(), after)
            }
        };
        fields.push(cell.trimmed());
        rest = after.trim_start().after("|");
        if rest.is_none() && !after.trim().is_empty() {
            return Err("only `|` can follow this quoted cell".to_owned());
        }
    }
    Ok(Entry::new(fields, line.span()))
}
