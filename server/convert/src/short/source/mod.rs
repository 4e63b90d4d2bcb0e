//! One section of a `.void` file as pieces, with the view that shows it.

pub(super) mod blocks;
pub(super) mod uids;

use super::piece::{Entry, Form, Piece, first_difference, view_order};
use super::{parse, print, slice};
use voiden_ls_format::catalog::{self, Role};
use voiden_ls_format::{Block, Document, Kind, Node, Span, Text};

/// The text from one separator to the next, or what stands above the first. Spans count from its start.
#[derive(Debug)]
pub(super) struct SourceSection {
    pub(super) document: Document,
    /// In the order of the file.
    pub(super) units: Vec<Unit>,
    /// As [`view_order`] gives it.
    pub(super) order: Vec<(usize, bool)>,
    pub(super) view: String,
    /// What is read back from `view`.
    pub(super) shown: Vec<Piece>,
}

/// A piece, with all the text that it is written as.
#[derive(Debug)]
pub(super) struct Unit {
    pub(super) piece: Piece,
    pub(super) span: Span,
    pub(super) block: Option<Block>,
}

impl SourceSection {
    /// `has_separator` is false for the top of a file.
    pub(super) fn read(document: Document, has_separator: bool) -> Self {
        let mut section = Self {
            units: units_of(&document, has_separator),
            document,
            order: Vec::new(),
            view: String::new(),
            shown: Vec::new(),
        };
        while let Some(index) = section.print() {
            let unit = &mut section.units[index];
            unit.piece = opaque(&section.document, unit.span, unit.node());
        }
        section
    }

    /// Gives the index of a unit that does not come back from the view.
    fn print(&mut self) -> Option<usize> {
        self.order = view_order(&Vec::from_iter(self.units.iter().map(|unit| &unit.piece)));
        self.view = print::section(&Vec::from_iter(self.pieces()));
        self.shown = parse::section(&self.view);
        // What surrounds a line that could not be applied is as it was typed, and is not judged again.
        if self.pieces().any(|piece| piece.form == Form::Unapplied) {
            return None;
        }
        let position = first_difference(self.pieces(), &self.shown)?;
        let can_hide =
            |index: &usize| !matches!(self.units[*index].piece.form, Form::Opaque | Form::Block(Kind::Separator));
        let (before, after) = self.order.split_at(position + 1);
        before.iter().rev().chain(after).map(|(index, _)| *index).find(can_hide)
    }

    pub(super) fn text(&self) -> &str {
        self.document.text()
    }

    /// In the order of the view.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.order.iter().map(|(index, _)| &self.units[*index].piece)
    }

    /// Each line that stands for a block, with the text of that block.
    pub(super) fn opaque_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let units = self.units.iter().filter(|unit| unit.piece.form == Form::Opaque);
        units.map(|unit| (unit.piece.value(0), self.document.slice(unit.span)))
    }
}

impl Unit {
    pub(super) fn node(&self) -> Option<&Node> {
        self.block.as_ref()?.node.as_deref()
    }
}

fn units_of(document: &Document, has_separator: bool) -> Vec<Unit> {
    let (mut units, mut done) = (Vec::new(), 0);
    // A separator is there however broken it is, since its line is what keeps two sections apart.
    let mut blocks = document.blocks().iter().peekable();
    if has_separator {
        let block = blocks.next_if(|block| block.is_separator && block.span.start == 0);
        let label = block.and_then(|it| it.node.as_deref()).map(|node| blocks::attribute(node, "label").trimmed());
        let span = block.map_or(Span::empty(0), |it| without_final_blanks(document, it.span));
        let piece = Piece::of_head(Form::Block(Kind::Separator), [label.unwrap_or_default()], span);
        units.push(Unit { piece, span, block: block.cloned() });
        done = span.end;
    }
    for block in blocks {
        if block.span.start < done {
            continue;
        }
        let mut span = without_final_blanks(document, block.span);
        let above = document.slice(Span::new(done, span.start)).trim_end();
        if block.role() == Some(Role::Record) && above.lines().next_back() == Some(catalog::RECORD_HEADING) {
            span.start = done + above.len() - catalog::RECORD_HEADING.len();
        }
        units.extend(prose(document, Span::new(done, span.start)));
        let piece = blocks::piece_of(block).filter(|_| !block.is_separator);
        let piece = piece.unwrap_or_else(|| opaque(document, span, block.node.as_deref()));
        units.push(Unit { piece, span, block: Some(block.clone()) });
        done = span.end;
    }
    units.extend(prose(document, Span::new(done, document.text().len())));
    units
}

fn without_final_blanks(document: &Document, span: Span) -> Span {
    Span::new(span.start, span.start + document.slice(span).trim_end().len())
}

fn prose(document: &Document, gap: Span) -> Option<Unit> {
    let mut rows = Vec::new();
    for line in slice::lines(document.slice(gap)) {
        let text = Text::new(line.trim_end().text, line.trim_end().span().after(gap.start));
        if !text.is_empty() || !rows.is_empty() {
            rows.push(Entry::new([text], line.span().after(gap.start)));
        }
    }
    rows.truncate(rows.iter().rposition(|row| !row.is_blank())? + 1);
    let span = Span::new(rows.first()?.span.start, rows.last()?.span.end);
    Some(Unit { piece: Piece::of_rows(Form::Prose, rows), span, block: None })
}

/// The line that stands for the text at `span`. It ends in a digest of that text, by which the text is found again.
fn opaque(document: &Document, span: Span, node: Option<&Node>) -> Piece {
    const MAX_WORDS: usize = 12;
    let attr = |name| node.and_then(|node| node.attr(name)).unwrap_or_default().value;
    let type_name = node.map_or("unreadable", |node| &node.type_name.value);
    let (word, summary) = match node.map(|node| node.kind) {
        Some(Kind::Response) => ("record", ["status", "statusText", "capturedAt"].map(attr).join(" ")),
        Some(Kind::Tool) => ("tool", attr("name")),
        Some(Kind::Stitch) => ("stitch", attr("include")),
        _ => ("block", type_name.to_owned()),
    };
    let words =
        summary.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).take(MAX_WORDS);
    let digest = format!("#{}", uids::digest_without_uids(document, span, node));
    let line = format!("@{}", Vec::from_iter([word].into_iter().chain(words).chain([digest.as_str()])).join(" "));
    Piece::of_head(Form::Opaque, [Text::new(line, Span::default())], span)
}
