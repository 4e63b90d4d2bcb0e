//! Carries places between the source of one section and its view.

pub(super) mod align;

use super::piece::{Entry, Piece};
use super::source::SourceSection;
use voiden_ls_format::{Span, Text};

/// One thing, as both texts have it.
#[derive(Clone, Copy, Debug)]
struct Pair {
    source: Span,
    view: Span,
}

/// A value, with the stretches that are the same in both texts.
#[derive(Debug)]
struct Value {
    whole: Pair,
    runs: Vec<Pair>,
    /// The row or the line that it is in.
    holder: Span,
}

#[derive(Debug)]
struct Block {
    whole: Pair,
    /// The line that it starts with in the view.
    first_line: Span,
    /// Where its `type` is in the source.
    name: usize,
}

/// Spans count from the start of the section.
#[derive(Debug, Default)]
pub(super) struct Map {
    values: Vec<Value>,
    rows: Vec<Pair>,
    blocks: Vec<Block>,
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn joined(one: Span, other: Span) -> Span {
    Span::new(one.start.min(other.start), one.end.max(other.end))
}

impl Map {
    /// `typed` are the pieces of `view`, which say the same as those of `source`.
    pub(super) fn new(source: &SourceSection, view: &str, typed: &[Piece]) -> Self {
        let (mut map, mut typed) = (Self::default(), typed.iter().flat_map(Piece::entries));
        for unit in source.order.iter().map(|(index, _)| &source.units[*index]) {
            let mut extent: Option<Span> = None;
            for (position, (own, shown)) in unit.piece.entries().zip(typed.by_ref()).enumerate() {
                if position > 0 || unit.piece.head.is_none() {
                    map.rows.push(Pair { source: own.span, view: shown.span });
                }
                map.add_values(source.text(), own, view, shown);
                let filled = shown.fields.iter().filter(|field| !field.is_empty() && field.span != Span::default());
                extent = Some(filled.fold(extent.map_or(shown.span, |it| joined(it, shown.span)), |all, field| {
                    joined(all, field.span)
                }));
            }
            let Some(extent) = extent else { continue };
            let first_line = view[extent.range()].split(['\r', '\n']).next().unwrap_or_default();
            map.blocks.push(Block {
                whole: Pair { source: unit.span, view: extent },
                first_line: Span::new(extent.start, extent.start + first_line.len()),
                name: unit.node().map_or(unit.span.start, |node| node.type_name.span.start),
            });
        }
        map
    }

    fn add_values(&mut self, source: &str, own: &Entry, view: &str, shown: &Entry) {
        for (Text { value, span }, other) in own.fields.iter().zip(&shown.fields) {
            if *span == Span::default() || other.span == Span::default() {
                continue;
            }
            let (in_source, in_view) =
                (align::places(&source[span.range()], value), align::places(&view[other.span.range()], value));
            let mut runs: Vec<Pair> = Vec::new();
            for (source, view) in in_source.into_iter().zip(in_view) {
                let next = Pair { source: source.after(span.start), view: view.after(other.span.start) };
                match runs.last_mut() {
                    Some(last)
                        if last.is_even()
                            && next.is_even()
                            && (last.source.end, last.view.end) == (next.source.start, next.view.start) =>
                    {
                        (last.source.end, last.view.end) = (next.source.end, next.view.end);
                    }
                    _ => runs.push(next),
                }
            }
            self.values.push(Value { whole: Pair { source: *span, view: other.span }, runs, holder: shown.span });
        }
    }

    fn value_in_source(&self, span: Span) -> Option<&Value> {
        self.values.iter().filter(|it| covers(it.whole.source, span)).min_by_key(|it| it.whole.source.range().len())
    }

    /// The place of a part of a value, if the view has that part.
    pub(super) fn exactly_in_view(&self, span: Span) -> Option<Span> {
        let value = self.value_in_source(span)?;
        let start = carried(&value.runs, span.start, Edge::Start, |run| (run.source, run.view))?;
        let end = carried(&value.runs, span.end, Edge::End, |run| (run.source, run.view))?;
        Some(if span.range().is_empty() { Span::empty(end) } else { Span::new(start.min(end), end) })
    }

