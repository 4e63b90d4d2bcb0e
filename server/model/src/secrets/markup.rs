//! Finds secrets in XML and HTML where an attribute names the value, as in `<input name="csrf_token" value="...">`.

use super::scan::SecretMatch;
use std::ops::Range;
use voiden_ls_project::Secrecy;

/// How long a tag may be.
const MAX_TAG_BYTES: usize = 8192;

pub(super) fn labelled_values(text: &str) -> Vec<SecretMatch<'_>> {
    let mut found = Vec::new();
    for (start, _) in text.match_indices('<') {
        let rest = &text.as_bytes()[start + 1..];
        let Some(length) = rest.iter().take(MAX_TAG_BYTES).position(|byte| b"<>".contains(byte)) else { continue };
        let tag = start + 1..start + 1 + length;
        let label = attribute(text, tag.clone(), &["name", "key"]).map(|range| &text[range]);
        let content_start = tag.end + 1;
        let value = match label {
            Some(_) => attribute(text, tag.clone(), &["value", "content"]).or_else(|| content(text, content_start)),
            // `<token><value>...</value></token>`
            None => after_value_tag(text, content_start).and_then(|start| content(text, start)),
        };
        let name = label.unwrap_or(&text[tag]);
        if let Some(range) = value.filter(|range| Secrecy::of(name).hides(&text[range.clone()])) {
            found.push(SecretMatch { range, name });
        }
    }
    found
}

/// The value of the first attribute in `tag` that has one of these names.
fn attribute(text: &str, tag: Range<usize>, names: &[&str]) -> Option<Range<usize>> {
    let mut at = tag.start;
    loop {
        let equals = at + text[at..tag.end].find('=')?;
        let name = text[at..equals].split_whitespace().last()?;
        let quote = text[equals + 1..tag.end].chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let value = equals + 2..equals + 2 + text[equals + 2..tag.end].find(quote)?;
        if names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name)) {
            return Some(value);
        }
        at = value.end + 1;
    }
}

/// The text of an element that has no children.
fn content(text: &str, start: usize) -> Option<Range<usize>> {
    let inside = text.get(start..)?.split('<').next()?;
    let is_closed = text[start + inside.len()..].starts_with("</") && !text[..start].ends_with("/>");
    (is_closed && !inside.trim().is_empty()).then_some(start..start + inside.len())
}

fn after_value_tag(text: &str, start: usize) -> Option<usize> {
    let rest = text.get(start..)?.trim_start();
    let tag = rest.get(.."<value>".len()).filter(|tag| tag.eq_ignore_ascii_case("<value>"))?;
    Some(text.len() - rest.len() + tag.len())
}
