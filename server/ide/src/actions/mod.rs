//! What can be done at the cursor: quick fixes, edits, and commands.

mod comment;
mod credential;
mod from_response;
mod new_request;
mod paste;
mod rows;
mod typed_request;

pub use credential::{CredentialError, CredentialMove, move_credential};
pub use from_response::{Addition, addition_for};
pub use new_request::{commands_in_short_form, pasted_in_short_form, requests_in};
pub use paste::{Pasted, pasted_at};
pub(crate) use paste::{pasted_lines, request_in_prose, unconvertible_commands};
pub(crate) use typed_request::is_request_line;

use crate::diagnostics::with_block_fix;
use crate::lenses::{OPEN_SHORT, RUN_PASTED};
use crate::{Action, diagnostics, lenses, occurrences};
use voiden_ls_analysis::contract::Link;
use voiden_ls_analysis::{Context, SectionChoice, Snapshot};
use voiden_ls_format::{Code, Document, Fix, Kind, Problem, Span, Subject, TextEdit};
use voiden_ls_project::Selection;

/// Something that the person can choose to do at the cursor.
#[derive(Debug)]
pub struct CodeAction {
    pub title: String,
    pub effect: Effect,
    /// The problem that it is a quick fix for.
    pub fixes: Option<Problem>,
}

/// What choosing a [`CodeAction`] does.
#[derive(Debug)]
pub enum Effect {
    Edit(Vec<TextEdit>),
    /// A command on a section, or on the file.
    Command(Action, SectionChoice),
    /// A command on what is at this offset.
    CommandAt(Action, usize),
    Select(Selection),
}

impl From<Fix> for CodeAction {
    fn from(Fix { title, edits }: Fix) -> Self {
        Self { title, effect: Effect::Edit(edits), fixes: None }
    }
}

/// Every lens of the section is among them, since Helix has no lenses. `running` is as for [`lenses`].
pub fn code_actions(snapshot: &Snapshot, selected: Span, running: &[SectionChoice]) -> Vec<CodeAction> {
    let document = &snapshot.document;
    let (first, last) = (document.line_at(selected.start), document.line_at(selected.end));
    let mut actions = Vec::new();
    let problems = diagnostics(snapshot);
    let is_here = |problem: &&Problem| problem.span.start <= last.end && problem.span.end >= first.start;
    for problem in problems.iter().filter(is_here) {
        actions.extend(quick_fix(with_block_fix(snapshot, problem.clone()), document));
    }
    let stamps: Vec<&Problem> = problems.iter().filter(|it| is_about_stamp(it)).collect();
    if let Some(problem) = stamps.iter().copied().find(is_here).filter(|_| stamps.len() > 1) {
        let edits = stamps.iter().flat_map(|it| &it.fix).flat_map(|fix| fix.edits.clone()).collect();
        let title = format!("Stamp all {} blocks of this file", stamps.len());
        actions.push(CodeAction { title, effect: Effect::Edit(edits), fixes: Some(problem.clone()) });
    }
    if let Ok(Some(pasted)) = pasted_at(snapshot, selected.start) {
        let effect = Effect::CommandAt(Action::RunSection, selected.start);
        actions.push(CodeAction { title: RUN_PASTED.to_owned(), effect, fixes: None });
        actions.push(pasted.fix.into());
    }

    let here: Vec<_> = snapshot.sections_at(selected.start).collect();
    let command = |title, action, choice| CodeAction { title, effect: Effect::Command(action, choice), fixes: None };
    for lens in lenses(snapshot, running) {
        if lens.action != Action::OpenShort
            && !lens.is_about_its_line
            && lens.section.is_none_or(|index| here.iter().any(|section| section.index == index))
        {
            actions.push(command(lens.title, lens.action, lens.choice));
        }
    }
    actions.extend(rows::toggle(document, selected.start).map(CodeAction::from));
    actions.extend(comment::toggle(document, selected).map(CodeAction::from));

    let effect = Effect::CommandAt(Action::OpenShort, selected.start);
    actions.push(CodeAction { title: OPEN_SHORT.to_owned(), effect, fixes: None });
    let Some(place) = here.iter().find(|section| section.heading.is_runnable) else { return actions };
    let choice = snapshot.choices().remove(&place.index).unwrap_or_default();
    actions.push(command("Copy as curl".to_owned(), Action::CopyAsCurl, choice.clone()));
    let (view, section) = (place.chunk.view(), place.resolved());
    let is_remote = |link: Link| link.address(view, view.environment()).is_ok_and(|it| it.scheme() != "file");
    if section.request().is_some_and(|request| request.is(Kind::GraphQl)) {
        actions.push(command(
            "Fetch the schema from this endpoint".to_owned(),
            Action::FetchDescription,
            choice.clone(),
        ));
    } else if Link::of(view, section).is_some_and(is_remote) {
        actions.push(command("Fetch the description anew".to_owned(), Action::FetchDescription, choice.clone()));
    }
    if let Some(run) = snapshot.latest_runs().get(&place.index) {
        if view.recorded(section).is_some() {
            let title = "Compare the last response with the recorded one".to_owned();
            actions.push(command(title, Action::CompareResponse, choice));
        }
        actions.extend(from_response::additions(view, section, &run.outcome).into_iter().map(CodeAction::from));
    }
    actions
}

/// One for each environment but the selected one, for an editor that cannot show a list to pick from.
pub fn environment_actions(context: &Context) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for selection in context.profiles().selectable() {
        if Some(&selection) != context.environment.selection.as_ref() {
            let title = format!("Use environment: {selection}");
            actions.push(CodeAction { title, effect: Effect::Select(selection), fixes: None });
        }
    }
    actions
}

fn is_about_stamp(problem: &Problem) -> bool {
    matches!(problem.code, Code::PluginTooOld | Code::PluginIncompatible) && problem.fix.is_some()
}

fn quick_fix(problem: Problem, document: &Document) -> Option<CodeAction> {
    let command = |title: &str, action| (title.to_owned(), Effect::CommandAt(action, problem.span.start));
    let (title, effect) = match problem.code {
        Code::LiteralCredential if document.block_at(problem.span.start).is_some_and(occurrences::is_script) => {
            return None;
        }
        Code::LiteralCredential => command("Move it to the private environment file", Action::MoveCredential),
        Code::PrivateFileNotIgnored => command("Keep the private files out of Git", Action::IgnorePrivateFiles),
        Code::UnfetchedDescription => command("Fetch the description", Action::FetchDescription),
        Code::PluginDisabled => command("Enable the plugin", Action::EnablePlugin),
        _ => problem.fix.clone().map(|fix| (fix.title, Effect::Edit(fix.edits)))?,
    };
    Some(CodeAction { title, effect, fixes: Some(problem) })
}

/// The disabled plugin that the problem on `line` is about.
pub fn disabled_plugin_on(snapshot: &Snapshot, line: Span) -> Option<String> {
    diagnostics(snapshot).into_iter().find_map(|problem| match problem.subject() {
        Some(Subject::Plugin(id)) if problem.code == Code::PluginDisabled && line.touches(problem.span.start) => {
            Some(id.clone())
        }
        _ => None,
    })
}
