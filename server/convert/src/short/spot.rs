//! What the cursor is in, for completion. It goes by the cursor's line, so it works while that is half typed.

use super::parse::requests::is_header;
use super::parse::rows;
use super::piece::{Entry, Form, Piece};
use super::slice::Slice;
use super::spelling::{Slot, directive_named, slots};
use voiden_ls_format::{Kind, Span};

/// A place in a view. Each span is the text that a completion replaces.
#[derive(Debug, PartialEq)]
pub enum Spot {
    /// The first word of a line. It may be a header if the section `has_request`, and else a method.
    LineStart { span: Span, has_request: bool },
    /// A cell of a row, behind these others. `first` is the first value of the row's block, such as the kind of auth.
    Cell { kind: Kind, column: usize, earlier: Vec<String>, first: String, span: Span },
    /// What the source has as an attribute of this name. `first` is the first value of its block.
    Attribute { kind: Kind, name: &'static str, first: String, span: Span },
    /// A URL, a body or another text that takes variables.
    Text,
}

/// `pieces` are those of the section that starts at `section_start`.
pub(super) fn at(pieces: &[Piece], section_start: usize, text: &str, start: usize, offset: usize) -> Option<Spot> {
    let line = Slice { text, start }.trim_start();
    let has_cursor = |entry: &Entry| entry.span.after(section_start).touches(offset);
    let holder = pieces.iter().find(|piece| piece.head.iter().chain(&piece.rows).any(has_cursor));
    let head = holder.filter(|piece| piece.form != Form::Unapplied).and_then(|piece| piece.head.as_ref());
    let is_in_long_text =
        head.is_some_and(|head| head.span.after(section_start).start < start || head.value(0).contains('\n'));
    if holder.is_some_and(|piece| matches!(piece.form, Form::Prose | Form::Opaque | Form::Block(Kind::Separator))) {
        return None;
    }
    let (word, rest) = line.word();
    let is_word = word.text.chars().all(|c| c.is_alphabetic() || "@?-".contains(c));
    if is_word && rest.trim().is_empty() && offset <= word.span().end && !is_in_long_text {
        let has_request = pieces.iter().any(|piece| piece.is_request() && !piece.head.iter().any(has_cursor));
        return Some(Spot::LineStart { span: Span::new(word.start.min(offset), word.span().end), has_request });
    }
    let enabled = line.after("#").map_or(line, Slice::trim_start);
    if let Some((kind, row)) = rows::marked(enabled) {
        return in_row(kind, &row.ok()?, offset);
    }
    if holder.is_some_and(|piece| piece.is(Kind::Headers)) && is_header(enabled.text, false) {
        return in_row(Kind::Headers, &rows::header(enabled).ok()?, offset);
    }
    match word.after("@").and_then(|name| directive_named(name.text)) {
        Some(directive) => in_directive(directive.kind, rest, offset),
        None if word.text == "<" && !rest.text.contains("{%") => Some(Spot::Attribute {
            kind: Kind::FileBody,
            name: "filePath",
            first: String::new(),
            span: rest.trim().span(),
        }),
        None => Some(Spot::Text),
    }
}

fn in_row(kind: Kind, row: &Entry, offset: usize) -> Option<Spot> {
    // A description comes last in a line, and first among the cells of an assertion.
    let first_column = if kind == Kind::Assertions { 1 } else { 0 };
    let column = (first_column..row.fields.len()).find(|column| row.fields[*column].span.touches(offset))?;
    let span = row.fields[column].span;
    if row.is_upload && column == 1 {
        return Some(Spot::Attribute { kind, name: "filePath", first: String::new(), span });
    }
    let earlier = row.fields[..column].iter().map(|field| field.value.clone()).collect();
    Some(Spot::Cell { kind, column, earlier, first: String::new(), span })
}

fn in_directive(kind: Kind, rest: Slice<'_>, offset: usize) -> Option<Spot> {
    let before = rest.text.get(..offset.checked_sub(rest.start)?)?;
    let word_start = before.trim_end_matches(|c: char| !c.is_whitespace()).len();
    let (word, position) =
        (rest.split_at(word_start).1.until(char::is_whitespace).0, before[..word_start].split_whitespace().count());
    let first = rest.word().0.text.to_owned();
    if kind == Kind::Auth && position > 0 {
        let (name, value) = word.until(|c| c == '=');
        return Some(match value.after("=").filter(|value| value.start <= offset) {
            Some(_) => Spot::Text,
            None => Spot::Cell { kind, column: 0, earlier: Vec::new(), first, span: name.span() },
        });
    }
    match slots(kind, "").and_then(|slots| slots.get(position).copied()) {
        Some(Slot::Attr(name)) => Some(Spot::Attribute { kind, name, first, span: word.span() }),
        _ => Some(Spot::Text),
    }
}
