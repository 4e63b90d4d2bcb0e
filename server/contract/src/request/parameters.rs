//! The rows and the query of a request, against the operation's parameters.

use super::{Findings, Request, deprecated};
use crate::schema::Remedy;
use crate::{Location, Member, Operation, Parameter};
use percent_encoding::percent_decode_str;
use voiden_ls_format::{Code, Problem, Span, Text, closest, compose};
use voiden_ls_model::plan::{Body, Pair};
use voiden_ls_model::request::address::placeholders;
use voiden_ls_project::has_secret_name;

/// `path_values` has the segment of the URL for each path parameter.
pub(super) fn check(
    request: Request<'_>,
    operation: Operation<'_>,
    path_values: &[(&str, String)],
    findings: &mut Findings,
) {
    let (plan, parameters) = (request.plan, operation.parameters());
    let mut query = request.query_in_url();
    query.extend(plan.query.iter().cloned());
    let path: Vec<Pair> = path_values.iter().filter_map(|(name, segment)| path_row(request, name, segment)).collect();
    let mut tables = vec![
        (Location::Path, &path[..]),
        (Location::Query, &query[..]),
        (Location::Header, &plan.headers[..]),
        (Location::Cookie, &plan.cookies[..]),
    ];
    match &plan.body {
        Body::Form(rows) | Body::Multipart(rows) if operation.takes_form() => tables.push((Location::Form, rows)),
        Body::None if operation.bodies().is_empty() => tables.push((Location::Form, &[])),
        _ => {}
    }
    for (location, rows) in tables {
        let declared: Vec<Parameter<'_>> = parameters.iter().copied().filter(|it| it.location == location).collect();
        let mut respelt = Vec::new();
        for row in rows.iter().filter(|row| !row.key.value.contains("{{")) {
            match declared
                .iter()
                .find(|it| it.name == row.key.value)
                .or(declared.iter().find(|it| it.is_named(&row.key.value)))
            {
                Some(parameter) => findings.problems.extend(value_problems(request, parameter, row)),
                None if is_surplus(request, operation, location, &declared, row) => {
                    let meant = closest(&row.key.value, declared.iter().map(|it| it.name));
                    respelt.extend(meant);
                    findings.problems.push(surplus(operation, location, row, meant));
                }
                None => {}
            }
        }
        for parameter in declared.iter().filter(|it| is_missing(request, it, rows) && !respelt.contains(&it.name)) {
            let message = format!("`{}` needs the {} `{}`", operation.name(), location.noun(), parameter.name);
            let problem = Problem::warning(code_for(location), plan.url.span, message);
            findings.missing_rows.push((problem, location, Pair::new(parameter.name, parameter.sample())));
        }
    }
}

impl Request<'_> {
    /// The pairs behind the `?` of the URL.
    pub fn query_in_url(self) -> Vec<Pair> {
        let url = &self.plan.url;
        let query = url.value.split('#').next().unwrap_or_default().split_once('?').map_or("", |it| it.1);
        let decoded = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let (mut rows, mut next) = (Vec::new(), self.span_in(url, query).map(|span| span.start));
        for pair in query.split('&') {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let span = |start, end| next.map_or(url.span, |at| Span::new(start, end).after(at));
            let value = Text::new(decoded(value), span(pair.len() - value.len(), pair.len()));
            rows.extend((!key.is_empty()).then(|| Pair {
                key: Text::new(decoded(key), span(0, key.len())),
                value,
                ..Pair::default()
            }));
            next = next.map(|at| at + pair.len() + 1);
        }
        rows
    }
}

/// The value of a path parameter, from the URL itself or from the row that its placeholder names.
fn path_row(request: Request<'_>, name: &str, segment: &str) -> Option<Pair> {
    let value = match placeholders(&format!("/{segment}"))[..] {
        [] => {
            let span = request.span_in(&request.plan.url, segment).unwrap_or(request.plan.url.span);
            Text::new(percent_decode_str(segment).decode_utf8_lossy(), span)
        }
        [(span, own_name)] if span.range().len() == segment.len() => {
            request.plan.path.iter().rfind(|row| row.key.value == own_name)?.value.clone()
        }
        _ => return None,
    };
    Some(Pair { key: Text::new(name, value.span), value, ..Pair::default() })
}

