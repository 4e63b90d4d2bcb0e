//! Whole blocks and whole sections, with new uids.

use super::{Completion, CompletionKind, Snippet};
use crate::cursor::Cursor;
use voiden_ls_format::catalog::{self, BlockType};
use voiden_ls_format::draft::path_of;
use voiden_ls_format::{Document, Span, compose};
use voiden_ls_workspace::View;

const WITHOUT_BODY: &[&str] = &["request-separator", "request", "assertions-table"];
const WITH_BODY: &[&str] = &["request-separator", "request", "headers-table", "json_body", "assertions-table"];
const SECTIONS: [(&str, &[&str]); 5] =
    [("get", WITHOUT_BODY), ("post", WITH_BODY), ("put", WITH_BODY), ("patch", WITH_BODY), ("delete", WITHOUT_BODY)];

/// On a line that holds one word at most. As in Voiden's app, it may start with a slash.
pub(super) fn in_prose(view: &View, offset: usize) -> Vec<Completion> {
    let document = view.document();
    let line = document.line_at(offset);
    let typed = document.slice(line).trim_start_matches('\u{feff}');
    if !is_word(typed.strip_prefix('/').unwrap_or(typed)) || !document.is_prose_at(offset) {
        return Vec::new();
    }
    let span = Span::new(line.end - typed.len(), line.end);
    let lead = if typed.starts_with('/') { "/" } else { "" };
    let url = url_template(view, offset);
    let sections = SECTIONS.iter().map(|(method, kinds)| {
        let blocks: Vec<String> = kinds.iter().filter_map(|kind| catalog::block_type(kind).and_then(fence)).collect();
        let text = blocks.join("\n").replace("«GET»", &method.to_uppercase());
        let text = url.iter().fold(text, |text, url| text.replace("«https://example.com»", url));
        let parts = if *kinds == WITH_BODY { "a header, a JSON body and an assertion" } else { "an assertion" };
        offer(document, method, &format!("A new section with {parts}."), span, &text)
    });
    let labelled = catalog::BLOCK_TYPES.iter().map(|it| (it.name, it)).chain([("grpc", &catalog::GRPC_REQUEST)]);
    let blocks = labelled.filter_map(|(label, it)| Some(offer(document, label, it.help, span, &fence(it)?)));
    sections.chain(blocks).map(|it| Completion { lead: lead.to_owned(), ..it }).collect()
}

/// Between fences that the person has typed.
pub(super) fn in_empty_fence(cursor: &Cursor<'_>) -> Option<Vec<Completion>> {
    let typed = cursor.document.slice(cursor.line);
    (is_word(typed) && cursor.block_text().trim() == typed).then_some(())?;
    let complete = |it: &BlockType| Some(offer(cursor.document, it.name, it.help, cursor.line, &content(it)?));
    Some(catalog::BLOCK_TYPES.iter().filter_map(complete).collect())
}

fn is_word(text: &str) -> bool {
    !text.starts_with('-') && text.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_')
}

fn content(block_type: &BlockType) -> Option<String> {
    Some(format!("---\ntype: {}\nattrs:\n  uid: {}\n{}\n---", block_type.name, compose::new_uid(), block_type.snippet?))
}

/// With a line end, or a letter typed at the last stop would spoil the fence.
fn fence(block_type: &BlockType) -> Option<String> {
    Some(format!("```void\n{}\n```\n", content(block_type)?))
}

fn offer(document: &Document, label: &str, detail: &str, span: Span, template: &str) -> Completion {
    Completion {
        label: label.to_owned(),
        kind: CompletionKind::Snippet,
        detail: detail.to_owned(),
        span,
        insertion: Snippet::marked(&document.with_own_line_ends(template)),
        ..Completion::default()
    }
}

/// A new request most likely goes where the one above it does, or else to the environment's URL.
fn url_template(view: &View, offset: usize) -> Option<String> {
    let above = view.sections.iter().rev().filter(|section| section.extent.start < offset);
    let url = above.filter_map(|section| Some(section.request()?.child("url")?.plain_text().value)).next();
    let of_request =
        url.and_then(|url| url.rfind(path_of(&url)).filter(|end| *end > 0).map(|end| url[..end].to_owned()));
    let of_environment = || {
        let variable = view.environment.variables.iter().find(|(_, it)| it.value.starts_with("http") && !it.is_private);
        variable.map(|(name, _)| format!("{{{{{name}}}}}"))
    };
    let base = of_request.or_else(of_environment).filter(|base| !base.contains(['"', '\\', '\n', '«', '»']))?;
    Some(format!("{base}/«path»"))
}
