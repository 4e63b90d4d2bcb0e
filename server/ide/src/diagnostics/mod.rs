//! Everything that is wrong with a file. The editor, `check` and an agent all get this one list.

pub(crate) mod credentials;
mod fixes;
pub(crate) mod records;
mod sections;
mod tools;
mod variables;

pub(crate) use fixes::with_block_fix;

use sections::ChunkCheck;
use std::collections::HashSet;
use variables::Promises;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::{Plan, portability};

/// The file's problems in order, each with its quick fix.
pub fn check(snapshot: &Snapshot) -> Vec<Problem> {
    diagnostics(snapshot).into_iter().map(|problem| with_block_fix(snapshot, problem)).collect()
}

/// Like [`check`], without the fixes that take work of their own. It checks only the chunks that have changed.
pub fn diagnostics(snapshot: &Snapshot) -> Vec<Problem> {
    let (mut problems, mut promises) = (Vec::new(), Promises::default());
    for chunk in snapshot.chunks() {
        let holds = |earlier: &ChunkCheck| earlier.variables.holds_after(&promises);
        let checked = chunk.cached_while(holds, || ChunkCheck::of(chunk, &promises));
        problems.extend(checked.problems.iter().map(|problem| checked.moved(problem)));
        promises.extend(&checked.variables.promises);
        if checked.has_records {
            problems.extend(records::recorded_secrets(snapshot, chunk));
        }
    }
    variables::point_to_captures(snapshot, &mut problems);
    problems.extend(other_files(snapshot));
    problems.extend(crate::actions::request_in_prose(&snapshot.document));
    tools::add_problems(snapshot, &mut problems);

    problems.sort_by_key(|problem| problem.span);
    crate::contract::report_once(&mut problems);
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert((problem.span, problem.message.clone())));
    problems
}

/// A warning for each row that the Voiden app would not run. A row that many sections inherit gets one.
pub fn portability_problems(snapshot: &Snapshot) -> Vec<Problem> {
    let (view, mut problems, mut seen) = (snapshot.view(), Vec::new(), HashSet::new());
    for section in &view.sections {
        let found = portability::problems(&Plan::read(section)).into_iter();
        let new = found.filter(|problem| seen.insert((view.sources.describe(problem.span), problem.message.clone())));
        problems.extend(new.map(|problem| view.sources.bring_home(problem, section.head)));
    }
    problems
}

/// Adds the failed assertions and other findings of each section's latest run.
pub fn with_run_findings(mut problems: Vec<Problem>, snapshot: &Snapshot) -> Vec<Problem> {
    problems.extend(snapshot.run_findings());
    problems.sort_by_key(|problem| problem.span);
    problems
}

/// What is wrong with the environment's files stands once, on the first section that it affects.
fn other_files(snapshot: &Snapshot) -> Vec<Problem> {
    let Some(first) = snapshot.runnable().next() else { return Vec::new() };
    let environment = &snapshot.context.environment;
    let errors = environment.errors.iter().map(|it| Problem::error(Code::InvalidEnvironment, first.head, it));
    let warnings = environment.warnings.iter().map(|it| Problem::warning(Code::InvalidEnvironment, first.head, it));
    errors.chain(warnings).chain(credentials::exposed_files(&snapshot.context, first.head)).collect()
}
