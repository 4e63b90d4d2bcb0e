//! Whole table rows.

use super::{Choice, Completion, CompletionKind, Context, Piece, Snippet, cells};
use voiden_ls_format::{Span, catalog, compose, draft};

pub(super) fn complete(context: &Context<'_>, typed: Span) -> Vec<Completion> {
    let Some(table) = catalog::block_type(context.cursor.block_type()).filter(|it| !it.columns.is_empty()) else {
        return Vec::new();
    };
    let blank = compose::row(table.columns.iter().map(|column| format!("\"«{column}»\"")));
    let mut rows = vec![("row".to_owned(), table.columns.join(", "), Snippet::marked(&blank))];
    match table.name {
        "assertions-table" => {
            rows.extend(context.facts().into_iter().map(|fact| {
                (fact.field.clone(), fact.glimpse(), Snippet::fixed(draft::assertion_row(&fact.assertion())))
            }));
        }
        "runtime-variables" => rows.extend(context.facts().into_iter().map(|fact| {
            let row = Snippet::fixed("- row: [").then(Piece::Placeholder(compose::scalar(&fact.name())));
            (
                fact.field.clone(),
                fact.glimpse(),
                row.then(Piece::Fixed(format!(", {}]", compose::quoted(&fact.expression())))),
            )
        })),
        _ => rows.extend(cells::choices(context, 0, &[]).into_iter().map(|Choice { value: name, detail, .. }| {
            let usual = cells::choices(context, 1, &[&name]).into_iter().next().map(|choice| choice.value);
            let row = Snippet::fixed(format!("- row: [{}, \"", compose::scalar(&name)));
            (name, detail, row.then(Piece::Placeholder(usual.unwrap_or_default())).then(Piece::Fixed("\"]".to_owned())))
        })),
    }
    let text = context.cursor.document.slice(typed);
    let lead = &text[..text.len() - text.trim_start_matches(['-', ' ']).len()];
    let complete = |(label, detail, insertion)| Completion {
        label,
        kind: CompletionKind::Snippet,
        detail,
        span: typed,
        insertion,
        lead: lead.to_owned(),
        other_edits: Vec::new(),
    };
    rows.into_iter().map(complete).collect()
}
