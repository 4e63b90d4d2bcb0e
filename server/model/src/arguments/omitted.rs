//! Takes out of a request each part that holds an omitted argument.

use super::{first_line, is_in_string, last_line};
use crate::place::{Place, place_for};
use crate::plan::{Body, Plan};
use crate::rows::{Pair, has_references};
use std::collections::BTreeSet;
use std::ops::Range;
use voiden_ls_format::template;

/// The URL's path cannot do without a part, so there the reference stays, for the environment to fill.
pub(super) fn drop_from(plan: &mut Plan, omitted: &BTreeSet<String>) {
    let first_in = |text: &str| template::references(text).find(|it| omitted.contains(it.name)).map(|it| it.span);
    let is_whole = |text: &str| first_in(text).is_none();
    let keep_whole_rows = |rows: &mut Vec<Pair>| rows.retain(|row| is_whole(&row.value.value));
    let whole_pairs = |query: &str| query.split('&').filter(|pair| is_whole(pair)).collect::<Vec<_>>().join("&");

    for rows in [&mut plan.headers, &mut plan.query, &mut plan.cookies] {
        keep_whole_rows(rows);
    }
    plan.assertions.retain(|it| is_whole(&it.field.value) && is_whole(&it.expected.value));
    if let Some((path, query)) = plan.url.value.split_once('?').filter(|(_, query)| !is_whole(query)) {
        let query = whole_pairs(query);
        plan.url.value = if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") };
    }
    let typed = plan.header("content-type").map(|row| &row.value).filter(|it| !has_references(it));
    let place = match &plan.body {
        Body::Text { content_type, .. } => place_for(typed.map_or(content_type, |it| &it.value)),
        _ => Place::Plain,
    };
    match &mut plan.body {
        Body::Form(rows) | Body::Multipart(rows) => keep_whole_rows(rows),
        Body::Text { text, .. } if place == Place::Url => text.value = whole_pairs(&text.value),
        Body::Text { text, .. } => {
            while let Some(span) = first_in(&text.value) {
                let part = match place {
                    Place::Json => json_part(&text.value, span.range()),
                    Place::Xml => xml_part(&text.value, span.range()),
                    Place::Yaml => yaml_part(&text.value, span.range()),
                    Place::Plain | Place::GraphQl | Place::Url | Place::Query => None,
                };
                text.value.replace_range(part.unwrap_or(span.range()), "");
            }
        }
        Body::None | Body::File(_) => {}
    }
}

/// The member or item that has the reference as its whole value, with one comma.
fn json_part(text: &str, reference: Range<usize>) -> Option<Range<usize>> {
    let (mut before, mut after) = (&text[..reference.start], &text[reference.end..]);
    if is_in_string(before) {
        before = before.strip_suffix('"').filter(|before| !is_in_string(before))?;
        after = after.strip_prefix('"')?;
    }
    if let Some(key) = before.trim_end().strip_suffix(':') {
        let mut quotes = key.rmatch_indices('"').map(|(index, _)| &key[..index]);
        before = quotes.find(|before| !is_in_string(before))?;
    }
    match after.trim_start().strip_prefix(',') {
        Some(rest) => after = rest.trim_start(),
        None => before = before.trim_end().strip_suffix(',').unwrap_or(before),
    }
    Some(before.len()..text.len() - after.len())
}

/// The element or attribute that holds nothing else.
fn xml_part(text: &str, reference: Range<usize>) -> Option<Range<usize>> {
    let (before, after) = (&text[..reference.start], &text[reference.end..]);
    let tag_start = before.rfind('<')?;
    if before.ends_with('>') {
        let name = before[tag_start + 1..].split([' ', '\t', '\n', '>']).next()?;
        let closing = format!("</{name}>");
        return after.starts_with(&closing).then_some(tag_start..reference.end + closing.len());
    }
    let quote = before.chars().next_back().filter(|it| matches!(it, '"' | '\'') && after.starts_with(*it))?;
    let name_end = before.strip_suffix(quote)?.strip_suffix('=').filter(|_| !before[tag_start..].contains('>'))?;
    Some(name_end.rfind(char::is_whitespace)?..reference.end + 1)
}

/// The line that has the reference as its whole value. `- key:` also starts an item, so it stays, as null.
fn yaml_part(text: &str, reference: Range<usize>) -> Option<Range<usize>> {
    let (before, after) = (last_line(&text[..reference.start]), first_line(&text[reference.end..]));
    let lead = before.strip_suffix('"').unwrap_or(before).trim();
    let is_entry = lead == "-" || (lead.ends_with(':') && !lead.starts_with("- ") && !is_in_string(lead));
    let is_whole = is_entry && matches!(after.trim(), "" | "\"");
    is_whole.then(|| reference.start - before.len()..text.len().min(reference.end + after.len() + 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use voiden_ls_format::Text;

    fn without_x(content_type: &str, text: &str) -> String {
        let body = Body::Text { text: Text::new(text, Default::default()), content_type: content_type.to_owned() };
        let mut plan = Plan { body, ..Plan::default() };
        drop_from(&mut plan, &["x".to_owned()].into());
        plan.body.text().map(|text| text.value.clone()).unwrap_or_default()
    }

    #[test]
    fn a_part_drops_out_and_its_neighbours_stay() {
        for (content_type, text, expected) in [
            ("application/json", r#"{"a": {{x}}, "b": 1}"#, r#"{"b": 1}"#),
            ("application/json", r#"{"b": {{y}}, "a\"": "{{x}}"}"#, r#"{"b": {{y}}}"#),
            ("application/json", r#"{"a": "{{x}}", "b": [{{x}}, 1, "{{x}}"]}"#, r#"{"b": [1]}"#),
            ("application/json", r#"{"a": "say \"{{x}}", "b": {"c": {{x}}}}"#, r#"{"a": "say \"", "b": {}}"#),
            ("text/xml", r#"<r a="{{x}}"><b c="1">{{x}}</b><d>-{{x}}</d></r>"#, "<r><d>-</d></r>"),
            ("text/yaml", "a: {{x}}\nb:\n  - \"{{x}}\"\n  - 1\nc: \"-{{x}}\"", "b:\n  - 1\nc: \"-\""),
            ("application/x-www-form-urlencoded", "a={{x}}&b=1", "b=1"),
        ] {
            assert_eq!(without_x(content_type, text), expected);
        }
    }
}
