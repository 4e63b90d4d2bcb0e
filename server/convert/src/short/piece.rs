//! What both notations are read into.

use voiden_ls_format::{Kind, Span, Text};

/// What a piece stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Block(Kind),
    /// The text between blocks, with a row for each line.
    Prose,
    /// A block that is shown as one line, which is its only field.
    Opaque,
    /// Typed text that cannot be applied. Its fields are that text and the reason.
    Unapplied,
}

/// A row, or the values that a block has besides its rows. Spans count in the section that it was read from.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// The cells of a row, or the values of a block in the order of its [slots](super::spelling::slots).
    pub(super) fields: Vec<Text>,
    pub(super) is_disabled: bool,
    /// Whether the row is left out when one of its variables has no value.
    pub(super) is_optional: bool,
    /// Whether the row's value is the paths of files, one on each line.
    pub(super) is_upload: bool,
    pub(super) span: Span,
}

/// One block, or one stretch of prose.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) form: Form,
    /// A table has none, except for `auth`.
    pub(super) head: Option<Entry>,
    pub(super) rows: Vec<Entry>,
}

impl Entry {
    pub(super) fn new(fields: impl Into<Vec<Text>>, span: Span) -> Self {
        Self { fields: fields.into(), span, ..Self::default() }
    }

    pub(super) fn value(&self, index: usize) -> &str {
        self.fields.get(index).map_or("", |field| &field.value)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.fields.iter().all(Text::is_empty)
    }

    /// Whether the two say the same, wherever they are written.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let flags = |entry: &Self| (entry.is_disabled, entry.is_optional, entry.is_upload);
        let count = self.fields.len().max(other.fields.len());
        flags(self) == flags(other) && (0..count).all(|index| self.value(index) == other.value(index))
    }
}

impl Piece {
    pub(super) fn of_head(form: Form, fields: impl Into<Vec<Text>>, span: Span) -> Self {
        Self { form, head: Some(Entry::new(fields, span)), rows: Vec::new() }
    }

    pub(super) fn of_rows(form: Form, rows: Vec<Entry>) -> Self {
        Self { form, head: None, rows }
    }

    /// Stands for the text at `span` of a section's view.
    pub(super) fn unapplied(section: &str, span: Span, reason: &str) -> Self {
        let text = section[span.range()].replace("\r\n", "\n");
        Self::of_head(Form::Unapplied, [Text::new(text, span), Text::new(reason, Span::default())], span)
    }

    pub(super) fn is(&self, kind: Kind) -> bool {
        self.form == Form::Block(kind)
    }

    /// A value of its head.
    pub(super) fn value(&self, index: usize) -> &str {
        self.head.as_ref().map_or("", |head| head.value(index))
    }

    pub(super) fn is_request(&self) -> bool {
        matches!(self.form, Form::Block(Kind::Request | Kind::GraphQl | Kind::Socket | Kind::Mcp))
    }

    pub(super) fn is_text_body(&self) -> bool {
        matches!(self.form, Form::Block(Kind::JsonBody | Kind::XmlBody | Kind::YamlBody))
    }

    /// Whether its text runs on until a line that is syntax.
    pub(super) fn is_open_ended(&self) -> bool {
        self.is_text_body() || self.is(Kind::GraphQlVariables) || self.is(Kind::CodeBlock)
    }

    /// Whether headers that follow it in a file are shown above it.
    fn ends_head(&self) -> bool {
        use Kind::{Assertions, Captures, FileBody, PostScript};
        self.is_open_ended() || matches!(self.form, Form::Block(Assertions | Captures | FileBody | PostScript))
    }

    /// Its head and its rows, without blank lines of prose.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.head.iter().chain(self.rows.iter().filter(|row| !row.is_blank()))
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let has_like_rows =
            self.rows.len() == other.rows.len() && self.rows.iter().zip(&other.rows).all(|(a, b)| a.is_like(b));
        has_like_rows && first_difference([self], [other]).is_none()
    }
}

/// The index of the first of `pieces` that `others` do not repeat. It does not matter where one table ends and the
/// next of its kind begins, since a view cannot show that.
pub(super) fn first_difference<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    others: impl IntoIterator<Item = &'a Piece>,
) -> Option<usize> {
    let mut others = others.into_iter().flat_map(|piece| piece.entries().map(|entry| (piece.form, entry)));
    let mut last = 0;
    for (index, piece) in pieces.into_iter().enumerate() {
        for entry in piece.entries() {
            if !others.next().is_some_and(|(form, other)| form == piece.form && other.is_like(entry)) {
                return Some(index);
            }
        }
        last = index;
    }
    others.next().map(|_| last)
}

/// The indexes of a section's pieces as a view has them, each with whether it had to move. The order is that of the
/// file, except that headers stand below the request line and above the body.
pub(super) fn view_order(pieces: &[&Piece]) -> Vec<(usize, bool)> {
    let request = pieces.iter().position(|piece| piece.is_request());
    let head_start = request.unwrap_or(0);
    let head_end = (head_start..pieces.len()).find(|index| pieces[*index].ends_head()).unwrap_or(pieces.len());
    let last_header = (head_start..head_end).rfind(|index| pieces[*index].is(Kind::Headers));
    // Each piece is sorted by the piece that it stands at, and then by its place before or behind that one.
    let place = |index: usize| match (request, pieces[index]) {
        (Some(request), piece) if index < request && piece.is(Kind::Headers) => (request, 1),
        (Some(request), piece) if index < request && piece.is_open_ended() => (last_header.unwrap_or(request), 2),
        (_, piece) if index > head_end && piece.is(Kind::Headers) => match last_header.or(request) {
            Some(above) => (above, 1),
            None => (head_end, -1),
        },
        _ => (index, 0),
    };
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|index| place(*index));
    order.into_iter().map(|index| (index, place(index).1 != 0)).collect()
}
