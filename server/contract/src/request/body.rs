//! The body of a request, against the operation's schema.

use super::{Request, deprecated, written};
use crate::json::{is_unknown, parse_template};
use crate::operation::is_json;
use crate::schema::Remedy;
use crate::{Direction, Media, Member, Node, Operation, Shape, Step, path_text, sample_value, violations};
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Code, Problem, Span, Text, TextEdit, closest, quoted_list, template};
use voiden_ls_model::plan::Body;
use voiden_ls_project::Sources;

const MAX_UNKNOWN_MEMBERS: usize = 50;

pub(super) fn check(request: Request<'_>, operation: Operation<'_>) -> Vec<Problem> {
    let (plan, bodies) = (request.plan, operation.bodies());
    let invalid = |span, message| vec![Problem::warning(Code::InvalidBody, span, message)];
    let own_type = match &plan.body {
        _ if request.script_mentions(&["body"]) => return Vec::new(),
        Body::None if operation.needs_body() => {
            return invalid(plan.url.span, format!("`{}` needs a body", operation.name()));
        }
        Body::None | Body::File(_) => return Vec::new(),
        Body::Text { content_type, .. } => content_type,
        Body::Form(_) => "application/x-www-form-urlencoded",
        Body::Multipart(_) => "multipart/form-data",
    };
    let header = plan.header("content-type");
    let Some(media_type) = header.map_or(Some(own_type.to_owned()), |row| request.known(&row.value.value)) else {
        return Vec::new();
    };
    match (Media::choose(&bodies, &media_type), plan.body.text()) {
        (None, _) if !bodies.is_empty() => {
            let taken = quoted_list(bodies.iter().map(|it| it.media_type));
            invalid(
                header.map_or(plan.url.span, |row| row.value.span),
                format!("`{}` takes {taken}, and not `{media_type}`", operation.name()),
            )
        }
        (Some(Media { schema: Some(schema), .. }), Some(text)) if is_json(&media_type) => {
            json_problems(text, request.sources, schema, "body", Code::InvalidBody)
        }
        _ => Vec::new(),
    }
}

/// JSON as it stands in a file. What is sent has lost its comments and its margin, and may be merged from two blocks.
pub struct WrittenJson<'a> {
    text: &'a str,
    start: usize,
    pub root: Yaml,
}

impl<'a> WrittenJson<'a> {
    /// `scalar` is the YAML that holds it.
    pub fn read(scalar: Span, sources: &'a Sources) -> Option<Self> {
        let (start, text) = written(scalar, sources)?;
        Some(Self { text, start, root: parse_template(text).ok()? })
    }

    /// The key and the value at the end of a path.
    fn find(&self, path: &[Step]) -> Option<(Option<Span>, &Yaml)> {
        path.iter().try_fold((None, &self.root), |(_, value), step| match step {
            Step::Index(index) => Some((None, value.as_list()?.get(*index)?)),
            Step::Key(name) => {
                let (key, member) = value.entries().iter().find(|(key, _)| key.value == *name)?;
                Some((Some(key.span.after(self.start)), member))
            }
        })
    }

    /// The path to the innermost key or value at `offset`, and its span.
    pub fn path_at(&self, offset: usize) -> Option<(Vec<Step>, Span)> {
        let (at, mut value, mut path) = (offset.checked_sub(self.start)?, &self.root, Vec::new());
        loop {
            if let Some((key, member)) =
                value.entries().iter().find(|(key, it)| Span::new(key.span.start, it.span.end).touches(at))
            {
                path.push(Step::Key(key.value.clone()));
                if key.span.touches(at) {
                    return Some((path, key.span.after(self.start)));
                }
                value = member;
            } else if let Some((index, item)) =
                value.as_list().unwrap_or_default().iter().enumerate().find(|(_, it)| it.span.touches(at))
            {
                path.push(Step::Index(index));
                value = item;
            } else {
                return value.as_str().filter(|_| !is_unknown(value)).map(|_| (path, value.span.after(self.start)));
            }
        }
    }

    /// Puts a member first in an object, laid out as the one that was first.
    fn addition(&self, object: &Yaml, member: &str) -> TextEdit {
        let inside = object.span.start + 1;
        let Some((key, _)) = object.entries().first() else { return TextEdit::insert(self.start + inside, member) };
        let gap = &self.text[inside..key.span.start];
        let gap = gap.rfind('\n').map_or(" ", |end| &gap[gap[..end].trim_end_matches('\r').len()..]);
        TextEdit::insert(
            self.start + key.span.start,
            format!("{member},{}", if gap.trim().is_empty() { gap } else { " " }),
        )
    }
}