fn code_for(location: Location) -> Code {
    if location == Location::Form { Code::InvalidBody } else { Code::InvalidParameter }
}

fn value_problems(request: Request<'_>, parameter: &Parameter<'_>, row: &Pair) -> Vec<Problem> {
    let what = format!("the {} `{}`", parameter.location.noun(), parameter.name);
    let mut problems = Vec::from_iter(parameter.is_deprecated().then(|| deprecated(row.key.span, &what)));
    let text = request.known(&row.value.value).filter(|text| !text.is_empty() && row.files.is_empty());
    let Some(violation) = text.as_deref().and_then(|text| parameter.violation(text)) else { return problems };
    let actual = if has_secret_name(parameter.name) { "another value" } else { &violation.actual };
    let message = format!("{what}: expected {}, got {actual}", violation.expected);
    let problem = Problem::warning(code_for(parameter.location), row.value.span, message);
    let is_whole_cell = violation.actual.trim_matches('"') == row.value.value;
    problems.push(match violation.remedy {
        Remedy::Replace(json) if is_whole_cell && row.value.span != request.plan.url.span => {
            match serde_json::from_str::<String>(&json).ok().filter(|meant| is_plain(meant)) {
                Some(meant) => problem.with_respelling(row.value.span, &meant),
                None => problem,
            }
        }
        _ => problem,
    });
    problems
}

/// Whether a name from the description is written as it is, in a cell and in a URL.
fn is_plain(name: &str) -> bool {
    compose::scalar(name) == name && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// Headers and cookies are for proxies too, and an imported row is for many operations.
fn is_surplus(
    request: Request<'_>,
    operation: Operation<'_>,
    location: Location,
    declared: &[Parameter<'_>],
    row: &Pair,
) -> bool {
    let name = row.key.value.as_str();
    let is_in = |shape: Option<crate::Shape<'_>>| shape.is_some_and(|it| !matches!(it.member(name), Member::Absent));
    let may_be_declared = operation.has_unread_parameters()
        || operation.node.description.key_names().any(|key| key == name)
        || declared.iter().any(|it| it.is_spread() && is_in(it.shape()));
    match location {
        _ if may_be_declared || !request.sources.is_own(row.key.span) => false,
        Location::Query => true,
        Location::Form => !is_in(operation.form_shape()),
        Location::Path | Location::Header | Location::Cookie => false,
    }
}

fn surplus(operation: Operation<'_>, location: Location, row: &Pair, meant: Option<&str>) -> Problem {
    let message = format!("`{}` has no {} `{}`", operation.name(), location.noun(), row.key.value);
    let problem = Problem::warning(code_for(location), row.key.span, message);
    match meant {
        Some(meant) if is_plain(meant) => problem.with_respelling(row.key.span, meant),
        Some(meant) => problem.with_help(format!("did you mean `{meant}`?")),
        None => problem,
    }
}

/// A cookie may come from the jar, and a header or a query from auth or a script.
fn is_missing(request: Request<'_>, parameter: &Parameter<'_>, rows: &[Pair]) -> bool {
    let plan = request.plan;
    let may_be_it = |text: &Text| text.value.contains("{{") || parameter.is_named(&text.value);
    let is_key = || parameter.node.description.key_names().any(|key| parameter.is_named(key));
    let is_added_anyway =
        ["user-agent", "host", "content-length", "accept-encoding", "cookie"].iter().any(|it| parameter.is_named(it));
    let comes_otherwise = match parameter.location {
        Location::Path | Location::Cookie => true,
        Location::Header => is_added_anyway,
        // A variable may bring a query along.
        Location::Query => {
            !plan.url.value.contains('?') && request.known(&plan.url.value).is_some_and(|url| url.contains('?'))
        }
        Location::Form => false,
    };
    let may_be_there = comes_otherwise
        || parameter.is_spread()
        || rows.iter().any(|row| may_be_it(&row.key))
        || plan.auth.iter().any(|auth| is_key() || auth.templates().any(|row| parameter.is_named(&row.value.value)))
        || request.script_mentions(&["headers", "query", "body"]);
    parameter.is_required && !may_be_there
}
