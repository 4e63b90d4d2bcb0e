//! Quick fixes, and every lens of the section under the cursor: Helix has no lenses.

use crate::commands;
use crate::connection::Connection;
use tower_lsp_server::ls_types::*;
use voiden_ls_ide as ide;

pub(crate) fn answer(connection: &Connection, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let uri = &params.text_document.uri;
    let view = connection.view(uri)?;
    let converter = connection.converter(&view);
    let selected = converter.span(params.range);
    let (first, last) = (view.document().line_at(selected.start), view.document().line_at(selected.end));

    let problems = ide::check(&connection.session, &view);
    let on_these_lines =
        problems.iter().filter(|problem| problem.span.start <= last.end && problem.span.end >= first.start);
    let fixes = on_these_lines.filter_map(|problem| {
        let fix = problem.fix.as_ref()?;
        let edits = fix.edits.iter().map(|edit| converter.edit(edit)).collect();
        Some(CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![converter.diagnostic(problem)]),
            edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
            ..CodeAction::default()
        })
    });

    let here: Vec<usize> = view.sections_at(selected.start).map(|(index, _)| index).collect();
    let lenses = ide::lenses(&connection.session, &view, &connection.activities.running_in(uri));
    let commands =
        lenses.into_iter().filter(|lens| lens.section.is_none_or(|index| here.contains(&index))).map(|lens| {
            CodeAction {
                title: lens.title.clone(),
                command: Some(commands::for_lens(uri, lens)),
                ..CodeAction::default()
            }
        });

    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        params.context.only.as_ref().is_none_or(|wanted| wanted.iter().any(|it| kind.starts_with(it.as_str())))
    };
    Some(fixes.chain(commands).filter(is_wanted).map(CodeActionOrCommand::CodeAction).collect())
}
