//! What is wrong with the rows of `runtime-variables`, whatever the response.

use crate::exchange::path_in_body;
use crate::field::{REQUEST_ROOTS, RESPONSE_ROOTS};
use crate::query::Query;
use crate::rows::Pair;
use crate::value_path::split_first;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Problem, Text, closest, quoted_list};

/// Expressions that can find nothing, whatever the response.
pub(super) fn check(rows: &[Pair]) -> impl Iterator<Item = Problem> {
    rows.iter().filter_map(|row| {
        let mut references = template::references(&row.value.value).filter(|it| it.source() == Source::Exchange);
        references.find_map(|reference| wrong_reference(reference, &row.value)).or_else(|| no_reference(&row.value))
    })
}

fn wrong_reference(reference: Reference<'_>, cell: &Text) -> Option<Problem> {
    if let Err(error) = Query::check(reference.name) {
        let offset = reference.span.start + cell.value[reference.span.range()].find(reference.name)?;
        return Some(error.in_cell(Code::CaptureFailed, cell, offset));
    }
    let query = Query::parse(reference.name).ok()?;
    let error =
        |message: String, help: String| Some(Problem::error(Code::CaptureFailed, cell.span, message).with_help(help));
    if query.has_any_step() {
        return error(
            "`any` is for assertions".to_owned(),
            "take one item with `first`, `last` or a filter".to_owned(),
        );
    }
    let (side, path) = split_first(query.path.head).filter(|_| path_in_body(query.path.head).is_none())?;
    let root = split_first(path).map_or("", |(root, _)| root);
    let roots: &[&str] = if side == "$req" { &REQUEST_ROOTS } else { &RESPONSE_ROOTS };
    let help = match closest(root, roots.iter().copied()) {
        _ if roots.contains(&root) || root.contains("{{") => return None,
        Some(known) => format!("did you mean `{side}.{known}`?"),
        None => format!("follow `{side}` with one of {}", quoted_list(roots)),
    };
    error(format!("`{}` can never find anything", reference.name), help)
}

fn no_reference(cell: &Text) -> Option<Problem> {
    let text = &cell.value;
    let (message, help) = if text.is_empty() {
        ("this row has no expression, so it is skipped", "write one such as \"{{$res.body.id}}\"".to_owned())
    } else if ["$res.", "$req.", "$.", "$["].iter().any(|start| text.starts_with(start)) {
        ("without braces, this text itself is captured", format!("write \"{{{{{text}}}}}\""))
    } else {
        return None;
    };
    Some(Problem::warning(Code::CaptureFailed, cell.span, message).with_help(help))
}
