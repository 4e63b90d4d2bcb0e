//! Comments in a body or script, for an editor that knows only one comment sign for a file.

use crate::embedded::{holds_json, literal_content};
use crate::occurrences::is_script;
use voiden_ls_format::{Document, Fix, Span, TextEdit};
use voiden_ls_model::script::Language;

/// Puts `//` before the selected lines of JSON or JavaScript, or takes it away if they all have it.
pub(super) fn toggle(document: &Document, selected: Span) -> Option<Fix> {
    let block = document.block_at(selected.start)?;
    let node = block.node.as_deref()?;
    let language = node.attr("language").and_then(|name| Language::named(&name.value)).unwrap_or_default();
    if !(holds_json(node) || is_script(block) && language == Language::JavaScript) {
        return None;
    }
    let content = literal_content(document, node.attr("body")?.span)?;
    let mut offset = document.line_at(content.start).start;
    // Where the text of each selected line starts.
    let mut starts = Vec::new();
    for line in document.slice(Span::new(offset, content.end)).split_inclusive('\n') {
        let end = offset + line.len();
        if !line.trim().is_empty() && selected.start < end && (offset < selected.end || offset == selected.start) {
            starts.push(end - line.trim_start().len());
        }
        offset = end;
    }
    let sign_at = |start: usize| {
        let sign = ["// ", "//"].into_iter().find(|sign| document.text()[start..].starts_with(sign))?;
        Some(TextEdit::replace(Span::new(start, start + sign.len()), ""))
    };
    let (title, edits): (_, Vec<TextEdit>) = match starts.iter().map(|start| sign_at(*start)).collect() {
        Some(removals) => ("Uncomment", removals),
        None => ("Comment out with //", starts.iter().map(|start| TextEdit::insert(*start, "// ")).collect()),
    };
    (!edits.is_empty()).then(|| Fix { title: title.to_owned(), edits })
}
