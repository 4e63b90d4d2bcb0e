//! What a response holds, each thing by the paths that assertions and captures name it with.

use crate::summary;
use serde_json::Value;
use std::collections::VecDeque;
use voiden_ls_contract::{Shape, outline};
use voiden_ls_model::value_path::Matching;
use voiden_ls_model::{Found, Outcome};
use voiden_ls_project::has_secret_name;

const MAX_BODY_FACTS: usize = 200;
const MAX_LITERAL_BYTES: usize = 200;

pub(crate) struct Fact {
    /// As an assertion names it: `body.id`.
    pub(crate) field: String,
    /// As a capture names it: `$res.body.id`.
    pub(crate) reference: String,
    /// Absent if it is secret, or not known. Lists and objects are left empty.
    value: Option<Value>,
    /// Its type, where a description tells of it and no response has.
    described_as: String,
}

impl Fact {
    fn new(field: &str, path: &str, value: Option<Value>) -> Self {
        Self { field: field.to_owned(), reference: format!("$res.{path}"), value, described_as: String::new() }
    }

    pub(crate) fn expression(&self) -> String {
        format!("{{{{{}}}}}", self.reference)
    }

    /// A name to capture it under.
    pub(crate) fn name(&self) -> String {
        let last = self.field.rsplit(['.', '[']).find(|step| step.contains(char::is_alphabetic)).unwrap_or("value");
        last.replace(|c: char| !c.is_alphanumeric(), "_").trim_matches('_').to_owned()
    }

    pub(crate) fn glimpse(&self) -> String {
        match &self.value {
            Some(Value::Object(_)) => "object".to_owned(),
            Some(Value::Array(_)) => "array".to_owned(),
            Some(other) => summary::glimpse(&other.to_string()),
            None => self.described_as.clone(),
        }
    }

    /// The value as an expected cell, if one can hold it. Braces from a server must not become a variable.
    pub(crate) fn literal(&self) -> Option<String> {
        let text = match self.value.as_ref()? {
            Value::String(text) => text.clone(),
            other @ (Value::Number(_) | Value::Bool(_)) => other.to_string(),
            _ => return None,
        };
        (text.len() <= MAX_LITERAL_BYTES && text.trim() == text && !text.contains("{{")).then_some(text)
    }

    /// The field, operator and expected value of a check that the response passes.
    pub(crate) fn assertion(&self) -> [String; 3] {
        let (operator, expected) = match (self.literal(), &self.value) {
            _ if self.field == "responseTime" => ("less-than", "5000".to_owned()),
            (Some(literal), _) => ("equals", literal),
            (None, Some(Value::Array(_))) => ("type-is", "array".to_owned()),
            (None, Some(Value::Null)) => ("not-exists", String::new()),
            (None, _) => ("exists", String::new()),
        };
        [self.field.clone(), operator.to_owned(), expected]
    }

    pub(crate) fn is_collection(&self) -> bool {
        self.value.as_ref().is_some_and(|value| value.is_array() || value.is_object())
    }
}

pub(crate) fn of_any_response() -> Vec<Fact> {
    vec![
        Fact::new("status", "status", Some(200.into())),
        Fact::new("body", "body", None),
        Fact::new("header.content-type", "headers.content-type", None),
        Fact::new("responseTime", "time", None),
    ]
}

/// The status, then the body from the outside in, with only the first item of each list, then the headers.
pub(crate) fn of(outcome: &Outcome) -> Option<Vec<Fact>> {
    let response = outcome.response.as_ref()?;
    let mask = outcome.mask(false);
    let mut facts = vec![Fact::new("status", "status", Some(response.status.into()))];
    let mut pending = VecDeque::from([("body".to_owned(), response.root())]);
    while let Some((path, found)) = pending.pop_front().filter(|_| facts.len() <= MAX_BODY_FACTS) {
        if found.is_object() {
            for (key, member) in found.first_members(MAX_BODY_FACTS) {
                if let Some(step) = step(&key).filter(|_| mask.text(&key) == key) {
                    pending.push_back((path.clone() + &step, member));
                }
            }
            facts.push(Fact::new(&path, &path, Some(Value::Object(Default::default()))));
        } else if found.is_list() {
            pending.extend(found.clone().find("[0]", Matching::Exact).map(|first| (format!("{path}[0]"), first)));
            facts.push(Fact::new(&path, &path, Some(Value::Array(Vec::new()))));
            let (path, length) = (format!("{path}.length"), found.find("length", Matching::Exact));
            facts.push(Fact::new(&path, &path, length.map(|length| length.tree().into_owned())));
        } else {
            facts.push(of_value(&path, &found, outcome));
        }
    }
    let names: std::collections::BTreeSet<&String> = response.headers.iter().map(|(name, _)| name).collect();
    facts.extend(names.into_iter().map(|name| {
        let value = response.header(name).filter(|value| mask.header(name, value) == *value);
        Fact::new(&format!("header.{name}"), &format!("headers.{name}"), value.map(Into::into))
    }));
    facts.push(Fact::new("responseTime", "time", None));
    Some(facts)
}

/// What a description says the body holds, from the outside in.
pub(crate) fn of_shape(root: Shape<'_>) -> Vec<Fact> {
    let (mut facts, mut pending) = (Vec::new(), VecDeque::from([("body".to_owned(), root)]));
    while let Some((path, shape)) = pending.pop_front().filter(|_| facts.len() < MAX_BODY_FACTS) {
        if facts.len() + pending.len() < MAX_BODY_FACTS {
            pending.extend(shape.item().map(|item| (format!("{path}[0]"), item)));
            let members = shape.members().into_iter().filter(|(_, member)| !member.is_write_only());
            pending.extend(members.filter_map(|(name, member)| Some((path.clone() + &step(name)?, member))));
        }
        facts.push(Fact { described_as: outline(&shape, 0), ..Fact::new(&path, &path, None) });
    }
    facts
}

/// The value at a plain path that starts with `body`.
pub(crate) fn at(outcome: &Outcome, path: &str) -> Option<Fact> {
    // The keys are the server's text, and must not become variables.
    let steps = path.strip_prefix("body").filter(|steps| !steps.contains(['{', '}', '\n']))?;
    let found =
        outcome.response.as_ref()?.find(steps, Matching::Exact).filter(|_| outcome.mask(false).text(path) == path)?;
    Some(of_value(path, &found, outcome))
}

fn of_value(path: &str, found: &Found<'_>, outcome: &Outcome) -> Fact {
    let value = found.outline();
    let shown = Some(outcome.mask(false).value(&value)).filter(|masked| *masked == *value && !has_secret_name(path));
    Fact::new(path, path, shown)
}

/// Absent for a key that no path can spell.
fn step(key: &str) -> Option<String> {
    let is_plain = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-@$".contains(c));
    (!key.contains(['"', '{', '}', '\n'])).then(|| if is_plain { format!(".{key}") } else { format!("[\"{key}\"]") })
}
