//! Where in a block the cursor is. It goes by lines and their indentation, so it works while the YAML is invalid.

mod line;

pub(crate) use line::Scalar;

use line::Line;
use voiden_ls_format::{Document, Kind, Span};

pub(crate) struct Cursor<'a> {
    pub(crate) document: &'a Document,
    pub(crate) offset: usize,
    pub(crate) line: Span,
    /// The lines between the block's fences.
    content: Span,
    pub(crate) place: Place<'a>,
    /// The value under the cursor, with its span in the document. Absent in a text of several lines.
    pub(crate) scalar: Option<Scalar<'a>>,
    /// In a short form, which has no YAML to ask: the kind of block, and its first value.
    short_form: Option<(Kind, &'a str)>,
}

pub(crate) enum Place<'a> {
    /// Behind this key.
    Value(&'a str),
    /// In the cell at this index, behind these others.
    Cell(usize, Vec<&'a str>),
    /// Where a table row can start. The span is what has been typed of it.
    NewRow(Span),
    /// Where the name of an attribute goes.
    Attribute,
    Elsewhere,
}

impl<'a> Cursor<'a> {
    /// Absent outside the content of a block.
    pub(crate) fn at(document: &'a Document, offset: usize) -> Option<Self> {
        let block = document.block_at(offset)?;
        let content = Some(block.content).filter(|it| it.contains(offset) || (!block.is_closed && it.end == offset))?;
        let line = document.line_at(offset);
        let mut cursor =
            Self { document, offset, line, content, place: Place::Elsewhere, scalar: None, short_form: None };
        let own = Line::new(document.slice(line));
        let is_in_text = |parent: Line<'_>| parent.entry().is_some_and(|(_, value)| value.starts_with(['|', '>']));
        if !cursor.parents(own).any(is_in_text) {
            cursor.read_line(own);
        }
        Some(cursor)
    }

    /// A cursor in the value at `span` of a short form. `first` is the first value of its block.
    pub(crate) fn in_short_form(
        view: &'a Document,
        offset: usize,
        kind: Kind,
        first: &'a str,
        place: Place<'a>,
        span: Span,
    ) -> Self {
        let scalar = Some(Scalar { key: None, index: None, span, quote: None, is_closed: true, slot: span });
        let line = view.line_at(offset);
        Self { document: view, offset, line, content: line, place, scalar, short_form: Some((kind, first)) }
    }

    /// Whether values are written as they are, and not as YAML.
    pub(crate) fn is_in_short_form(&self) -> bool {
        self.short_form.is_some()
    }

    fn read_line(&mut self, own: Line<'a>) {
        let column = self.offset - self.line.start;
        let mut scalars = own.scalars();
        let Some(position) = scalars.iter().position(|scalar| scalar.slot.touches(column)) else { return };
        let mut scalar = scalars.remove(position);
        match scalar.quote {
            Some(_) if !scalar.span.touches(column) => return,
            Some(_) if scalar.is_closed => {}
            Some(_) => scalar.span.end = column,
            None if scalar.span.range().is_empty() => scalar.span = Span::empty(column),
            None => scalar.span = Span::new(scalar.span.start.min(column), scalar.span.end.max(column)),
        }
        let cells = scalars[..position].iter().filter(|it| it.key == Some("row")).map(|it| &own.text[it.span.range()]);
        let parent = self.parents(own).next().and_then(|parent| parent.entry()).map(|(key, _)| key);
        self.place = match (scalar.key, scalar.index, parent) {
            (Some("row"), Some(index), _) => Place::Cell(index, cells.collect()),
            // YAML needs a space behind the colon.
            (Some(key), None, _) if !own.text[..column].ends_with(&format!("{key}:")) => Place::Value(key),
            (None, None, Some("row")) if own.is_item() => {
                let cells = self.items_above(own).filter(|line| line.indent == own.indent);
                let mut cells: Vec<&str> =
                    cells.map(|line| line.text[line.content_start..].trim_matches(['"', '\''])).collect();
                cells.reverse();
                Place::Cell(cells.len(), cells)
            }
            (None, None, Some("rows"))
                if self.items_above(own).last().is_none_or(|first| first.indent == own.indent) =>
            {
                Place::NewRow(Span::new(self.line.start + own.indent.min(column), self.line.end))
            }
            (None, None, Some("attrs")) if !own.is_item() => Place::Attribute,
            _ => Place::Elsewhere,
        };
        self.scalar = Some(Scalar { span: scalar.span.after(self.line.start), ..scalar });
    }

    /// Nearest first, without blank ones.
    fn lines_above(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let above = self.document.slice(Span::new(self.content.start, self.line.start));
        above.lines().rev().filter(|text| !text.trim().is_empty()).map(Line::new)
    }

    /// The lines that `own` is nested in, innermost first.
    fn parents(&self, own: Line<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let mut inner = own;
        self.lines_above().filter(move |line| {
            let is_parent = holds(line, &inner);
            inner = if is_parent { *line } else { inner };
            is_parent
        })
    }

    /// The lines between `own` and its parent.
    fn items_above(&self, own: Line<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.lines_above().take_while(move |line| !holds(line, &own))
    }

    /// The text of the value under the cursor, as it is written.
    pub(crate) fn text(&self) -> &'a str {
        self.scalar.as_ref().map_or("", |scalar| self.document.slice(scalar.span))
    }

    pub(crate) fn before(&self) -> &'a str {
        self.document.slice(Span::new(self.line.start, self.offset))
    }

    pub(crate) fn block_text(&self) -> &'a str {
        self.document.slice(self.content)
    }

    /// The block's own `type`.
    pub(crate) fn block_kind(&self) -> Kind {
        if let Some((kind, _)) = self.short_form {
            return kind;
        }
        let lines = self.block_text().lines().map(Line::new).filter(|line| !line.is_item());
        Kind::named(lines.filter_map(|line| value_in(line, "type")).next().unwrap_or_default())
    }

    /// The `type` of the innermost node, which may be the block.
    pub(crate) fn node_kind(&self) -> Kind {
        let mut lines = [Line::new(self.before())].into_iter().chain(self.lines_above());
        Kind::named(lines.find_map(|line| value_in(line, "type")).unwrap_or_default())
    }

    /// Whether the line belongs to a child, and not to the block itself.
    pub(crate) fn is_in_child(&self) -> bool {
        let own = Line::new(self.document.slice(self.line));
        own.is_item() || self.parents(own).any(|parent| parent.is_item())
    }

    /// The first value of this key anywhere in the block.
    pub(crate) fn value_of(&self, key: &str) -> Option<&'a str> {
        if let Some((_, first)) = self.short_form {
            return Some(first).filter(|_| ["authType", "originalFile"].contains(&key));
        }
        self.block_text().lines().find_map(|line| value_in(Line::new(line), key))
    }
}

/// Every value in some YAML that is not empty, in order and as it is written, however broken the YAML is.
pub(crate) fn values_in(yaml: &str) -> impl Iterator<Item = &str> {
    let of_line = |text| Line::new(text).scalars().into_iter().map(move |scalar| &text[scalar.span.range()]);
    yaml.lines().flat_map(of_line).filter(|value| !value.is_empty())
}

/// A list may stand directly below its key, without being indented.
fn holds(outer: &Line<'_>, inner: &Line<'_>) -> bool {
    let may_be_item = inner.is_item() || inner.entry().is_none();
    let opens_list = outer.entry().is_some_and(|(_, value)| value.is_empty());
    outer.content_start < inner.indent || (outer.content_start == inner.indent && may_be_item && opens_list)
}

fn value_in<'a>(line: Line<'a>, key: &str) -> Option<&'a str> {
    let scalars = line.text.contains(key).then(|| line.scalars())?;
    scalars.into_iter().find(|scalar| scalar.key == Some(key)).map(|scalar| &line.text[scalar.span.range()])
}
