//! Everything that is wrong with a file. The editor, `check` and an agent all get this one list.

pub(crate) mod credentials;
mod fixes;
pub(crate) mod records;
mod variables;

use std::collections::HashSet;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Code, Document, Problem, Severity, Text, template};
use voiden_ls_model::Plan;
use voiden_ls_project::Section;
use voiden_ls_workspace::{Session, Standing, Stitch, View};

pub fn check(session: &Session, view: &View) -> Vec<Problem> {
    let plans: Vec<Plan> = view.sections.iter().map(Plan::read).collect();
    let faker = parking_lot::Mutex::new(voiden_ls_model::Faker::new(Some(0)));
    let mut variables = variables::Checker::new(view, &plans, &view.captures.values, &faker);

    let mut problems = view.document().prose_problems().to_vec();
    for (index, (section, plan)) in view.sections.iter().zip(&plans).enumerate() {
        let uploads = plan.body.uploads().filter(|path| template::references(&path.value).next().is_none());
        let found = (section.problems.iter().cloned())
            .chain(plan.problems.iter().cloned().map(as_limitation))
            .chain(Stitch::read(session, view, section).into_iter().flat_map(|stitch| stitch.problems))
            .chain(variables.check(index))
            .chain(missing_uid(view, section))
            .chain(uploads.filter_map(|path| missing_file(session, view, path)));
        problems.extend(found.map(|problem| view.sources.bring_home(problem, section.head)));
    }
    problems.extend(crate::actions::unconvertible_commands(view));
    problems.extend(crate::app_save::problems(session, view, &plans));
    problems.extend(broken_mentions(session, view));
    problems.extend(environment_problems(view));
    problems.extend(credentials::literals(view.document()).iter().map(credentials::Literal::problem));
    problems.extend(credentials::in_scripts(view.document()));
    problems.extend(credentials::exposed_files(session, view));
    problems.extend(records::recorded_secrets(session, view));
    crate::tools::add_problems(&mut problems, session, view);

    problems.sort_by_key(|problem| problem.span);
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.span, problem.message.clone())));
    problems.into_iter().map(|problem| fixes::with_block_fix(view, problem)).collect()
}

/// Adds the failed assertions and other findings of each section's latest run.
pub fn with_run_findings(mut problems: Vec<Problem>, session: &Session, view: &View) -> Vec<Problem> {
    for (index, run) in session.latest_runs(view) {
        problems.extend(run.findings_in(view, &view.sections[index]));
    }
    problems.sort_by_key(|problem| problem.span);
    problems
}

pub fn stale_buffer(standing: Standing, document: &Document) -> Option<Problem> {
    let (message, help) = match standing {
        Standing::Saved | Standing::Edited => return None,
        Standing::Stale => {
            ("this file has changed on disk", "reload it before you edit, or saving will undo that change")
        }
        Standing::Conflict => (
            "this file has changed on disk and has unsaved edits here, so agents cannot use it",
            "save it to keep your text, or reload it to keep the other",
        ),
    };
    Some(Problem::warning(Code::StaleBuffer, document.line_at(0), message).with_help(help))
}

/// A block that only Voiden can run fails its section here, but nothing is wrong with the file.
fn as_limitation(problem: Problem) -> Problem {
    if problem.code == Code::UnsupportedBlock { problem.with_severity(Severity::Warning) } else { problem }
}

fn missing_uid(view: &View, section: &Section) -> Option<Problem> {
    let request = section.request().filter(|request| request.uid().is_none() && view.sources.is_own(request.span))?;
    let problem = Problem::warning(Code::MissingUid, request.kind.span, "this request has no `uid`");
    Some(problem.with_severity(Severity::Hint).with_help("links, and Voiden's own tools, find a request by it"))
}

fn missing_file(session: &Session, view: &View, path: &Text) -> Option<Problem> {
    let error = view.project().locate_upload(&path.value, view.path(), session).err()?;
    Some(view.project().broken_link(path, &error))
}

/// Links in prose stop no request.
fn broken_mentions(session: &Session, view: &View) -> Vec<Problem> {
    let prose = view
        .document()
        .blocks()
        .iter()
        .filter(|block| block.role() == Some(Role::Prose))
        .filter_map(|it| it.node.as_deref());
    let links = prose.flat_map(|node| node.descendants()).filter(|node| node.is("fileLink"));
    let in_project = links.filter(|link| link.attrs.get("isExternal").and_then(|it| it.as_bool()) != Some(true));
    let paths =
        in_project.filter_map(|link| link.attr("filePath")).chain(view.document().file_mentions().iter().cloned());
    paths
        .filter_map(|path| missing_file(session, view, &path))
        .map(|problem| problem.with_severity(Severity::Warning))
        .collect()
}

/// These are faults of other files, so they stand once, on the first section that they affect.
fn environment_problems(view: &View) -> Vec<Problem> {
    let Some((_, first)) = view.runnable().next() else { return Vec::new() };
    let faults = view.environment.faults.iter().map(|it| Problem::error(Code::InvalidEnvironment, first.head, it));
    faults
        .chain(view.environment.doubts.iter().map(|it| Problem::warning(Code::InvalidEnvironment, first.head, it)))
        .collect()
}
