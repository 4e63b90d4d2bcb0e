//! How a response differs from the recorded one, in its status and in the shape of its JSON. Values do not count.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use voiden_ls_engine::{Outcome, Presentation};
use voiden_ls_format::{Code, Node, Problem};

const MAX_LISTED: usize = 20;

/// Fails the outcome if it has drifted from the `response` block.
pub(crate) fn check(recorded: &Node, outcome: &mut Outcome) {
    // Masked as a record is, so that masking shows as no difference.
    let latest = outcome.report(Presentation::default());
    let Some(status) = latest.status else { return };
    let mut differences = Vec::new();
    let recorded_status = recorded.attr("status").map_or_else(|| "none".to_owned(), |text| text.value);
    if recorded_status != status.to_string() {
        differences.push(format!("~ status: {recorded_status} -> {status}"));
    }
    if recorded.attrs.get("truncated").and_then(|it| it.as_bool()) == Some(true) {
        let message = "the recorded body was cut short, so only the status is compared";
        outcome.add_problem(Problem::warning(Code::ResponseDrifted, recorded.kind.span, message));
    } else {
        let parse = |text: &str| serde_json::from_str::<Value>(text).ok();
        let before = recorded.attrs.get("body").and_then(|body| body.as_str().map_or(Some(body.to_json()), parse));
        Shape::of(before.as_ref()).compare(
            &Shape::of(latest.body.as_deref().and_then(parse).as_ref()),
            "body",
            &mut differences,
        );
    }
    if differences.is_empty() {
        return;
    }
    if differences.len() > MAX_LISTED {
        let unlisted = differences.split_off(MAX_LISTED).len();
        differences.push(format!("and {unlisted} more"));
    }
    let message = format!("the response has drifted from its record:\n{}", differences.join("\n"));
    let problem = Problem::error(Code::ResponseDrifted, recorded.kind.span, message);
    outcome.add_problem(problem.with_help("if that is intended, run the section with `--record`"));
}

/// What was seen at one path. The items of a list share a shape, so their number and order do not count.
#[derive(Default)]
struct Shape<'a> {
    types: BTreeSet<&'static str>,
    values: usize,
    objects: usize,
    members: BTreeMap<&'a str, Shape<'a>>,
    items: Option<Box<Shape<'a>>>,
}

impl<'a> Shape<'a> {
    fn of(body: Option<&'a Value>) -> Self {
        let mut shape = Self::default();
        match body {
            Some(value) => shape.add(value),
            None => shape.types = ["not JSON"].into(),
        }
        shape
    }

    fn add(&mut self, value: &'a Value) {
        self.values += 1;
        let name = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                items.iter().for_each(|item| self.items.get_or_insert_default().add(item));
                "array"
            }
            Value::Object(members) => {
                self.objects += 1;
                members.iter().for_each(|(key, member)| self.members.entry(key).or_default().add(member));
                "object"
            }
        };
        self.types.insert(name);
    }

    fn name(&self) -> String {
        Vec::from_iter(self.types.iter().copied()).join(" or ")
    }

    fn compare(&self, latest: &Self, path: &str, differences: &mut Vec<String>) {
        if !latest.types.is_subset(&self.types) {
            differences.push(format!("~ {path}: {} -> {}", self.name(), latest.name()));
        }
        // An empty list says nothing about its items.
        if let Some((before, now)) = self.items.as_ref().zip(latest.items.as_ref()) {
            before.compare(now, &format!("{path}[]"), differences);
        }
        if self.objects == 0 || latest.objects == 0 {
            return;
        }
        for (key, before) in &self.members {
            let now = latest.members.get(key);
            // A member that only some of the recorded items had is optional.
            if before.values == self.objects && now.is_none_or(|now| now.values < latest.objects) {
                differences.push(format!("- {path}.{key}: {}", before.name()));
            }
            now.into_iter().for_each(|now| before.compare(now, &format!("{path}.{key}"), differences));
        }
        let added = latest.members.iter().filter(|(key, _)| !self.members.contains_key(*key));
        differences.extend(added.map(|(key, now)| format!("+ {path}.{key}: {}", now.name())));
    }
}
