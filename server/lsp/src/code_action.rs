use crate::commands::{self, Arguments};
use crate::connection::Connection;
use crate::convert::Converter;
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::{SectionChoice, Snapshot};
use voiden_ls_format::Span;
use voiden_ls_ide::{self as ide, Action, Effect};
use voiden_ls_project::Selection;

pub(crate) fn answer(
    connection: &Connection,
    snapshot: &Snapshot,
    params: &CodeActionParams,
) -> Option<CodeActionResponse> {
    let uri = &params.text_document.uri;
    let converter = connection.converter(&snapshot.document);
    let convert = |ide::CodeAction { title, effect, fixes }: ide::CodeAction| {
        let on_file = Arguments::new(uri);
        let at_cursor = Arguments {
            line: Some(params.range.start.line),
            character: Some(params.range.start.character),
            ..Arguments::new(uri)
        };
        let title = if let Effect::CommandAt(action, _) = effect {
            commands::title_for(action, title, &converter)
        } else {
            title
        };
        let command = |action, arguments: Arguments| (None, Some(arguments.command(title.clone(), action)));
        let (edit, command) = match effect {
            Effect::Edit(edits) => match converter.edits(edits) {
                edits if edits.is_empty() => {
                    command(Action::ApplyFix, Arguments { title: Some(title.clone()), ..at_cursor })
                }
                edits => (Some(WorkspaceEdit::new([(uri.clone(), edits)].into())), None),
            },
            Effect::CommandAt(action @ (Action::OpenShort | Action::RunSection), _) => command(action, at_cursor),
            Effect::Command(action, choice) => command(action, Arguments { choice, ..on_file }),
            Effect::CommandAt(action, offset) => {
                command(action, Arguments { line: Some(converter.position(offset).line), ..on_file })
            }
            Effect::Select(Selection { profile, environment }) => {
                command(Action::SelectEnvironment, Arguments { profile: Some(profile), environment, ..on_file })
            }
        };
        let kind = fixes.is_some().then_some(CodeActionKind::QUICKFIX);
        let diagnostics = fixes.map(|problem| vec![converter.diagnostic(&problem)]);
        CodeAction { title, kind, diagnostics, edit, command, ..CodeAction::default() }
    };
    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        params.context.only.as_ref().is_none_or(|wanted| wanted.iter().any(|it| kind.starts_with(it.as_str())))
    };
    let running = connection.activities.running_in(uri);
    let mut actions = actions_at(snapshot, &converter, params.range, &running);
    if let Some(problem) = connection.buffer(uri).and_then(|buffer| buffer.lag(&snapshot.document))
        && let Some(fix) = problem.fix.clone().filter(|_| converter.form.is_none())
    {
        // It is about the whole file, so it is offered wherever the cursor is.
        actions.insert(0, ide::CodeAction { fixes: Some(problem), ..(*fix).into() });
    }
    if !connection.editor.can_ask {
        actions.retain(|action| !matches!(action.effect, Effect::Command(Action::SelectEnvironment, _)));
        actions.extend(ide::environment_actions(&snapshot.context));
    }
    Some(actions.into_iter().map(convert).filter(is_wanted).map(CodeActionOrCommand::CodeAction).collect())
}

/// A line of a short form stands for several of the source, and gets the quick fixes of all those.
pub(crate) fn actions_at(
    snapshot: &Snapshot,
    converter: &Converter<'_>,
    range: Range,
    running: &[SectionChoice],
) -> Vec<ide::CodeAction> {
    let mut actions = ide::code_actions(snapshot, converter.span(range), running);
    if let Some(form) = &converter.form {
        let (first, last) = (converter.line(range.start.line), converter.line(range.end.line));
        let lines = Span::new(first.start.min(last.start), first.end.max(last.end));
        actions.retain(|action| {
            action.fixes.is_none() && !matches!(action.effect, Effect::CommandAt(Action::RunSection, _))
        });
        actions.splice(
            0..0,
            ide::code_actions(snapshot, lines, running).into_iter().filter(|action| action.fixes.is_some()),
        );
        let offset = converter.shown().offset(range.start);
        if let Ok(Some(_)) = ide::pasted_in_short_form(snapshot.view(), form, offset) {
            actions.insert(
                0,
                ide::CodeAction {
                    title: ide::RUN_PASTED.to_owned(),
                    effect: Effect::CommandAt(Action::RunSection, offset),
                    fixes: None,
                },
            );
        }
    }
    actions
}
