//! Writes the pieces of one section as a view.

use super::parse::implied_body;
use super::parse::requests::{has_comment, is_header, login_of, without_version};
use super::parse::rows::{self, DESCRIPTION};
use super::parse::texts::{SCRIPT_END, SCRIPT_START, Within};
use super::piece::{Entry, Form, Piece};
use super::slice::{Slice, as_argument, as_value, needs_quotes, quote};
use super::spelling::{
    BODY_WORDS, OAUTH2_CONFIG, OLD_SCRIPT, PROTO_KEYS, capture_cell, has_row_lines, shown_capture, word_of,
};
use voiden_ls_format::Kind;

/// A longer script is not written on the line of its marks.
const MAX_INLINE_SCRIPT: usize = 100;

struct Printer<'a> {
    pieces: &'a [&'a Piece],
    text: String,
    request: Option<&'a Piece>,
    /// Whether a body can still follow with nothing but a blank line above it.
    can_imply_body: bool,
    wants_blank_line: bool,
}

/// `pieces` are in the order of a view.
pub(super) fn section(pieces: &[&Piece]) -> String {
    let mut printer =
        Printer { pieces, text: String::new(), request: None, can_imply_body: true, wants_blank_line: false };
    let request = pieces.iter().position(|piece| piece.is_request());
    let head_end = request.max(pieces.iter().rposition(|piece| piece.is(Kind::Headers)));
    for (index, piece) in pieces.iter().enumerate() {
        match piece.form {
            Form::Block(kind) => printer.block(kind, piece),
            Form::Prose => {
                for row in &piece.rows {
                    printer.line(&["//", row.value(0)]);
                }
            }
            Form::Opaque | Form::Unapplied => printer.line(&[piece.value(0)]),
        }
        if Some(index) == head_end {
            printer.text_of_request();
        }
    }
    printer.text
}

impl<'a> Printer<'a> {
    /// Joins the words that are not empty.
    fn line(&mut self, words: &[&str]) {
        if std::mem::take(&mut self.wants_blank_line) {
            self.text.push('\n');
        }
        self.text += &joined(words);
        self.text.push('\n');
    }

    fn block(&mut self, kind: Kind, piece: &'a Piece) {
        let (directive, value) = (format!("@{}", word_of(kind)), |index| piece.value(index));
        match kind {
            Kind::Separator => self.line(&["###", &as_value(value(0))]),
            _ if piece.is_request() => self.request_line(kind, piece),
            _ if has_row_lines(kind) => {
                for row in &piece.rows {
                    self.line(&[&row_line(kind, row, self.request.is_some())]);
                }
            }
            _ if piece.is_text_body() => self.body(kind, piece),
            Kind::Auth => self.line(&[&directive, &as_argument(value(0)), &auth_settings(piece)]),
            Kind::GraphQlVariables | Kind::CodeBlock => self.text_below(&[&directive, &as_value(value(1))], value(0)),
            Kind::PreScript => self.script("<", value(1), value(0)),
            Kind::PostScript => self.script(">", value(1), value(0)),
            Kind::OldPreScript => self.script("<", OLD_SCRIPT, value(0)),
            Kind::OldPostScript => self.script(">", OLD_SCRIPT, value(0)),
            Kind::FileBody => {
                (self.wants_blank_line, self.can_imply_body) = (self.request.is_some(), false);
                self.line(&["<", &as_value(value(0))]);
                self.wants_blank_line = true;
            }
            Kind::LinkedBlock | Kind::LinkedFile => {
                self.line(&[&directive, &as_argument(value(0)), &as_argument(value(1))]);
            }
            _ => self.line(&[&directive, &as_value(value(0))]),
        }
    }

    fn request_line(&mut self, kind: Kind, piece: &'a Piece) {
        let (method, url) = match kind {
            Kind::GraphQl => ("GRAPHQL", piece.value(0)),
            Kind::Mcp => ("MCP", piece.value(0)),
            _ => (piece.value(0), piece.value(1)),
        };
        let is_misread = has_comment(url) || !without_version(Slice::of(url)).1.is_empty();
        self.line(&[method, &if is_misread { quote(url) } else { as_value(url) }]);
        self.request.get_or_insert(piece);
        if kind == Kind::Mcp && !piece.value(1).is_empty() {
            self.line(&["@call", &as_argument(piece.value(1)), &as_argument(piece.value(2))]);
        }
        let keys =
            PROTO_KEYS.iter().zip(2..).filter(|(_, index)| kind == Kind::Socket && !piece.value(*index).is_empty());
        let settings: Vec<String> =
            keys.map(|(key, index)| format!("{key}={}", as_argument(piece.value(index)))).collect();
        if !settings.is_empty() {
            self.line(&["@proto", &settings.join(" ")]);
        }
    }

