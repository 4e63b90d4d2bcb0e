//! What is wrong with the rows of `runtime-variables`, whatever the response.

use crate::field::{REQUEST_ROOTS, RESPONSE_ROOTS, path_error};
use crate::rows::Pair;
use crate::value_path::split_first;
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Problem, Text, closest, quoted_list};

/// Expressions that can find nothing, whatever the response.
pub(super) fn check(rows: &[Pair]) -> impl Iterator<Item = Problem> {
    rows.iter().filter_map(|row| {
        let mut paths = template::references(&row.value.value).filter(|it| it.source() == Source::Exchange);
        if let Some((message, help)) = paths.find_map(|it| path_error(split_first(it.name)?.1)) {
            return Some(Problem::error(Code::CaptureFailed, row.value.span, message).with_help(help));
        }
        let (message, help) = mistake_in(&row.value)?;
        Some(Problem::warning(Code::CaptureFailed, row.value.span, message).with_help(help))
    })
}

fn mistake_in(expression: &Text) -> Option<(String, String)> {
    let text = &expression.value;
    if text.is_empty() {
        return Some((
            "this row has no expression, so it is skipped".to_owned(),
            "write one such as \"{{$res.body.id}}\"".to_owned(),
        ));
    }
    if text.starts_with("$res.") || text.starts_with("$req.") {
        return Some(("without braces, this text itself is captured".to_owned(), format!("write \"{{{{{text}}}}}\"")));
    }
    template::references(text).filter(|it| it.source() == Source::Exchange).find_map(|reference| {
        let (side, path) = split_first(reference.name)?;
        let root = split_first(path).map_or("", |(root, _)| root);
        let roots: &[&str] = if side == "$req" { &REQUEST_ROOTS } else { &RESPONSE_ROOTS };
        let help = match closest(root, roots.iter().copied()) {
            Some(known) if known == root => return None,
            Some(known) => format!("did you mean `{side}.{known}`?"),
            None => format!("follow `{side}` with one of {}", quoted_list(roots)),
        };
        Some((format!("`{}` can never find anything", reference.name), help))
    })
}
