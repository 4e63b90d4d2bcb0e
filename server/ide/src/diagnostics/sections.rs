//! The checks of one chunk that need nothing of the other chunks but the variables that they set.

use super::credentials;
use super::variables::{Promises, VariableCheck};
use crate::{contract, data, embedded};
use std::collections::HashSet;
use voiden_ls_analysis::record::outdated_record;
use voiden_ls_analysis::{ChunkAnalysis, Stitch, View};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Chunk, Code, Kind, Problem, Severity, Subject, Text, template};
use voiden_ls_model::Plan;
use voiden_ls_project::{INHERITED_FILE, Section};

/// What is kept of a chunk's check until it is edited.
pub(super) struct ChunkCheck {
    pub(super) problems: Vec<Problem>,
    pub(super) variables: VariableCheck,
    pub(super) has_records: bool,
}

impl ChunkCheck {
    /// `earlier` is what the chunks above it set.
    pub(super) fn of(analysis: ChunkAnalysis<'_>, earlier: &Promises) -> Self {
        let (view, chunk) = (analysis.view(), analysis.chunk);
        let plans: Vec<Plan> = view.sections.iter().map(Plan::read).collect();
        let (mut problems, mut variables) = (chunk.prose_problems().to_vec(), VariableCheck::default());

        for (section, plan) in view.sections.iter().zip(&plans) {
            let mut found = section.problems.clone();
            for problem in plan.problems.iter().cloned() {
                let is_own_json = problem.code == Code::InvalidJson && view.sources.is_own(problem.span);
                found.push(if is_own_json {
                    embedded::at_json_fault(problem, view.document())
                } else {
                    as_limitation(problem)
                });
            }
            found.extend(embedded::script_problems(view, plan));
            found.extend(view.recorded(section).and_then(|block| outdated_record(block.node.as_deref()?, plan)));
            found.extend(Stitch::read(view, section).into_iter().flat_map(|stitch| stitch.problems));
            let rows =
                data::rows_of(view, section).map_err(|problem| found.push(as_limitation(problem))).unwrap_or_default();
            let environment = rows.first().map(|row| view.environment().beneath(&row.variables));
            let environment = environment.as_ref().unwrap_or(view.environment());
            found.extend(variables.check(view, environment, plan, earlier));
            let against_description = contract::problems(view, section, plan, environment).into_iter();
            // The line of a link is no part of what is wrong with its description.
            problems.extend(against_description.map(|problem| match problem.subject() {
                Some(Subject::Description) => {
                    Problem { span: view.sources.own_span(problem.span).unwrap_or(section.head), ..problem }
                }
                _ => view.sources.bring_home(problem, section.head),
            }));
            found.extend(
                plan.assertions.iter().filter_map(|assertion| assertion.broken_schema(&view.sources, view.files())),
            );
            if view.path().ends_with(INHERITED_FILE) {
                // The files that inherit its blocks capture what those use, and are checked for that.
                found.retain(|problem| !matches!(problem.subject(), Some(Subject::Capture(_))));
                found.extend(tables_not_handed_down(section));
            }
            found.extend(missing_uid(view, section));
            let uploads = plan.body.uploads().filter(|path| template::references(&path.value).next().is_none());
            found.extend(uploads.filter_map(|path| missing_file(view, path)));
            problems.extend(found.into_iter().map(|problem| view.sources.bring_home(problem, section.head)));
        }
        problems.extend(crate::actions::unconvertible_commands(view, chunk.span));
        problems.extend(crate::app_save::problems(view, &plans));
        problems.extend(broken_mentions(view, chunk));
        problems.extend(credentials::literals(view.document(), chunk.blocks()).iter().map(|it| it.problem()));
        problems.extend(credentials::in_scripts(view.document(), chunk.blocks()));

        let has_records = chunk.blocks().iter().any(|block| block.role() == Some(Role::Record));
        Self { problems, variables, has_records }
    }
}

/// A block that only Voiden can run fails its section here, but nothing is wrong with the file. A variable may still
/// come from the command line.
fn as_limitation(problem: Problem) -> Problem {
    match problem.code {
        Code::UnsupportedBlock | Code::NotImported | Code::UndefinedVariable => {
            problem.with_severity(Severity::Warning)
        }
        _ => problem,
    }
}

/// Of the tables of one type in an inherited file, only the first is handed down.
fn tables_not_handed_down(section: &Section) -> Vec<Problem> {
    let (mut problems, mut seen) = (Vec::new(), HashSet::new());
    for node in section.nodes().filter(|node| node.is_pooled_table()) {
        let name = &node.type_name;
        if !seen.insert(&name.value) {
            let message = format!("only the first `{}` of this file is handed down", name.value);
            problems.push(Problem::warning(Code::SurplusBlock, name.span, message).with_help("move these rows there"));
        }
    }
    problems
}

fn missing_uid(view: &View, section: &Section) -> Option<Problem> {
    let request = section.request().filter(|request| request.uid().is_none() && view.sources.is_own(request.span))?;
    let problem = Problem::warning(Code::MissingUid, request.type_name.span, "this request has no `uid`");
    Some(problem.with_severity(Severity::Hint).with_help("links, and Voiden's own tools, find a request by it"))
}

fn missing_file(view: &View, path: &Text) -> Option<Problem> {
    let error = view.project().locate_upload(&path.value, view.path(), view.files()).err()?;
    Some(view.project().broken_link(path, &error))
}

/// Links in prose stop no request.
fn broken_mentions(view: &View, chunk: &Chunk) -> Vec<Problem> {
    let mut paths = chunk.file_mentions().to_vec();
    for block in chunk.blocks().iter().filter(|block| block.role() == Some(Role::Prose)) {
        for link in block.node.iter().flat_map(|node| node.descendants()).filter(|node| node.is(Kind::FileLink)) {
            if link.attrs.get("isExternal").and_then(|it| it.as_bool()) != Some(true) {
                paths.extend(link.attr("filePath"));
            }
        }
    }
    paths.iter().filter_map(|path| missing_file(view, path)).map(|it| it.with_severity(Severity::Warning)).collect()
}