    /// A GraphQL query and the arguments of an MCP call belong to the request's block, and stand where a body does.
    fn text_of_request(&mut self) {
        let text = match self.request {
            Some(request) if request.is(Kind::GraphQl) => request.value(1),
            Some(request) if request.is(Kind::Mcp) => request.value(3),
            _ => return,
        };
        self.can_imply_body = false;
        self.text_below(&[], text);
    }

    fn body(&mut self, kind: Kind, piece: &Piece) {
        let (text, content_type) = (piece.value(0), piece.value(1));
        let is_implied = self.request.is_some()
            && std::mem::take(&mut self.can_imply_body)
            && !text.is_empty()
            && implied_body(text, self.pieces.iter().copied()) == Ok((kind, text.to_owned(), content_type));
        let word = BODY_WORDS.iter().find(|it| it.1 == kind).map_or("", |it| it.0);
        let directive = ["@body", word, &as_argument(content_type)];
        self.text_below(if is_implied { &[] } else { &directive }, text);
    }

    fn text_below(&mut self, directive: &[&str], text: &str) {
        self.wants_blank_line |= !text.is_empty() && !self.text.is_empty();
        if !directive.is_empty() {
            self.line(directive);
        }
        if !text.is_empty() {
            self.line(&[&Within::Body.write(text)]);
            self.wants_blank_line = true;
        }
    }

    fn script(&mut self, mark: &str, language: &str, source: &str) {
        if source.len() <= MAX_INLINE_SCRIPT && !needs_quotes(source) {
            return self.line(&[mark, language, SCRIPT_START, source, SCRIPT_END]);
        }
        self.line(&[mark, language, SCRIPT_START]);
        self.line(&[&Within::Script.write(source)]);
        self.line(&[SCRIPT_END]);
    }
}

fn joined(words: &[&str]) -> String {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn auth_settings(piece: &Piece) -> String {
    let mut settings = Vec::new();
    for row in &piece.rows {
        let (disabled, optional) = (if row.is_disabled { "#" } else { "" }, if row.is_optional { "?" } else { "" });
        settings.push(format!("{disabled}{}{optional}={}", row.value(0), as_argument(row.value(1))));
    }
    if !piece.value(1).is_empty() {
        settings.push(format!("{OAUTH2_CONFIG}={}", as_argument(piece.value(1))));
    }
    settings.join(" ")
}

/// The plainest spelling of a row that is read back as that row.
fn row_line(kind: Kind, row: &Entry, is_below_request: bool) -> String {
    const QUOTED_FIELDS: [&[usize]; 6] = [&[], &[1], &[3], &[0], &[0, 1], &[1, 2, 3]];
    let enabled = Entry { is_disabled: false, ..row.clone() };
    let mut line = String::new();
    for quoted in QUOTED_FIELDS {
        line = spelt(kind, row, quoted);
        if matches!(rows::marked(Slice::of(&line)), Some((_, Ok(read))) if read.is_like(&enabled)) {
            break;
        }
    }
    let bare = line
        .strip_prefix("@header ")
        .filter(|bare| is_header(bare, true) && login_of(row).is_none() && (is_below_request || !row.is_disabled));
    joined(&[if row.is_disabled { "#" } else { "" }, bare.unwrap_or(&line)])
}

/// `quoted` has the indexes of the fields to put in quotes, besides those that always need them.
fn spelt(kind: Kind, row: &Entry, quoted: &[usize]) -> String {
    let field = |index: usize| match row.value(index) {
        value if quoted.contains(&index) => quote(value),
        paths if index == 1 && row.is_upload && !paths.split('\n').any(needs_quotes) => paths.replace('\n', " < "),
        cell if index == 1
            && kind == Kind::Captures
            && capture_cell(shown_capture(cell)) == cell
            && !needs_quotes(cell) =>
        {
            shown_capture(cell).to_owned()
        }
        cell if kind == Kind::Table && cell.contains('|') => quote(cell),
        value => as_value(value),
    };
    let (directive, name) = (format!("@{}", word_of(kind)), field(0) + if row.is_optional { "?" } else { "" });
    let (line, description) = match kind {
        Kind::Table => (joined(&[&directive, Vec::from_iter((0..row.fields.len()).map(field)).join(" | ").trim()]), ""),
        Kind::Assertions => (joined(&["??", &field(1), &field(2), &field(3)]), row.value(0)),
        Kind::Headers => (joined(&[&directive, &format!("{name}:"), &field(1)]), row.value(2)),
        Kind::Options => (joined(&[&directive, &name, &field(1)]), row.value(2)),
        _ => (joined(&[&directive, &name, if row.is_upload { "<" } else { "=" }, &field(1)]), row.value(2)),
    };
    if description.is_empty() { line } else { format!("{line}{DESCRIPTION} {}", as_value(description)) }
}
