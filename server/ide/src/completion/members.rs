//! The members of the last response that can follow a wildcard, a filter, `@` or `$`.

use super::steps::typed_query;
use super::{Completion, CompletionKind, Site, Snippet};
use voiden_ls_format::Span;

/// Absent unless the cursor follows a dot in a path that is not a plain one.
pub(super) fn complete(site: &Site<'_>) -> Option<Vec<Completion>> {
    let (query, word_end) = typed_query(&site.cursor)?;
    let (before, word) = query.rsplit_once('.')?;
    let parent = first_item_of(before);
    let is_plain = before.strip_prefix("$res.").unwrap_or(before) == parent;
    if is_plain
        || before == "$res"
        || before.starts_with("$req")
        || !word.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return None;
    }
    let span = Span::new(site.cursor.offset - word.len(), word_end);
    let mut found = Vec::new();
    for fact in site.facts() {
        if let Some(name) = fact.field.strip_prefix(&parent).and_then(|rest| rest.strip_prefix('.')) {
            found.push(Completion {
                label: name.to_owned(),
                kind: CompletionKind::Field,
                detail: fact.glimpse(),
                span,
                insertion: Snippet::fixed(name.to_owned()),
                ..Completion::default()
            });
        }
    }
    (!found.is_empty()).then_some(found)
}

/// The plain field that takes the first item wherever `path` selects. In a filter that is still open, it goes on at the
/// last `@`.
fn first_item_of(path: &str) -> String {
    let path = path.strip_prefix("$res.").unwrap_or(path);
    let (mut plain, mut depth, mut opened_at) = (String::new(), 0_usize, 0);
    for (index, character) in path.char_indices() {
        match character {
            '[' if depth == 0 => {
                plain.push_str("[0]");
                (depth, opened_at) = (1, index);
            }
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            '$' if index == 0 => plain.push_str("body"),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    if depth > 0
        && let Some((_, relative)) = path[opened_at..].rsplit_once('@')
    {
        plain.push_str(&first_item_of(relative));
    }
    plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_selection_stands_for_its_first_item() {
        for (path, plain) in [
            ("body.users[?@", "body.users[0]"),
            ("$.users[*]", "body.users[0]"),
            ("$res.body.users[?@.tags[0]=='a'].home", "body.users[0].home"),
            ("body[?@.id==1 && @.home", "body[0].home"),
        ] {
            assert_eq!(super::first_item_of(path), plain);
        }
    }
}
