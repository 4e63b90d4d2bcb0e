//! Whole blocks and whole sections, with new uids.

use super::{Completion, CompletionKind, Piece, Site, Snippet};
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::catalog::{self, BlockType};
use voiden_ls_format::inherited::{InheritedTable, keeping_blocks};
use voiden_ls_format::{Document, Kind, Span, compose};
use voiden_ls_model::request::address::path_of;

const WITHOUT_BODY: &[Kind] = &[Kind::Separator, Kind::Request, Kind::Assertions];
const WITH_BODY: &[Kind] = &[Kind::Separator, Kind::Request, Kind::Headers, Kind::JsonBody, Kind::Assertions];
const SECTIONS: [(&str, &[Kind]); 5] =
    [("get", WITHOUT_BODY), ("post", WITH_BODY), ("put", WITH_BODY), ("patch", WITH_BODY), ("delete", WITHOUT_BODY)];

/// On a line that holds one word at most. As in Voiden's app, it may start with a slash.
pub(super) fn in_prose(snapshot: &Snapshot, offset: usize) -> Vec<Completion> {
    let document = &snapshot.document;
    let line = document.line_at(offset);
    let typed = document.slice(line).trim_start_matches('\u{feff}');
    // Editors match in any letter case, so Enter behind a word of prose, such as `Auth`, would make a block.
    let is_prose = typed.starts_with(char::is_uppercase);
    if is_prose || !is_word(typed.strip_prefix('/').unwrap_or(typed)) || !document.is_prose_at(offset) {
        return Vec::new();
    }
    let span = Span::new(line.end - typed.len(), line.end);
    let lead = if typed.starts_with('/') { "/" } else { "" };
    let (url, view) = (url_template(snapshot, offset), snapshot.chunk_at(offset).view());
    let (for_new_section, for_this_section) =
        (view.sources.inherited_tables(view.files()), tables_to_keep(view, offset));
    let sections = SECTIONS.iter().map(|(method, kinds)| {
        let blocks: Vec<String> = kinds.iter().filter_map(|kind| kind.block_type().and_then(fence)).collect();
        let text = blocks.join("\n").replace("«GET»", &method.to_uppercase());
        let text = url.iter().fold(text, |text, url| text.replace("«https://example.com»", url));
        let parts = if *kinds == WITH_BODY { "a header, a JSON body and an assertion" } else { "an assertion" };
        let completion = offer(document, method, &format!("A new section with {parts}."), span, &text);
        keeping(document, completion, &for_new_section)
    });
    let labelled = catalog::BLOCK_TYPES.iter().map(|it| (it.name, it)).chain([("grpc", &catalog::GRPC_REQUEST)]);
    let blocks = labelled.filter_map(|(label, it)| Some(offer(document, label, it.help, span, &fence(it)?)));
    let blocks = blocks.map(|completion| keeping(document, completion, &for_this_section));
    sections
        .chain(blocks)
        .chain(crate::contract::in_prose(snapshot, span))
        .map(|it| Completion { lead: lead.to_owned(), ..it })
        .collect()
}

/// Between fences that the person has typed.
pub(super) fn in_empty_fence(Site { view, cursor, .. }: &Site<'_>) -> Option<Vec<Completion>> {
    let document = cursor.document;
    let typed = document.slice(cursor.line);
    if !is_word(typed) || cursor.block_text().trim() != typed {
        return None;
    }
    let inherited = tables_to_keep(view, cursor.offset);
    let block = document.block_at(cursor.offset)?;
    let complete = |it: &BlockType| {
        let mut completion = offer(document, it.name, it.help, cursor.line, &content(it)?);
        let links = keeping_blocks(&format!("```void\n{}\n```", completion.insertion.text()), &inherited);
        if block.is_closed && !links.is_empty() {
            completion.other_edits.push(document.addition(block.span.end, &links.join("\n\n")));
        }
        Some(completion)
    };
    Some(catalog::BLOCK_TYPES.iter().filter_map(complete).collect())
}

fn tables_to_keep(view: &View, offset: usize) -> Vec<InheritedTable> {
    // A separator with nothing below it is not a section yet.
    let start = view.document().section_blocks_at(offset).first().map(|block| block.span.start);
    match view.sections.iter().find(|section| Some(section.extent.start) == start) {
        Some(section) => section.tables_to_keep(&view.sources, view.files()),
        None => view.sources.inherited_tables(view.files()),
    }
}

/// Adds what keeps the `inherited` rows beside the tables that the completion writes.
fn keeping(document: &Document, mut completion: Completion, inherited: &[InheritedTable]) -> Completion {
    for block in keeping_blocks(&completion.insertion.text(), inherited) {
        completion.insertion.0.push(Piece::Fixed(document.with_own_line_ends(&format!("\n{block}\n"))));
    }
    completion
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
fn url_template(snapshot: &Snapshot, offset: usize) -> Option<String> {
    let above = snapshot.sections().rev().filter(|section| section.extent.start < offset);
    let url =
        above.filter_map(|section| Some(section.resolved().request()?.child(Kind::Url)?.plain_text().value)).next();
    let of_request =
        url.and_then(|url| url.rfind(path_of(&url)).filter(|end| *end > 0).map(|end| url[..end].to_owned()));
    let of_environment = || {
        let variable = snapshot
            .context
            .environment
            .variables
            .iter()
            .find(|(_, it)| it.value.starts_with("http") && !it.is_private);
        variable.map(|(name, _)| format!("{{{{{name}}}}}"))
    };
    let base = of_request.or_else(of_environment).filter(|base| !base.contains(['"', '\\', '\n', '«', '»']))?;
    Some(format!("{base}/«path»"))
}
