//! Carries places between a whole view and its source.

use super::{Placed, ShortForm};
use crate::short::map::Map;
use crate::short::spot::{self, Spot};
use voiden_ls_format::{Shift, Span, TextEdit};

impl Placed {
    fn map(&self) -> &Map {
        let section = &self.section;
        section.map.get_or_init(|| Map::new(&section.source, &section.text, &section.pieces))
    }

    /// The part of a span of the source that is in this section, counted from its start.
    fn own_part(&self, span: Span) -> Span {
        let inside = |offset: usize| offset.clamp(self.source.start, self.source.end) - self.source.start;
        Span::new(inside(span.start), inside(span.end))
    }

    fn in_view(&self, span: Span) -> Span {
        self.map().in_view(self.own_part(span)).after(self.view.start)
    }
}

impl ShortForm {
    fn at_source(&self, offset: usize) -> &Placed {
        &self.sections[self.sections.partition_point(|it| it.source.start <= offset).saturating_sub(1)]
    }

    fn at_view(&self, offset: usize) -> &Placed {
        &self.sections[self.sections.partition_point(|it| it.view.start <= offset).saturating_sub(1)]
    }

    /// The smallest thing in the view that stands for a span of the source: a part of a value, a row, or whole blocks.
    pub fn in_view(&self, span: Span) -> Span {
        let start = self.at_source(span.start).in_view(span).start;
        Span::new(start, self.at_source(span.end.saturating_sub(1).max(span.start)).in_view(span).end.max(start))
    }

    /// Where the view has the very text of a span of the source, if it does.
    pub fn exactly_in_view(&self, span: Span) -> Option<Span> {
        let placed = self.at_source(span.start);
        let found = placed.map().exactly_in_view(placed.own_part(span))?.after(placed.view.start);
        (self.view.slice(found) == self.source.slice(span)).then_some(found)
    }

    /// The place in the source for a cursor in the view.
    pub fn in_source(&self, offset: usize) -> usize {
        let placed = self.at_view(offset);
        (placed.source.start + placed.map().in_source(offset - placed.view.start)).min(placed.source.end)
    }

    /// All the source that the view's line at `offset` stands for.
    pub fn line_in_source(&self, offset: usize) -> Span {
        let (placed, mut line) = (self.at_view(offset), self.view.line_at(offset));
        line.shift(-placed.view.start.cast_signed());
        let span = placed.map().line_in_source(line).after(placed.source.start);
        Span::new(span.start.min(placed.source.end), span.end.min(placed.source.end))
    }

    /// The spans of the view's sections, without the blank lines behind them.
    pub fn section_spans(&self) -> impl Iterator<Item = Span> {
        let filled = self.sections.iter().filter(|it| !it.section.text.trim().is_empty());
        filled.map(|it| Span::new(it.view.start, it.view.start + it.section.text.trim_end().len()))
    }

    /// The span of the view's section for this offset of the source, with the blank lines behind it.
    pub fn section_in_view(&self, offset: usize) -> Span {
        self.at_source(offset).view
    }

    /// The edit of the view that does what these edits of the source do. Absent if the view would not show it.
    pub fn edit_in_view(&self, edits: Vec<TextEdit>) -> Option<TextEdit> {
        let next = self.following(self.source.edited(&self.source.merged(edits)?));
        (next.view.text() != self.view.text()).then(|| self.view.edit_to(next.view.text()))
    }

    /// What can be typed at a cursor in the view.
    pub fn spot(&self, offset: usize) -> Option<Spot> {
        let (placed, line) = (self.at_view(offset), self.view.line_at(offset));
        spot::at(&placed.section.pieces, placed.view.start, self.view.slice(line), line.start, offset)
    }
}
