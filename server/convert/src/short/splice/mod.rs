//! Changes the source of a section until it has the pieces that were typed, and leaves all other bytes as they are.

mod blocks;
mod fresh;
mod pairing;
mod rows;
mod scalars;

use super::piece::{Form, Piece, first_difference};
use super::source::{SourceSection, Unit, uids};
use uuid::Uuid;
use voiden_ls_format::{Kind, Span};

/// What a section is written with, besides its earlier text.
pub(super) struct Surroundings<'a> {
    pub(super) seed: &'a Uuid,
    pub(super) line_end: &'a str,
    /// Gives the text of the block that a line stands for, where the section has no such block itself.
    pub(super) find_opaque: &'a dyn Fn(&str) -> Option<String>,
}

/// The text of one unit of the result, and the index of the earlier unit that it stems from.
#[derive(Clone)]
struct Written {
    text: String,
    origin: Option<usize>,
}

/// The source for the `typed` pieces of the section `view`. Those that cannot be applied are marked among them.
pub(super) fn section(
    view: &str,
    typed: &mut Vec<Piece>,
    earlier: &SourceSection,
    around: &Surroundings<'_>,
) -> SourceSection {
    for piece in typed.iter_mut().filter(|piece| piece.form == Form::Opaque) {
        let line = piece.value(0);
        if earlier.opaque_texts().all(|(own, _)| own != line) && (around.find_opaque)(line).is_none() {
            let reason = "this line stands for no block of this file; put it back as it was or remove it, and edit such a block in the source";
            *piece = Piece::unapplied(view, piece.head.as_ref().map(|it| it.span).unwrap_or_default(), reason);
        }
    }
    let has_separator = typed.first().is_some_and(|piece| piece.is(Kind::Separator));
    let read = |units: &[Written]| {
        SourceSection::read(earlier.document.replaced(joined(units, earlier, around.line_end)), has_separator)
    };
    let in_view_order = written(typed, earlier, around);
    for units in [with_moved_units_put_back(&in_view_order, earlier), in_view_order] {
        let section = read(&units);
        let opens_fence = section.document.missing_end().is_some() && earlier.document.missing_end().is_none();
        if !opens_fence && first_difference(section.pieces(), &*typed).is_none() {
            return section;
        }
    }
    typed.truncate(if has_separator { 1 } else { 0 });
    let rest = &view[typed.first().and_then(|it| it.head.as_ref()).map_or(0, |head| head.span.end)..];
    let start = view.len() - rest.trim_start().len();
    let reason = "this section would not be read back as it is typed; look for a comment that opens a code fence or `<!--` and does not close it";
    typed.push(Piece::unapplied(view, Span::new(start, start + rest.trim().len()), reason));
    read(&written(typed, earlier, around))
}

fn written(typed: &[Piece], earlier: &SourceSection, around: &Surroundings<'_>) -> Vec<Written> {
    let (mut units, mut new_forms) = (Vec::new(), Vec::new());
    for (piece, origin) in pairing::with_origins(typed, earlier) {
        let unit = origin.map(|index| &earlier.units[index]);
        let mut new_uid = || {
            new_forms.push(piece.form);
            let number = new_forms.iter().filter(|form| **form == piece.form).count();
            uids::derived(around.seed, &format!("{:?} {number}", piece.form))
        };
        let own_line_ends = |text: String| text.replace('\n', around.line_end);
        let text = match (piece.form, unit) {
            (_, Some(unit)) if unit.piece.is_like(&piece) => earlier.document.slice(unit.span).to_owned(),
            (Form::Prose, _) => prose(&piece, unit, earlier).join(around.line_end),
            (Form::Opaque, _) => {
                let own =
                    earlier.opaque_texts().find(|(line, _)| *line == piece.value(0)).map(|(_, text)| text.to_owned());
                (around.find_opaque)(piece.value(0)).or(own).unwrap_or_default()
            }
            (Form::Unapplied, _) => own_line_ends(fresh::unapplied(&piece)),
            (Form::Block(kind), Some(unit)) => blocks::spliced(&earlier.document, unit, &piece)
                .unwrap_or_else(|| own_line_ends(fresh::block(kind, &piece, unit.node(), new_uid))),
            (Form::Block(kind), None) => own_line_ends(fresh::block(kind, &piece, None, &mut new_uid)),
        };
        units.push(Written { text, origin });
    }
    units
}

/// A line keeps the blanks at its end, which mean a line break in Markdown.
fn prose(piece: &Piece, unit: Option<&Unit>, earlier: &SourceSection) -> Vec<String> {
    let old_rows = unit.map(|unit| &unit.piece.rows[..]).unwrap_or_default();
    let origins = pairing::row_origins(&Vec::from_iter(old_rows), &Vec::from_iter(&piece.rows));
    let mut lines = Vec::new();
    for (row, origin) in piece.rows.iter().zip(origins) {
        let old = origin.map_or("", |index| earlier.document.slice(old_rows[index].span));
        lines.push(format!("{}{}", row.value(0), &old[old.trim_end().len()..]));
    }
    lines
}

/// Puts each unit that a view shows in another place behind the one that it followed in the file.
fn with_moved_units_put_back(units: &[Written], earlier: &SourceSection) -> Vec<Written> {
    let is_moved = |unit: &Written| unit.origin.is_some_and(|origin| earlier.order.contains(&(origin, true)));
    let (mut moved, mut units): (Vec<Written>, Vec<Written>) = units.iter().cloned().partition(is_moved);
    moved.sort_by_key(|unit| unit.origin);
    for unit in moved {
        let above = units.iter().enumerate().filter(|(_, other)| other.origin.is_some() && other.origin < unit.origin);
        let position = above.max_by_key(|(_, other)| other.origin).map_or(0, |(position, _)| position + 1);
        units.insert(position, unit);
    }
    units
}

/// Two units that were neighbours keep the gap between them, and the section keeps the blanks around it.
fn joined(units: &[Written], earlier: &SourceSection, line_end: &str) -> String {
    let slice = |start, end| earlier.document.slice(Span::new(start, end));
    let edges = earlier.units.first().zip(earlier.units.last());
    if units.is_empty() {
        return if edges.is_none() { earlier.text().to_owned() } else { String::new() };
    }
    let is_as_before = |unit: &Written| unit.origin == Some(0);
    let mut text =
        edges.filter(|_| is_as_before(&units[0])).map_or("", |(first, _)| slice(0, first.span.start)).to_owned();
    for (position, unit) in units.iter().enumerate() {
        let previous = position.checked_sub(1).map(|above| units[above].origin);
        match (previous, unit.origin) {
            (None, _) => {}
            (Some(Some(above)), Some(own)) if above + 1 == own && !earlier.units[above].span.range().is_empty() => {
                text.push_str(slice(earlier.units[above].span.end, earlier.units[own].span.start));
            }
            _ => text.push_str(&line_end.repeat(2)),
        }
        text.push_str(&unit.text);
    }
    text + edges.map_or(line_end, |(_, last)| slice(last.span.end, earlier.text().len()))
}
