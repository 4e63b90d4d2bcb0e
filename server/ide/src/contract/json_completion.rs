//! The members and values of JSON that is half typed.

use super::completion::{Typing, field};
use crate::completion::{Completion, CompletionKind, Piece, Snippet};
use serde_json::Value;
use voiden_ls_contract::{Shape, Step, outline};
use voiden_ls_format::{Span, template};
use voiden_ls_model::json_template;

/// An object or a list that is still open.
enum Open {
    /// With its keys so far, and whether the last one still lacks its value.
    Object(Vec<String>, bool),
    List,
}

/// `before` is the JSON up to the cursor.
pub(super) fn complete(root: Shape<'_>, before: &str, typing: Typing<'_>) -> Option<Vec<Completion>> {
    let mut tokens: Vec<&str> = json_template::tokens(before).into_iter().map(|span| &before[span.range()]).collect();
    let last = tokens.last().copied().filter(|last| before.ends_with(last)).unwrap_or_default();
    if last.starts_with('/') {
        return None;
    }
    let is_in_string = last.starts_with('"') && (last.len() == 1 || !last.ends_with('"'));
    let mut span = typing.word(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_in_string {
        let (start, after) = (typing.before().rfind('"')?, typing.after());
        let rest = after
            .split_once('"')
            .filter(|(rest, _)| !rest.contains([',', ':', '}']))
            .map_or(0, |(rest, _)| rest.len() + 1);
        span = Span::new(typing.shown_at - (typing.before().len() - start), typing.shown_at + rest);
    }
    if span.start < typing.shown_at {
        tokens.pop();
    }
    tokens.retain(|token| !token.starts_with('/'));
    let open = open_at_end(&tokens);
    let mut path = Vec::new();
    for holder in &open {
        match holder {
            Open::Object(keys, true) => path.push(Step::Key(keys.last()?.clone())),
            Open::Object(_, false) => {}
            Open::List => path.push(Step::Index(0)),
        }
    }
    let (shape, lead) = (root.at(&path)?, if is_in_string { "\"" } else { "" }.to_owned());
    let found = match (open.last()?, *tokens.last()?) {
        (Open::Object(keys, false), "{" | ",") => {
            let has_colon = typing.shown.text()[span.end..].trim_start_matches(' ').starts_with(':');
            members(&shape, keys, span, has_colon)
        }
        (Open::Object(_, true), ":") | (Open::List, "[" | ",") => {
            let offer = |value: &Value| {
                let (label, text) = (voiden_ls_model::json_text::plain(value), template::escaped(&value.to_string()));
                Completion { kind: CompletionKind::Value, ..field(&label, String::new(), span, Snippet::fixed(text)) }
            };
            values(&shape).iter().map(offer).collect()
        }
        _ => Vec::new(),
    };
    Some(found.into_iter().map(|completion| Completion { lead: lead.clone(), ..completion }).collect())
}

fn open_at_end(tokens: &[&str]) -> Vec<Open> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (*token, open.last_mut()) {
            ("{", _) => open.push(Open::Object(Vec::new(), false)),
            ("[", _) => open.push(Open::List),
            ("}" | "]", _) => drop(open.pop()),
            (":", Some(Open::Object(keys, has_key))) => {
                keys.push(serde_json::from_str(tokens[index - 1]).unwrap_or_default());
                *has_key = true;
            }
            (",", Some(Open::Object(_, has_key))) => *has_key = false,
            _ => {}
        }
    }
    open
}

/// The required ones come first.
fn members(shape: &Shape<'_>, written: &[String], span: Span, has_colon: bool) -> Vec<Completion> {
    let mut members = shape.members();
    members.retain(|(name, member)| !member.is_read_only() && !written.iter().any(|key| key == name));
    members.sort_by_key(|(name, member)| (!shape.requires(name), member.is_deprecated()));
    let offer = |(name, member): (&str, Shape<'_>)| {
        let mut insertion = Snippet::fixed(template::escaped(&Value::from(name).to_string()));
        let (opening, closing) = match member.types().first().copied() {
            Some("string") => ("\"", "\""),
            Some("array") => ("[", "]"),
            Some("object") => ("{ ", " }"),
            _ => ("", ""),
        };
        if !has_colon {
            insertion.0.extend([
                Piece::Fixed(format!(": {opening}")),
                Piece::Placeholder(String::new()),
                Piece::Fixed(closing.to_owned()),
            ]);
        }
        field(name, outline(&member, 0) + if shape.requires(name) { ", required" } else { "" }, span, insertion)
    };
    members.into_iter().map(offer).collect()
}

/// The few values that there are to choose from.
pub(super) fn values(shape: &Shape<'_>) -> Vec<Value> {
    let mut values: Vec<Value> = shape.choices().iter().map(|it| it.to_json()).collect();
    if values.is_empty() && shape.types().contains(&"boolean") {
        values = vec![true.into(), false.into()];
    }
    values
}
