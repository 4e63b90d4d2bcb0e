//! What `tool` blocks add to a file's problems, and what they take away.

use voiden_ls_analysis::Snapshot;
use voiden_ls_analysis::tools::Tool;
use voiden_ls_format::{Code, Problem, Severity, Subject, template};

pub(super) fn add_problems(snapshot: &Snapshot, problems: &mut Vec<Problem>) {
    let tools = snapshot.tools();
    problems.retain(|problem| !tools.iter().any(|tool| is_about_argument(problem, tool, snapshot)));
    for problem in tools.iter().flat_map(|tool| &tool.problems).cloned() {
        // The server's own environment may still supply the value.
        let is_tolerated = problem.code == Code::UnresolvedPlaceholder;
        problems.push(if is_tolerated { problem.with_severity(Severity::Warning) } else { problem });
    }
}

/// A tool's request has no value for an argument, and needs none.
fn is_about_argument(problem: &Problem, tool: &Tool, snapshot: &Snapshot) -> bool {
    let Some(Subject::Variable { name: missing, .. }) = problem.subject() else { return false };
    let mut sections = tool.targets().filter(|it| it.view.path() == snapshot.path()).map(|it| it.section());
    if !sections.any(|section| section.extent.touches(problem.span.start)) {
        return false;
    }
    let written = template::references(snapshot.document.slice(problem.span)).next().map(|reference| reference.name);
    tool.definition.arguments().any(|it| it.binds == *missing || written == Some(&it.binds))
}
