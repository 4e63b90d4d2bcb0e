//! The warnings of a section against its description, and the faults of the description itself.

use super::Described;
use std::collections::HashSet;
use voiden_ls_analysis::View;
use voiden_ls_analysis::contract::{Link, SchemaSource, is_checked, known_value, not_fetched};
use voiden_ls_contract::request::{Request, expects_refusal, json_problems, written};
use voiden_ls_contract::{Description, Location};
use voiden_ls_format::compose::NewRow;
use voiden_ls_format::{Code, Kind, Problem, Shift, Subject};
use voiden_ls_model::{Field, Plan};
use voiden_ls_project::{Environment, INHERITED_FILE, Section};

const MAX_FAULTS: usize = 20;

/// `environment` has the first row of the section's data.
pub(crate) fn problems(view: &View, section: &Section, plan: &Plan, environment: &Environment) -> Vec<Problem> {
    if let Some(source) = SchemaSource::of(view, section, plan) {
        return graphql_problems(view, section, plan, &source);
    }
    let hands_down = view.path().ends_with(INHERITED_FILE);
    let link = match Link::of(view, section) {
        Some(link) if hands_down => link,
        Some(link) if section.request().is_none() && !section.is_runnable() => {
            let problem = Problem::warning(
                Code::IgnoredContent,
                link.written.span,
                "this link holds for its own section, which has no request",
            );
            return vec![problem.with_help(format!("for all requests of a folder, put it into `{INHERITED_FILE}`"))];
        }
        Some(link) if is_checked(plan) => link,
        _ => return Vec::new(),
    };
    let description = match link.description(view, environment) {
        Ok(description) => description,
        Err(unloaded) => return vec![link.problem(&unloaded)],
    };
    let mut problems = faults(view, &link, &description);
    if plan.url.is_empty() {
        return problems;
    }
    // Other rows of data have other values.
    let is_same_for_all = |name: &str| {
        environment.variables.get(name).map(|it| &it.value)
            == view.environment().variables.get(name).map(|it| &it.value)
    };
    let value_of = |name: &str| known_value(view, environment, name).filter(|_| is_same_for_all(name));
    let findings = Request { plan, sources: &view.sources, value_of: &value_of }.check(&description, link.is_inherited);
    problems.extend(findings.problems);
    for (problem, location, row) in findings.missing_rows {
        let kind = match location {
            Location::Query => Kind::Query,
            Location::Header => Kind::Headers,
            _ if section.blocks_of(Kind::Multipart).next().is_some() => Kind::Multipart,
            _ => Kind::Form,
        };
        let (title, inherited) =
            (format!("Add `{}`", row.key.value), section.tables_to_keep(&view.sources, view.files()));
        let row = NewRow::of([row.key.value, row.value.value]);
        problems.push(match view.document().row_addition(view.own_blocks(section), kind, &[row], &inherited) {
            Some(edits) => problem.with_fix(title, edits),
            None => problem,
        });
    }
    problems
}

fn faults(view: &View, link: &Link, description: &Description) -> Vec<Problem> {
    let (faults, mut problems) = (description.faults(), Vec::new());
    let warning = |message| {
        Problem::warning(Code::InvalidDescription, link.written.span, message).with_subject(Subject::Description)
    };
    for fault in faults.iter().take(MAX_FAULTS) {
        let (file, line) =
            (view.project().name_of(&fault.file.path), fault.file.document.line_number(fault.span.start));
        problems.push(
            warning(format!("`{file}:{line}`: {}", fault.message)).with_help("what depends on it is not checked"),
        );
    }
    if faults.len() > MAX_FAULTS {
        problems.push(warning(format!("`{}` has {} more faults", link.written.value, faults.len() - MAX_FAULTS)));
    }
    if description.lacks_copies() {
        problems.push(not_fetched(link.written.span, &format!("a part of `{}`", link.written.value)));
    }
    problems
}

/// Keeps the first of the problems that many sections have with one description.
pub(crate) fn report_once(problems: &mut Vec<Problem>) {
    let mut seen = HashSet::new();
    problems.retain(|problem| problem.subject() != Some(&Subject::Description) || seen.insert(problem.message.clone()));
}

fn graphql_problems(view: &View, section: &Section, plan: &Plan, source: &SchemaSource) -> Vec<Problem> {
    let file = source.file(view);
    if let SchemaSource::Named(name) = source
        && let Some(reason) =
            file.as_ref().map_or_else(|error| Some(error.to_string()), |it| it.graphql().err().map(str::to_owned))
    {
        let message = format!("the schema `{}` {reason}, so nothing is checked against it", name.value);
        return vec![Problem::warning(Code::InvalidDescription, name.span, message).with_subject(Subject::Description)];
    }
    let reads_errors = plan.assertions.iter().any(|it| {
        matches!(Field::of(&it.field.value), Field::Response("body", path) if path.trim_start_matches('.').starts_with("errors"))
            && it.operator.passes(None, &it.expected.value) != Ok(true)
    });
    let described = Described { view, plan: plan.clone(), description: None, schema: file.ok() };
    let Some((graphql, schema)) = described.graphql().filter(|_| !reads_errors && !expects_refusal(plan)) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    match written(graphql.query.span, &view.sources) {
        Some((start, text)) => {
            problems = schema.check(text);
            problems.shift(start.cast_signed());
        }
        None => problems.extend(schema.check(&graphql.query.value).into_iter().map(|it| Problem {
            span: graphql.query.span,
            fix: None,
            ..it
        })),
    }
    if let Some(variables) = described.variables().filter(|_| section.blocks_of(Kind::PreScript).next().is_none()) {
        let none = voiden_ls_format::Text::new("{}", plan.url.span);
        let text = plan.body.text().filter(|it| !it.value.trim().is_empty()).unwrap_or(&none);
        problems.extend(json_problems(text, &view.sources, variables.root(), "variables", Code::InvalidBody));
    }
    problems
}
