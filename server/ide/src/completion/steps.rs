//! What can follow a `|` in the path of an assertion or a capture.

use super::{Completion, CompletionKind, Site, Snippet};
use crate::cursor::{Cursor, Place};
use voiden_ls_format::{Kind, Span};
use voiden_ls_model::query::{STEPS, StepType, step_at};

/// The part of the cursor's query that is before it, and where the word at the cursor ends.
pub(super) fn typed_query<'a>(cursor: &Cursor<'a>) -> Option<(&'a str, usize)> {
    let cell = cursor.scalar.as_ref()?.span;
    let typed = cursor.document.slice(Span::new(cell.start, cursor.offset.max(cell.start)));
    let query = match (cursor.block_kind(), &cursor.place) {
        (Kind::Assertions, Place::Cell(1, _)) => typed,
        (Kind::Captures, Place::Cell(1, _)) if cursor.is_in_short_form() && !typed.contains("{{") => typed,
        (Kind::Captures, Place::Cell(1, _)) => &typed[typed.rfind("{{$")? + "{{".len()..],
        _ => return None,
    };
    let rest = cursor.document.slice(Span::new(cursor.offset, cell.end.max(cursor.offset)));
    Some((query, cursor.offset + rest.bytes().take_while(u8::is_ascii_alphanumeric).count()))
}

/// Absent unless the cursor is where the name of a step goes.
pub(super) fn complete(Site { cursor, .. }: &Site<'_>) -> Option<Vec<Completion>> {
    let (query, word_end) = typed_query(cursor)?;
    let (name, _) = step_at(query, query.len())?;
    let span = Span::new(cursor.offset - name.range().len(), word_end);
    let complete = |step: &StepType| Completion {
        label: step.name.to_owned(),
        kind: CompletionKind::Function,
        detail: step.help.to_owned(),
        span,
        insertion: Snippet::marked(
            &step.argument.map_or_else(|| step.name.to_owned(), |it| format!("{} «{it}»", step.name)),
        ),
        ..Completion::default()
    };
    Some(STEPS.iter().map(complete).collect())
}
