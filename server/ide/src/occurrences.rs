//! Where variables are named in a document. It goes by the text, so a half-typed block takes part too.

use voiden_ls_analysis::Snapshot;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Block, Document, Kind, Shift, Span};

/// The calls of a script that name a variable: whether it is a captured one, and whether they set it.
const SCRIPT_CALLS: [(&str, bool, bool); 3] =
    [(".env.get", false, false), (".variables.get", true, false), (".variables.set", true, true)];

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    pub(crate) is_captured: bool,
}

/// Captured names are looked up in any letter case.
impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.is_captured == other.is_captured
            && (self.name == other.name || (self.is_captured && self.name.eq_ignore_ascii_case(&other.name)))
    }
}

impl Symbol {
    /// What stands between the braces that use it.
    pub(crate) fn reference(&self) -> String {
        if self.is_captured { format!("process.{}", self.name) } else { self.name.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Occurrence {
    pub(crate) symbol: Symbol,
    /// The name alone.
    pub(crate) span: Span,
    /// With its braces and path, if it has those.
    pub(crate) extent: Span,
    pub(crate) is_definition: bool,
}

impl Shift for Occurrence {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        self.extent.shift(by);
    }
}

impl Occurrence {
    pub(crate) fn bare(name: &str, start: usize, is_captured: bool, is_definition: bool) -> Self {
        let span = Span::new(start, start + name.len());
        Self { symbol: Symbol { name: name.to_owned(), is_captured }, span, extent: span, is_definition }
    }
}

/// Braces in prose, labels and recorded responses are only text.
pub(crate) fn takes_variables(block: &Block) -> bool {
    !matches!(block.role(), Some(Role::Prose | Role::Record | Role::Separator))
}

pub(crate) fn is_script(block: &Block) -> bool {
    block.node.as_ref().is_some_and(|node| matches!(node.kind, Kind::PreScript | Kind::PostScript))
}

/// The references in some lines, with spans counted from `start`. One that is broken over lines does not count.
pub(crate) fn references(text: &str, start: usize) -> impl Iterator<Item = Reference<'_>> {
    let on_one_line = template::references(text).filter(|it| !text[it.span.range()].contains('\n'));
    on_one_line.map(move |it| Reference { span: it.span.after(start), ..it })
}

pub(crate) fn in_document(document: &Document) -> impl Iterator<Item = Occurrence> {
    document.blocks().iter().flat_map(|block| in_block(document, block))
}

/// Each place where the file sets a captured variable.
pub(crate) fn captures_in(snapshot: &Snapshot) -> Vec<Occurrence> {
    let document = &snapshot.document;
    snapshot.collect(|chunk| {
        let blocks = chunk.chunk.blocks().iter();
        let named = blocks.flat_map(|block| capture_rows(document, block).chain(script_calls(document, block)));
        named.filter(|it| it.is_definition).collect()
    })
}

/// The innermost one, since a faker call may hold others.
pub(crate) fn at(document: &Document, offset: usize) -> Option<Occurrence> {
    in_block(document, document.block_at(offset)?).find(|it| it.extent.contains(offset) || it.span.touches(offset))
}

fn in_block(document: &Document, block: &Block) -> impl Iterator<Item = Occurrence> {
    let uses = takes_variables(block).then(|| in_text(document.slice(block.content), block.content.start));
    capture_rows(document, block).chain(uses.into_iter().flatten()).chain(script_calls(document, block))
}

pub(crate) fn in_text(text: &str, start: usize) -> Vec<Occurrence> {
    let mut found = Vec::new();
    for reference in references(text, 0) {
        let name_start = reference.span.start + text[reference.span.range()].find(reference.name).unwrap_or(0);
        let start_of = |tail: &str| start + name_start + reference.name.len() - tail.len();
        let named = |name, at, is_captured| Occurrence {
            extent: reference.span.after(start),
            ..Occurrence::bare(name, at, is_captured, false)
        };
        match reference.source() {
            Source::Environment(name) => found.push(named(name, start_of(name), false)),
            Source::Captured(path) => found.push(named(template::captured_name(path), start_of(path), true)),
            Source::Faker(call) => found.extend(in_text(call, start_of(call))),
            Source::Exchange => found.extend(in_text(reference.name, start_of(reference.name))),
        }
    }
    found
}

fn capture_rows(document: &Document, block: &Block) -> impl Iterator<Item = Occurrence> {
    let rows = block.node.iter().filter(|node| node.is(Kind::Captures)).flat_map(|node| node.table_rows());
    rows.map(|row| row.text(0)).filter(|name| !name.is_empty()).filter_map(|name| {
        let start = name.span.start + document.slice(name.span).find(&name.value)?;
        Some(Occurrence::bare(&name.value, start, true, true))
    })
}

/// `voiden.env.get("NAME")`, and in a shell `voiden.env.get NAME`.
fn script_calls(document: &Document, block: &Block) -> impl Iterator<Item = Occurrence> {
    let source = if is_script(block) { document.slice(block.content) } else { "" };
    SCRIPT_CALLS.into_iter().flat_map(move |(call, is_captured, is_definition)| {
        source.match_indices(call).filter_map(move |(index, _)| {
            let arguments = &source[index + call.len()..];
            let from_name = arguments.trim_start_matches(['(', ' ', '\\', '"', '\'', '`']);
            let opening = &arguments[..arguments.len() - from_name.len()];
            let name = from_name.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next()?;
            // In parentheses, a name without quotes is one of the script's own variables.
            let is_literal = opening.contains(['"', '\'', '`']) || opening == " ";
            let start = block.content.end - from_name.len();
            (is_literal && !name.is_empty()).then(|| Occurrence::bare(name, start, is_captured, is_definition))
        })
    })
}
