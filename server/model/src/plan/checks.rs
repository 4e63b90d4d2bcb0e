//! What is wrong with the method, the URL and the rows, whatever the variables hold.

use super::{Body, Plan};
use crate::options::{PART_FILENAME, part_option};
use crate::request::address::{empty_parameter, placeholders};
use crate::request::{check_header, parse_method};
use crate::rows::{Pair, has_references};
use voiden_ls_format::{Code, Problem, Span, Text};

/// What can be said against a request before its variables are known.
pub(super) fn check(plan: &Plan) -> Vec<Problem> {
    let fixed_headers = plan.headers.iter().filter(|row| !has_references(&row.key) && !has_references(&row.value));
    let headers = fixed_headers.filter_map(|row| check_header(&row.key, &row.value).err());
    let mut problems: Vec<Problem> = headers.chain(parse_method(&plan.method).err()).collect();
    problems.extend(unfilled_parameters(plan));
    problems.extend(plan.options.iter().filter_map(|row| idle_part_option(&row.key, &plan.body)));
    problems
}

fn idle_part_option(option: &Text, body: &Body) -> Option<Problem> {
    let ((kind, part), Body::Multipart(rows)) = (part_option(&option.value)?, body) else { return None };
    let is_named = |row: &&Pair| row.key.value == part || has_references(&row.key);
    if rows.iter().filter(is_named).any(|row| kind != PART_FILENAME || !row.files.is_empty()) {
        return None;
    }
    let message = format!("this request sends no {} `{part}`", if kind == PART_FILENAME { "upload" } else { "part" });
    let problem = Problem::warning(Code::InvalidOption, option.span, message);
    Some(problem.with_help("end the option's name with that of a row of the `multipart-table`"))
}

fn unfilled_parameters(plan: &Plan) -> Vec<Problem> {
    let url = &plan.url.value;
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let has_row = |name: &str| plan.path.iter().any(|row| row.key.value == name);
    let unfilled = placeholders(url).into_iter().filter(|(_, name)| is_name(name) && !has_row(name));
    let problem = |(span, name): (Span, &str)| {
        let message = format!("`{}` has no value, so it is sent as it is", &url[span.range()]);
        Problem::warning(Code::UnfilledPathParameter, plan.url.span, message)
            .with_help(format!("add a `path-table` row named `{name}`"))
    };
    let mut problems: Vec<Problem> = unfilled.map(problem).collect();
    for (_, name) in placeholders(url) {
        let row = plan.path.iter().rfind(|row| row.key.value == name);
        // A pre script may still give it one.
        if let Some(row) = row.filter(|row| row.value.is_empty() && plan.pre_script.is_none()) {
            problems.push(empty_parameter(name, row.key.span));
        }
    }
    problems
}
