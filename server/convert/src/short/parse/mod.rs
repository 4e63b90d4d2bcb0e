//! Reads one section of a view. A line that cannot be read becomes a piece too, so nothing is dropped.

mod bodies;
mod directives;
mod multipart;
pub(super) mod requests;
pub(super) mod rows;
pub(super) mod texts;

pub(super) use bodies::implied_body;

use super::piece::{Entry, Form, Piece, view_order};
use super::slice::{self, Slice};
use voiden_ls_format::{Kind, Span};

/// What other clients read in a comment, and what does the same here. As a mere comment it would be ignored.
const FOREIGN_SETTINGS: [(&str, &str); 5] = [
    ("@no-redirect", "write `@option follow_redirects false`"),
    ("@timeout", "write `@option timeout 30s`"),
    ("@connection-timeout", "write `@option timeout 30s`"),
    ("@prompt", "give the variable a value in an environment"),
    ("@note", "remove it, since nothing asks before a request is sent"),
];

struct Parser<'a> {
    text: &'a str,
    lines: Vec<Slice<'a>>,
    /// The index of the line to read next.
    next: usize,
    pieces: Vec<Piece>,
    /// The index of the request's piece.
    request: Option<usize>,
    /// Whether no blank line has come since the request line.
    is_in_head: bool,
    has_body: bool,
}

pub(super) fn starts_section(line: &str) -> bool {
    Slice::of(line).trim_start().text.starts_with("###")
}

/// The spans of a view's sections. The first is what stands above any `###`, and may be empty.
pub(super) fn section_spans(view: &str) -> Vec<Span> {
    let mut starts = vec![0];
    for (index, _) in view.match_indices("###") {
        let before =
            view[..index].trim_end_matches(|c: char| (c.is_whitespace() || c == '\u{feff}') && c != '\n' && c != '\r');
        if before.is_empty() || before.ends_with(['\n', '\r']) {
            starts.push(before.len());
        }
    }
    let ends = starts[1..].iter().copied().chain([view.len()]);
    starts.iter().zip(ends).map(|(start, end)| Span::new(*start, end)).collect()
}

/// The pieces of a section, in the order of a view.
pub(super) fn section(text: &str) -> Vec<Piece> {
    let lines = slice::lines(text).collect();
    let mut parser =
        Parser { text, lines, next: 0, pieces: Vec::new(), request: None, is_in_head: false, has_body: false };
    while let Some(line) = parser.take_line() {
        if let Err(reason) = parser.read(line) {
            let span = Span::new(line.start, parser.lines[parser.next - 1].span().end);
            parser.pieces.push(Piece::unapplied(parser.text, span, &reason));
        }
    }
    let order = view_order(&Vec::from_iter(&parser.pieces));
    order.into_iter().map(|(index, _)| parser.pieces[index].clone()).collect()
}

impl<'a> Parser<'a> {
    fn take_line(&mut self) -> Option<Slice<'a>> {
        let line = *self.lines.get(self.next)?;
        self.next += 1;
        Some(line)
    }

    fn read(&mut self, whole: Slice<'a>) -> Result<(), String> {
        let line = whole.trim_start();
        if line.is_empty() {
            self.is_in_head = false;
            return Ok(());
        }
        if starts_section(line.text) {
            let written = line.until(|c| c != '#').1;
            let label = written.value().unwrap_or_else(|_| written.trim().to_text());
            self.pieces.push(Piece::of_head(Form::Block(Kind::Separator), [label], line.span()));
            return Ok(());
        }
        if let Some(comment) = line.after("//") {
            return self.comment(line, comment);
        }
        if let Some(rest) = line.after("#") {
            return self.disabled_row_or_comment(line, rest);
        }
        if let Some((kind, row)) = rows::marked(line) {
            return self.add_row(kind, row?);
        }
        if let Some(rest) = line.after("@") {
            return self.directive(line, rest);
        }
        if texts::is_redirection(line.text) {
            return self.script_or_file(line);
        }
        match self.request {
            None if requests::is_header(line.text, true) => self.add_row(Kind::Headers, rows::header(line)?),
            None => self.request_line(line),
            Some(_) if self.is_in_head => self.head_line(line),
            Some(_) => self.implied_text(),
        }
    }

    fn disabled_row_or_comment(&mut self, line: Slice<'a>, rest: Slice<'a>) -> Result<(), String> {
        let inner = rest.trim_start();
        let row = match rows::marked(inner) {
            None if self.is_in_head && requests::is_header(inner.text, true) => {
                Some((Kind::Headers, rows::header(inner)))
            }
            marked => marked,
        };
        match row {
            Some((kind, Ok(row))) if !row.is_blank() => {
                self.add_row(kind, Entry { is_disabled: true, span: line.span(), ..row })
            }
            _ if self.request.is_some() && !self.is_in_head && !self.has_body && self.takes_hash_lines() => {
                self.implied_text()
            }
            _ => self.comment(line, rest),
        }
    }

    fn comment(&mut self, line: Slice<'a>, rest: Slice<'a>) -> Result<(), String> {
        if let Some((name, help)) = FOREIGN_SETTINGS.iter().find(|(name, _)| *name == rest.word().0.text) {
            return Err(format!("`{name}` has no effect here; {help}"));
        }
        let text = rest.after(" ").unwrap_or(rest).trim_end();
        self.push_row(Form::Prose, Entry::new([text.to_text()], line.span()));
        Ok(())
    }

    fn add_row(&mut self, kind: Kind, row: Entry) -> Result<(), String> {
        if row.is_blank() {
            return Err("this row is empty; fill it in, or remove it".to_owned());
        }
        self.push_row(Form::Block(kind), row);
        Ok(())
    }

    fn push_row(&mut self, form: Form, row: Entry) {
        match self.pieces.last_mut() {
            Some(last) if last.form == form => last.rows.push(row),
            _ => self.pieces.push(Piece::of_rows(form, vec![row])),
        }
    }

    /// The values of the section's request, if that is of this kind.
    fn request_of(&mut self, kind: Kind) -> Option<&mut Entry> {
        let piece = &mut self.pieces[self.request?];
        if piece.is(kind) { piece.head.as_mut() } else { None }
    }
}