    /// The smallest thing in the view that stands for `span`.
    pub(super) fn in_view(&self, span: Span) -> Span {
        if let Some(value) = self.value_in_source(span) {
            return self.exactly_in_view(span).unwrap_or(if span.range().is_empty() {
                Span::empty(value.holder.end)
            } else {
                value.holder
            });
        }
        if let Some(row) = self.rows.iter().find(|row| covers(row.source, span)) {
            return row.view;
        }
        let is_inside = |block: &&Block| {
            covers(block.whole.source, span) && span.range().len() < block.whole.source.range().len() / 2
        };
        if let Some(block) = self.blocks.iter().find(is_inside) {
            return block.first_line;
        }
        let touched = self
            .blocks
            .iter()
            .filter(|block| block.whole.source.start < span.end && span.start < block.whole.source.end);
        let above = || {
            self.blocks
                .iter()
                .filter(|block| block.whole.source.start <= span.start)
                .max_by_key(|block| block.whole.source.start)
        };
        touched
            .map(|block| block.whole.view)
            .reduce(joined)
            .unwrap_or_else(|| Span::empty(above().map_or(0, |it| it.whole.view.end)))
    }

    /// The place in the source for a cursor in the view.
    pub(super) fn in_source(&self, offset: usize) -> usize {
        let values = self.values.iter().filter(|it| it.whole.view.touches(offset));
        let in_value = |value: &Value| carried(&value.runs, offset, Edge::Start, |run| (run.view, run.source));
        let in_row = || self.rows.iter().find(|row| row.view.touches(offset)).map(|row| row.source.start);
        let above = || {
            self.blocks
                .iter()
                .filter(|block| block.whole.view.start <= offset)
                .max_by_key(|block| block.whole.view.start)
        };
        values.filter_map(in_value).next().or_else(in_row).or_else(|| above().map(|block| block.name)).unwrap_or(0)
    }

    /// All the source that a line of the view stands for.
    pub(super) fn line_in_source(&self, line: Span) -> Span {
        let headed = self.blocks.iter().filter(|block| line.touches(block.first_line.start));
        let rows = self.rows.iter().filter(|row| line.touches(row.view.start)).map(|row| row.source);
        let values = self.values.iter().filter(|it| it.whole.view.touches(line.start)).map(|it| it.whole.source);
        let first_row = |block: &Block| {
            self.rows.iter().find(|row| covers(block.whole.source, row.source) && row.view.start > line.end)
        };
        // The first line of a table stands for the block up to its second row.
        let heads = headed.map(|block| {
            Span::new(
                block.whole.source.start,
                first_row(block).map_or(block.whole.source.end, |row| row.source.start - 1),
            )
        });
        heads.chain(rows).chain(values).reduce(joined).unwrap_or_else(|| Span::empty(self.in_source(line.start)))
    }
}

impl Pair {
    fn is_even(&self) -> bool {
        self.source.range().len() == self.view.range().len()
    }
}

/// Which end of a span an offset is. Between two runs, it goes with the one that is inside the span.
#[derive(Clone, Copy)]
enum Edge {
    Start,
    End,
}

/// An offset in the other text. `sides` gives a run's span in this text and in the other.
fn carried(runs: &[Pair], offset: usize, edge: Edge, sides: fn(&Pair) -> (Span, Span)) -> Option<usize> {
    let index = match edge {
        Edge::Start => runs.partition_point(|run| sides(run).0.end <= offset).min(runs.len().checked_sub(1)?),
        Edge::End => runs.partition_point(|run| sides(run).0.start < offset).saturating_sub(1),
    };
    let run = runs.get(index)?;
    let (from, to) = sides(run);
    Some(match edge {
        _ if offset >= from.end => to.end,
        _ if offset <= from.start => to.start,
        _ if run.is_even() => to.start + offset - from.start,
        Edge::Start => to.start,
        Edge::End => to.end,
    })
}
