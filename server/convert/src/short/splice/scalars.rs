//! Gives a YAML scalar another value, in the style that it is written in.

use crate::short::map::align;
use crate::short::source::uids::each_map;
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_format::{Document, Span, Text, TextEdit, compose};

/// Absent unless `old` is written as one scalar.
pub(super) fn replacement(document: &Document, old: &Text, new: &str) -> Option<TextEdit> {
    let written = document.slice(old.span);
    let whole = match read(written) {
        _ if written.is_empty() => return None,
        Some(yaml) if yaml.is_null() => String::new(),
        Some(yaml) if yaml.as_str()?.trim() == old.value.trim() => yaml.as_str()?.to_owned(),
        _ if written.starts_with(['|', '>']) => old.value.clone(),
        _ => return None,
    };
    // The blanks around a value are not shown, and stay.
    let new = if old.is_empty() { new.to_owned() } else { whole.replacen(&old.value, new, 1) };
    let text = in_place(written, &whole, &new).unwrap_or_else(|| rewritten(document, old.span, &new));
    Some(TextEdit::replace(old.span, text))
}

fn read(written: &str) -> Option<Yaml> {
    let map = yaml::parse(&format!("value: {written}\n")).ok()?;
    Some(map.entries().first()?.1.clone())
}

/// Changes only what differs, so that the other lines of a folded scalar stay as they are.
fn in_place(written: &str, old: &str, new: &str) -> Option<String> {
    let edit = Document::plain(old.to_owned()).edit_to(new);
    let places = align::places(written, old);
    let before = old[..edit.span.start].chars().count();
    let count = old[edit.span.range()].chars().count();
    let start = places
        .get(before)
        .map(|it| it.start)
        .filter(|_| count > 0 || before == 0)
        .or(places.get(before.wrapping_sub(1)).map(|it| it.end))?;
    let end = if count == 0 { start } else { places[before + count - 1].end };
    let is_plain = !written.starts_with(['"', '\'', '|', '>']);
    // Between brackets, these would end a value that has no quotes.
    if edit.new_text.contains('\n') || (is_plain && edit.new_text.contains([',', '[', ']', '{', '}'])) {
        return None;
    }
    let text = TextEdit::replace(Span::new(start, end), edit.new_text).applied_to(written);
    let yaml = read(&text)?;
    let is_now_number = yaml.is_number_or_bool() && !read(written)?.is_number_or_bool();
    (yaml.as_str() == Some(new) && !is_now_number).then_some(text)
}

fn rewritten(document: &Document, span: Span, new: &str) -> String {
    let written = document.slice(span);
    if (new.contains('\n') || written.starts_with(['|', '>']))
        && let Some(text) = literal(document, span, new)
    {
        return text;
    }
    match written.chars().next() {
        Some('\'') if !compose::quoted(new).contains("\\u") && !new.contains(char::is_control) => {
            format!("'{}'", new.replace('\'', "''"))
        }
        Some('"' | '\'') => compose::quoted(new),
        _ => compose::scalar(new),
    }
}

/// A `|` scalar, which can only follow a key that stands on a line of its own.
fn literal(document: &Document, span: Span, new: &str) -> Option<String> {
    let before = document.slice(Span::new(document.line_at(span.start).start, span.start));
    let key = before.trim_start_matches([' ', '-']);
    if !key.trim_end().strip_suffix(':')?.chars().all(char::is_alphanumeric) {
        return None;
    }
    let second_line = document.slice(span).lines().skip(1).find(|line| !line.trim().is_empty());
    let kept_indent = second_line
        .filter(|_| document.slice(span).starts_with(['|', '>']))
        .map(|line| line.len() - line.trim_start().len());
    // With less than four spaces, a line could close the fence.
    let indent = " ".repeat(kept_indent.unwrap_or(before.len() - key.len() + 2).max(4));
    let mut text = if new.ends_with('\n') { "|" } else { "|-" }.to_owned();
    for line in new.strip_suffix('\n').unwrap_or(new).split('\n') {
        text.extend(["\n", if line.is_empty() { "" } else { &indent }, line]);
    }
    (read(&text)?.as_str() == Some(new)).then(|| document.with_own_line_ends(&text))
}

/// Like [`replacement`] for the path of a linked file inside `holder`. The name that the app shows for it follows.
pub(super) fn path_replacement(document: &Document, holder: Span, old: &Text, new: &str) -> Option<Vec<TextEdit>> {
    let mut edits = vec![replacement(document, old, new)?];
    let name = new.rsplit(['/', '\\']).next().unwrap_or(new);
    each_map(&document.yaml_at(holder)?, &mut |map| {
        if map.get("filePath").is_some_and(|path| path.span == old.span) {
            let names = ["filename", "fileName"].into_iter().filter_map(|key| map.get(key)?.to_text());
            edits.extend(names.filter(|it| it.value != name).filter_map(|it| replacement(document, &it, name)));
        }
    });
    Some(edits)
}
