//! The paths by which assertions and captures read the response's body.

use super::{Request, deprecated, rewrites_response};
use crate::{Member, Operation, Shape};
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Problem, Span, Text, closest};
use voiden_ls_model::{Field, Plan};

/// One named step of such a path, and what the description has there.
pub struct Read<'a> {
    pub name: String,
    pub span: Span,
    pub holder: Shape<'a>,
    /// Absent if the body cannot have it.
    pub member: Option<Shape<'a>>,
    /// Whether the row passes without it.
    is_optional: bool,
}

pub(super) fn check(request: Request<'_>, operation: Operation<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Read { name, span, holder, member, is_optional } in reads(request, operation) {
        match member {
            _ if is_optional => {}
            Some(member) => problems.extend(member.is_deprecated().then(|| deprecated(span, &format!("`{name}`")))),
            None => {
                let message = format!("the response of `{}` has no `{name}` here", operation.name());
                let problem = Problem::warning(Code::UnknownMember, span, message);
                let is_word = |meant: &&str| meant.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
                problems.push(match closest(&name, holder.member_names()).filter(is_word) {
                    Some(meant) if request.written(span) == name => problem.with_respelling(span, meant),
                    _ if holder.item().is_some() => {
                        problem.with_help("it is a list; name its items first, as in `[0]` or `[*]`")
                    }
                    _ => problem,
                });
            }
        }
    }
    problems
}

/// The steps of the section's own rows, as far as the description can follow them.
pub fn reads<'a>(request: Request<'_>, operation: Operation<'a>) -> Vec<Read<'a>> {
    let (plan, mut found): (&Plan, _) = (request.plan, Vec::new());
    let Some(root) = operation.success_shape().filter(|_| !rewrites_response(plan)) else { return found };
    for assertion in plan.assertions.iter().filter(|it| request.sources.is_own(it.span)) {
        if let Field::Response("body", path) = Field::of(without_steps(&assertion.field.value)) {
            let is_optional = assertion.operator.passes(None, &assertion.expected.value) == Ok(true);
            Walk { request, cell: &assertion.field, is_lenient: false, is_optional }.follow(
                path,
                root.clone(),
                &mut found,
            );
        }
    }
    for cell in plan.captures.iter().map(|row| &row.value).filter(|it| request.sources.is_own(it.span)) {
        for reference in template::references(&cell.value).filter(|it| it.source() == Source::Exchange) {
            let query = without_steps(reference.name);
            if let Some(path) =
                query.strip_prefix("$res.body").or(query.strip_prefix('$')).filter(|it| it.starts_with(['.', '[']))
            {
                Walk { request, cell, is_lenient: true, is_optional: false }.follow(path, root.clone(), &mut found);
            }
        }
    }
    found
}

fn without_steps(query: &str) -> &str {
    query.split('|').next().unwrap_or(query).trim_end()
}

struct Walk<'a> {
    request: Request<'a>,
    cell: &'a Text,
    /// A capture takes other letter case, and looks into lists and texts for a name.
    is_lenient: bool,
    is_optional: bool,
}

impl Walk<'_> {
    fn follow<'a>(&self, path: &str, root: Shape<'a>, found: &mut Vec<Read<'a>>) {
        self.follow_at(path, self.request.span_in(self.cell, path).map(|span| span.start), root, found);
    }

    /// `start` is where the path is written, if it is written as it is.
    fn follow_at<'a>(&self, path: &str, start: Option<usize>, mut shape: Shape<'a>, found: &mut Vec<Read<'a>>) {
        let mut rest = path;
        while let Some((name, after)) = next_step(rest) {
            let (types, step_start) = (shape.types(), path.len() - rest.len());
            let written = &path[step_start..path.len() - after.len()];
            rest = after;
            let is_index = name.is_none_or(|name| name.parse::<usize>().is_ok());
            if let Some(item) = shape.item().filter(|_| is_index && !types.contains(&"object")) {
                for (at, inner) in paths_in_filter(written) {
                    self.follow_at(inner, start.map(|start| start + step_start + at), item.clone(), found);
                }
                shape = item;
                continue;
            }
            let Some(name) = name.filter(|_| !is_index) else { return };
            let has_length = types.iter().any(|it| ["array", "string"].contains(it));
            if has_length && (name == "length" || self.is_lenient) {
                return;
            }
            let in_any_case =
                shape.member_names().into_iter().find(|it| self.is_lenient && it.eq_ignore_ascii_case(name));
            let member = match (shape.member(name), in_any_case) {
                (Member::Known(member), _) => Some(member).filter(|it| !it.is_write_only()),
                (Member::Absent, None) => None,
                _ => return,
            };
            let offset = start.zip(written.find(name)).map(|(start, within)| start + step_start + within);
            let span = offset.map_or(self.cell.span, |offset| Span::new(0, name.len()).after(offset));
            found.push(Read {
                name: name.to_owned(),
                span,
                holder: shape,
                member: member.clone(),
                is_optional: self.is_optional,
            });
            let Some(member) = member else { return };
            shape = member;
        }
    }
}

/// Each plain path behind an `@` of a filter, with its offset.
fn paths_in_filter(step: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_outside_quotes =
        |at: &usize| ['"', '\''].iter().all(|quote| step[..*at].matches(*quote).count().is_multiple_of(2));
    let starts = step.match_indices("@.").map(|(at, _)| at + "@".len()).filter(is_outside_quotes);
    starts.map(|at| {
        (at, step[at..].split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).next().unwrap_or_default())
    })
}

/// The first step, and the rest. A step without a name selects items. Nothing comes for one that cannot be followed.
fn next_step(path: &str) -> Option<(Option<&str>, &str)> {
    let rest = path.strip_prefix('.').unwrap_or(path);
    let Some(inside) = rest.strip_prefix('[') else {
        let (name, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        return (!name.is_empty() && !name.contains(['{', ' '])).then_some((Some(name).filter(|it| *it != "*"), rest));
    };
    let (selector, rest) = inside.split_once(']').filter(|(selector, _)| !selector.contains(['[', '{', '\\']))?;
    match ['"', '\''].into_iter().find_map(|quote| selector.strip_prefix(quote)?.strip_suffix(quote)) {
        Some(name) => (!name.contains(['"', '\''])).then_some((Some(name), rest)),
        None if selector.starts_with(char::is_alphabetic) => Some((Some(selector), rest)),
        None => Some((None, rest)),
    }
}
