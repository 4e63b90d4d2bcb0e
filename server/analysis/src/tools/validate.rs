//! Checks a tool against its resolved request: what links and inheritance bring in, and nothing that is not sent.

use super::definition::Parameter;
use super::read::invalid;
use super::{Target, Tool};
use std::collections::HashSet;
use voiden_ls_format::template::{Source, captured_name};
use voiden_ls_format::{Code, Kind, Problem, Severity, Span, quoted_list};
use voiden_ls_model::arguments::{self, Use};
use voiden_ls_model::{Captured, Interpolator, Plan};

const MUTATING_METHODS: [&str; 4] = ["POST", "PUT", "PATCH", "DELETE"];

/// `block` is where the tool is written.
pub(crate) fn request(tool: &mut Tool, block: Span) {
    let stamp_errors = tool.home.section().problems.iter().filter(|it| it.is_error() && block.contains(it.span.start));
    let mut found: Vec<Problem> = stamp_errors.cloned().collect();
    if let Some(target) = &tool.request {
        let (plan, captured) = (Plan::read(target.section()), Captured::new());
        let mut scope = Interpolator::new(&target.view.sources, target.view.environment(), &captured, None);
        let uses = arguments::uses(&plan, &mut scope);
        found.extend(unsendable(tool, target, &plan));
        found.extend(tool.definition.params.iter().filter_map(|it| parameter(it, &uses, &plan, target, &scope)));
        found.extend(unresolved(tool, target, &uses, &mut scope));
        found.extend(captured_only_to_verify(tool, &uses));
        found.extend(read_only(tool, &plan));
        found.extend(stitch(tool, target));
    }
    for problem in found {
        if !tool.problems.iter().any(|known| known.span == problem.span && known.message == problem.message) {
            tool.problems.push(problem);
        }
    }
}

/// `elsewhere` has the name and place of further tools.
pub fn distinct_names(tools: &mut [Tool], elsewhere: &[(String, String)]) {
    let own = tools.iter().map(|tool| (tool.definition.name.clone(), tool.place(tool.definition.name_span)));
    let all: Vec<(String, String)> = own.chain(elsewhere.iter().cloned()).collect();
    for (index, tool) in tools.iter_mut().enumerate().filter(|(_, tool)| !tool.definition.name.is_empty()) {
        let name = &tool.definition.name;
        let rivals = all.iter().enumerate().filter(|(other, (other_name, _))| *other != index && other_name == name);
        let places = quoted_list(rivals.map(|(_, (_, place))| place));
        if !places.is_empty() {
            let message = format!("the name `{name}` is also used in {places}");
            tool.problems.retain(|problem| problem.code != Code::DuplicateName);
            let problem = Problem::error(Code::DuplicateName, tool.definition.name_span, message);
            tool.problems.push(problem.with_help("rename one; until then none of them is served"));
        }
    }
}

/// What stops the request whatever its arguments. In the tool's own file it stays where it is.
fn unsendable(tool: &Tool, target: &Target, plan: &Plan) -> Vec<Problem> {
    let (section, sources) = (target.section(), &target.view.sources);
    let errors =
        target.view.environment().errors.iter().map(|it| Problem::error(Code::InvalidEnvironment, section.head, it));
    let errors = section.problems.iter().chain(&plan.problems).filter(|it| it.is_error()).cloned().chain(errors);
    let placed = |problem: Problem| match sources.path() == tool.home.view.path() {
        true => sources.bring_home(problem, section.head),
        false => Problem {
            message: format!("{} (in `{}`)", problem.message, sources.describe(problem.span)),
            span: tool.head,
            fix: None,
            ..problem
        },
    };
    errors.map(placed).collect()
}

