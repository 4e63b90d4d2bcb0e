//! A block in one line, for folds and lists.

use voiden_ls_analysis::Snapshot;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Block, Document, Kind, Node, Row, Shift, Span};

const GLIMPSE_CHARACTERS: usize = 40;
const SUMMARY_CHARACTERS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub span: Span,
    pub summary: String,
}

impl Shift for Fold {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
    }
}

pub fn folds(snapshot: &Snapshot) -> Vec<Fold> {
    snapshot.collect(|chunk| folds_of(&snapshot.document, chunk.chunk.blocks()))
}

/// A fold takes in the blank lines up to the next block of its section, so that a folded section is one paragraph.
fn folds_of(document: &Document, blocks: &[Block]) -> Vec<Fold> {
    let fold = |(index, block): (usize, &Block)| {
        let is_adjacent = |next: &&Block| document.slice(Span::new(block.span.end, next.span.start)).trim().is_empty();
        let next = blocks.get(index + 1).filter(is_adjacent);
        let end = next.map_or(block.span.end, |next| document.line_at(next.span.start - 1).end);
        let summary = block.node.as_deref().map_or_else(|| "malformed block".to_owned(), of);
        Fold { span: Span::new(block.span.start, end), summary }
    };
    blocks.iter().enumerate().map(fold).collect()
}

pub(crate) fn of(node: &Node) -> String {
    let attr = |name| node.attr(name).unwrap_or_default().value;
    let rows = |describe: fn(&Row) -> String| node.enabled_rows().map(describe).collect::<Vec<_>>().join(" · ");
    let type_name = node.type_name.value.as_str();
    let (name, content) = match (node.kind, node.role()) {
        (_, Some(Role::Separator)) => ("§", attr("label")),
        (Kind::Request | Kind::Api, _) => ("", words(node.children.iter().map(|child| child.plain_text().value))),
        (Kind::Auth, _) => ("auth", attr("authType")),
        (Kind::Assertions, _) => ("assert", rows(|row| words((1..4).map(|column| row.text(column).value)))),
        (Kind::Captures, _) => ("capture", rows(|row| row.text(0).value)),
        (Kind::Response, _) => ("recorded", words(["status", "statusText", "error", "capturedAt"].map(attr))),
        (Kind::FileBody, _) => ("file", words(node.file_paths().map(|path| path.value))),
        (Kind::Form, _) => ("form", rows(pair)),
        (_, Some(Role::Link)) => ("link", attr("originalFile")),
        _ if node.table().is_some() => (type_name.trim_end_matches("-table"), rows(pair)),
        _ => (type_name.trim_end_matches("_body"), words([attr("body"), node.plain_text().value])),
    };
    shortened(&format!("{name} {content}"), SUMMARY_CHARACTERS)
}

fn pair(row: &Row) -> String {
    let files = row.cells.iter().flat_map(|cell| &cell.files).map(|path| path.value.clone());
    format!("{}: {}", row.text(0).value, words([row.text(1).value].into_iter().chain(files)))
}

fn words(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(" ")
}

/// A value, short enough to stand beside its name.
pub(crate) fn glimpse(text: &str) -> String {
    shortened(text, GLIMPSE_CHARACTERS)
}

fn shortened(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(limit).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}
