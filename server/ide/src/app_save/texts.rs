//! Texts that the app breaks when it saves them, or cuts when it sends them.

use super::{Place, damage};
use voiden_ls_format::app_text::{self, EMPTY_REFERENCE};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Kind, Problem, Span, Text, TextEdit, compose};
use voiden_ls_model::plan::Body;

pub(super) fn check(place: &Place<'_>, problems: &mut Vec<Problem>) {
    problems.extend(cut_text(place));
    // The app writes a `codeBlock` as plain Markdown.
    if !place.document.slice(place.block.content).contains("```") || place.node.is(Kind::CodeBlock) {
        return;
    }
    let mut texts = Vec::new();
    if let Some(yaml) = place.document.yaml_of(place.node) {
        collect_texts(&yaml, &mut texts);
    }
    let with_fence = texts.iter().filter(|text| app_text::has_moved_fence(&text.value));
    problems.extend(with_fence.map(|text| moved_fence(place, text)));
}

fn collect_texts(yaml: &Yaml, texts: &mut Vec<Text>) {
    texts.extend(yaml.to_text());
    for item in yaml.as_list().unwrap_or_default() {
        collect_texts(item, texts);
    }
    for (_, value) in yaml.entries() {
        collect_texts(value, texts);
    }
}

fn moved_fence(place: &Place<'_>, text: &Text) -> Problem {
    let Place { document, node, .. } = place;
    let is_filled_in =
        node.role().is_some_and(Role::affects_request) && !matches!(node.kind, Kind::PreScript | Kind::PostScript);
    let respelt = |text: &str| match node.is(Kind::Response) {
        true => app_text::as_recorded(text),
        false => app_text::with_split_fences(text, if is_filled_in { EMPTY_REFERENCE } else { " " }),
    };
    let written = document.slice(text.span).replace("\r\n", "\n");
    let new_text = if written.starts_with('|') { respelt(&written) } else { compose::quoted(&respelt(&text.value)) };
    let edit = TextEdit::replace(text.span, document.with_own_line_ends(&new_text));

    let message = "this text holds a fence with a language; the Voiden app's save would move it, and break the block";
    let remedy = match is_filled_in {
        true => "Put an empty variable ahead of the language",
        false => "Put a space ahead of the language",
    };
    let first_line = Span::new(text.span.start, document.line_at(text.span.start).end.min(text.span.end));
    damage(first_line, message, remedy, place.sound(vec![edit]))
}

/// Text that is not JSON, which we send whole. With a `contentType`, that attribute's fix comes first.
fn cut_text(place: &Place<'_>) -> Option<Problem> {
    let node = place.node;
    let is_text = node.is(Kind::JsonBody)
        && node.attrs.get("body")?.as_str().is_some_and(app_text::has_comment)
        && Body::keeps_comments(place.section, node);
    if !is_text || super::attributes::has_dropped_type(place) {
        return None;
    }
    let message = "the Voiden app would cut `//` and `/* */` from this text as comments";
    let edit = TextEdit::replace(node.type_name.span, "xml_body");
    Some(damage(node.type_name.span, message, "Make it an `xml_body`, which holds any text", Some(vec![edit])))
}