/// What is wrong with a JSON template, each at its member. Paths start with `root`.
pub fn json_problems(text: &Text, sources: &Sources, schema: Node<'_>, root: &str, code: Code) -> Vec<Problem> {
    let Ok(value) = parse_template(&text.value) else { return Vec::new() };
    let written = WrittenJson::read(text.span, sources);
    let find = |path: &[Step]| written.as_ref().and_then(|it| Some((it, it.find(path)?)));
    let location = sources.locate(text.span);
    let first_line = location.document.slice(location.span).lines().next().unwrap_or_default();
    let whole = Span::new(0, first_line.len()).after(text.span.start);

    let mut walk = Walk::default();
    walk.members(&value, &Shape::of(schema));
    let mut problems = Vec::new();
    for path in &walk.deprecated {
        let span = find(path).and_then(|(_, (key, _))| key).unwrap_or(whole);
        problems.push(deprecated(span, &format!("`{}`", path_text(root, path))));
    }
    for (path, meant) in &walk.unknown {
        let key = find(path).and_then(|(_, (key, _))| key);
        let problem =
            Problem::warning(code, key.unwrap_or(whole), format!("the description has no `{}`", path_text(root, path)));
        problems.push(match key.zip(*meant).filter(|(_, meant)| !meant.contains(['"', '\\', '\'', '{', '\n'])) {
            Some((key, meant)) => problem.with_respelling(Span::new(key.start + 1, key.end - 1), meant),
            None => problem,
        });
    }
    for violation in violations(&value, schema, Direction::Request).unwrap_or_default() {
        if walk.explains(&violation.path, &violation.remedy) {
            continue;
        }
        let message = format!(
            "`{}`: expected {}, got {}",
            path_text(root, &violation.path),
            violation.expected,
            violation.actual
        );
        let Some((json, (key, found))) = find(&violation.path) else {
            problems.push(Problem::warning(code, whole, message));
            continue;
        };
        let is_scalar = !found.is_map() && found.as_list().is_none();
        let own =
            if is_scalar { found.span } else { Span::new(found.span.start, found.span.start + 1) }.after(json.start);
        let problem = Problem::warning(
            code,
            key.filter(|_| !is_scalar || violation.remedy == Remedy::Remove).unwrap_or(own),
            message,
        );
        problems.push(match violation.remedy {
            Remedy::Replace(meant) if !meant.contains(['\'', '{']) => {
                problem.with_fix(format!("Change to `{meant}`"), [TextEdit::replace(own, meant)])
            }
            Remedy::Add(name) if found.is_map() => {
                let shape = Shape::of(schema).at(&[&violation.path[..], &[Step::Key(name.clone())]].concat());
                let sample = shape.map_or(serde_json::Value::Null, |it| sample_value(&it, &name));
                let member = template::escaped(&format!("{}: {sample}", serde_json::Value::from(name.as_str())))
                    .replace('\'', "\\u0027");
                problem.with_fix(format!("Add `{name}`"), [json.addition(found, &member)])
            }
            _ => problem,
        });
    }
    problems
}

/// Finds the members that the description does not list, or has deprecated.
#[derive(Default)]
struct Walk<'a> {
    path: Vec<Step>,
    /// Each with the name that may be meant.
    unknown: Vec<(Vec<Step>, Option<&'a str>)>,
    deprecated: Vec<Vec<Step>>,
}

impl<'a> Walk<'a> {
    fn members(&mut self, value: &Yaml, shape: &Shape<'a>) {
        if let Some((items, item_shape)) = value.as_list().and_then(|items| Some((items, shape.item()?))) {
            for (index, item) in items.iter().enumerate() {
                self.path.push(Step::Index(index));
                self.members(item, &item_shape);
                self.path.pop();
            }
        }
        for (key, member) in value.entries() {
            self.path.push(Step::Key(key.value.clone()));
            match shape.member(&key.value) {
                Member::Known(member_shape) => {
                    self.deprecated.extend(member_shape.is_deprecated().then(|| self.path.clone()));
                    self.members(member, &member_shape);
                }
                // Where no object belongs, the validator says so once.
                Member::Absent if !shape.member_names().is_empty() && self.unknown.len() < MAX_UNKNOWN_MEMBERS => {
                    let is_free = |name: &&str| value.entries().iter().all(|(key, _)| key.value != **name);
                    let free: Vec<&str> = shape.member_names().into_iter().filter(is_free).collect();
                    let required: Vec<&str> = free.iter().copied().filter(|name| shape.requires(name)).collect();
                    let renamed =
                        required.first().copied().filter(|name| required.len() == 1 && is_alike(name, &key.value));
                    self.unknown.push((self.path.clone(), closest(&key.value, free).or(renamed)));
                }
                Member::Absent | Member::Open => {}
            }
            self.path.pop();
        }
    }

    /// Whether a violation only repeats that a member is unknown or misspelt.
    fn explains(&self, path: &[Step], remedy: &Remedy) -> bool {
        self.unknown.iter().any(|(unknown, meant)| match remedy {
            Remedy::Remove => unknown == path,
            Remedy::Add(name) => unknown[..unknown.len() - 1] == *path && *meant == Some(name),
            Remedy::None | Remedy::Replace(_) => false,
        })
    }
}

/// As `pet_name` and `name`.
fn is_alike(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    one.contains(&other) || other.contains(&one)
}