fn parameter(
    it: &Parameter,
    uses: &[Use<'_>],
    plan: &Plan,
    target: &Target,
    scope: &Interpolator<'_>,
) -> Option<Problem> {
    let Parameter { name, binds, span, .. } = it;
    let mut own = uses.iter().filter(|it| it.reference.name == binds);
    let place = |it: &Use<'_>| target.view.sources.describe(target.view.sources.reference_span(it.text, binds));
    if own.clone().next().is_none() {
        let is_scripted = plan.pre_script.iter().chain(&plan.post_script).any(|script| script.source().contains(binds));
        let problem = Problem::error(Code::UnboundParam, *span, format!("the request does not use `{{{{{binds}}}}}`"));
        return (!is_scripted).then(|| problem.with_help("write it where the value belongs, or remove this row"));
    }
    if it.is_hidden() {
        return None;
    }
    if let Some((used, danger)) = own.clone().find_map(|it| Some((it, it.danger?))) {
        let message = format!("the caller's `{name}` {danger} (in `{}`)", place(used));
        let help = "use it as a value in the path, a row or the body; if it is the server's, set `source: environment`";
        return Some(Problem::error(Code::UnsafeParam, *span, message).with_help(help));
    }
    let needed = own.find(|used| !used.can_drop_out).filter(|_| !it.required && !scope.defines(binds))?;
    let message = format!("`{name}` is optional, but a call without it fails (in `{}`)", place(needed));
    Some(invalid(*span, message).with_severity(Severity::Warning).with_help("set `required: true`"))
}

fn unresolved(tool: &Tool, target: &Target, uses: &[Use<'_>], scope: &mut Interpolator<'_>) -> Vec<Problem> {
    let mut settled: HashSet<&str> = tool.definition.arguments().map(|it| it.binds.as_str()).collect();
    let mut problems = Vec::new();
    for Use { text, reference, .. } in uses.iter().filter(|it| it.needs_value) {
        let Source::Environment(name) = reference.source() else { continue };
        let Some(missing) = settled.insert(name).then(|| scope.missing_variable(name)).flatten() else { continue };
        let sources = &target.view.sources;
        let problem = target.view.environment().explain_missing(&missing, tool.definition.name_span);
        let message = format!("{} (in `{}`)", problem.message, sources.describe(sources.reference_span(text, name)));
        let help = format!("bind it in a `toolparams` row, or else {}", problem.help.as_deref().unwrap_or_default());
        problems.push(Problem { code: Code::UnresolvedPlaceholder, message, ..problem }.with_help(help));
    }
    problems
}

/// Verification would pass, and then every call fail.
fn captured_only_to_verify(tool: &Tool, uses: &[Use<'_>]) -> Option<Problem> {
    let unpublished = tool.proofs.iter().map(Target::section).filter(|it| it.blocks_of(Kind::Tool).next().is_none());
    let is_needed = |name: &str| {
        uses.iter().any(|it| {
            it.needs_value && matches!(it.reference.source(), Source::Captured(path) if captured_name(path) == name)
        })
    };
    let name = unpublished
        .flat_map(|section| Plan::read(section).captures)
        .map(|row| row.key.value)
        .find(|it| is_needed(it))?;
    let problem = invalid(
        tool.definition.name_span,
        format!("only a verification row captures `{name}`, and a call does not see that"),
    );
    Some(
        problem
            .with_severity(Severity::Warning)
            .with_help("publish that section too, or take the value from the environment"),
    )
}

fn read_only(tool: &Tool, plan: &Plan) -> Option<Problem> {
    let method = plan.method.value.as_str();
    let is_read_only = tool.definition.annotations.get("readOnlyHint").is_some_and(|hint| *hint == true);
    (is_read_only && MUTATING_METHODS.contains(&method)).then(|| {
        let message = format!("this tool has `readOnlyHint`, but its request is a {method}");
        Problem::error(Code::ReadonlyMutating, tool.definition.name_span, message).with_help("remove the hint")
    })
}

/// The requests that it runs are chosen only then, so they cannot be checked here.
fn stitch(tool: &Tool, target: &Target) -> Option<Problem> {
    let problem = invalid(tool.head, "a `stitch` cannot be published").with_help("give each of its requests a tool");
    target.section().request().is_some_and(|request| request.is(Kind::Stitch)).then_some(problem)
}
