//! Walks a value and its schema together.

use super::keywords::{self, holds_unknown};
use super::shape::{alternatives, mapped};
use super::{Member, Remedy, Shape, Step, Violation};
use crate::Node;
use crate::description::{MAX_CHAIN, Version};
use crate::json::is_unknown;
use std::collections::HashMap;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_project::has_secret_name;

const MAX_KNOWN: usize = 10_000;
const MAX_VIOLATIONS: usize = 50;
/// How deep the walk may call itself, for a thread's stack is small.
const MAX_DEPTH: usize = 200;
/// How many schemas may be tried, besides some for each byte of the value. Alternatives in alternatives multiply.
const BASE_STEPS: usize = 100_000;
const STEPS_PER_BYTE: usize = 20;

/// Which way a value goes. A `readOnly` member is required only in responses, and a `writeOnly` one only in requests.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Request,
    Response,
}

/// The first ways in which `value` breaks `schema`. Nothing comes if that cannot be judged within the limits.
pub fn violations(value: &Yaml, schema: Node<'_>, direction: Direction) -> Option<Vec<Violation>> {
    let steps_left = BASE_STEPS + STEPS_PER_BYTE * value.span.range().len();
    let mut validator = Validator {
        direction,
        path: Vec::new(),
        found: Vec::new(),
        steps_left,
        depth: 0,
        trials: 0,
        known: HashMap::new(),
    };
    validator.check(value, schema, Visit::of(schema));
    (validator.steps_left > 0).then_some(validator.found)
}

struct Validator {
    direction: Direction,
    path: Vec<Step>,
    found: Vec<Violation>,
    steps_left: usize,
    depth: usize,
    /// How many alternatives are being tried, one inside the other.
    trials: usize,
    /// What each list and object has given with a schema in those, since the next alternative asks the same.
    known: HashMap<(*const Yaml, *const Yaml), Vec<Violation>>,
}

/// What has happened since the walk came to a value.
#[derive(Clone, Copy)]
struct Visit<'a> {
    /// The schema that it came with.
    first: Node<'a>,
    hops: usize,
    /// A parent that a child builds on must not lead back to that child.
    may_discriminate: bool,
}

impl<'a> Visit<'a> {
    fn of(first: Node<'a>) -> Self {
        Self { first, hops: 0, may_discriminate: true }
    }
}

impl Validator {
    fn add(&mut self, value: &Yaml, expected: String, actual: Option<&str>, remedy: Remedy) {
        let is_secret = self.path.iter().any(|step| matches!(step, Step::Key(key) if has_secret_name(key)));
        let actual = actual.map_or_else(|| keywords::shown(value, is_secret), str::to_owned);
        let violation = Violation { path: self.path.clone(), span: value.span, expected, actual, remedy };
        if !self.found.contains(&violation) {
            self.found.push(violation);
        }
    }

    fn check<'a>(&mut self, value: &Yaml, schema: Node<'a>, visit: Visit<'a>) {
        if self.depth == MAX_DEPTH {
            self.steps_left = 0;
        }
        if self.steps_left == 0 || self.found.len() >= MAX_VIOLATIONS || visit.hops > MAX_CHAIN || is_unknown(value) {
            return;
        }
        self.steps_left -= 1;
        self.depth += 1;
        self.apply(value, schema, Visit { hops: visit.hops + 1, ..visit });
        self.depth -= 1;
    }

    /// What `check` would find, without keeping it.
    fn tried<'a>(&mut self, value: &Yaml, schema: Node<'a>, visit: Visit<'a>) -> Vec<Violation> {
        let earlier = std::mem::take(&mut self.found);
        self.trials += 1;
        self.check(value, schema, visit);
        self.trials -= 1;
        if self.trials == 0 && self.known.len() > MAX_KNOWN {
            self.known.clear();
        }
        std::mem::replace(&mut self.found, earlier)
    }

    fn check_part(&mut self, step: Step, value: &Yaml, schema: Node<'_>) {
        self.path.push(step);
        let key = (std::ptr::from_ref(value), std::ptr::from_ref(schema.value));
        if self.trials == 0 || value.as_str().is_some() {
            self.check(value, schema, Visit::of(schema));
        } else if let Some(known) = self.known.get(&key) {
            self.found.extend_from_slice(known);
        } else {
            let found = self.tried(value, schema, Visit::of(schema));
            self.found.extend_from_slice(&found);
            self.known.insert(key, found);
        }
        self.path.pop();
    }

    fn apply<'a>(&mut self, value: &Yaml, schema: Node<'a>, visit: Visit<'a>) {
        let version = schema.description.version;
        // Swagger has no word for null, and servers send it for whatever is not set.
        if value.is_null()
            && (version == Version::Swagger || schema.has_flag("nullable") || schema.has_flag("x-nullable"))
        {
            return;
        }
        if schema.value.as_bool() == Some(false) {
            return self.add(value, "nothing here".to_owned(), None, Remedy::Remove);
        }
        if let Some(reference) = schema.text("$ref") {
            if let Some(target) = schema.follow(reference) {
                self.check(value, target, visit);
            }
            if version != Version::ThreeOne {
                return;
            }
        }
        if let Some((expected, remedy)) =
            keywords::type_complaint(value, schema).or_else(|| keywords::enum_complaint(value, schema))
        {
            return self.add(value, expected, None, remedy);
        }
        let complaint = keywords::bound_complaint(value, schema)
            .or_else(|| keywords::pattern_complaint(value, schema))
            .or_else(|| keywords::repeat_complaint(value, schema))
            .or_else(|| keywords::format_complaint(value, schema).filter(|_| self.direction == Direction::Request));
        if let Some(expected) = complaint {
            self.add(value, expected, None, Remedy::None);
        }
        if let Some(items) = value.as_list() {
            self.check_items(value, items, schema);
        } else if value.is_map() {
            self.check_members(value, schema, visit);
        }
        self.check_combinations(value, schema, visit);
    }

    fn check_items(&mut self, list: &Yaml, items: &[Yaml], schema: Node<'_>) {
        let mut leading = schema.list("prefixItems").chain(schema.list("items"));
        let others = schema.get("items").filter(|it| it.value.as_list().is_none());
        for (index, item) in items.iter().enumerate() {
            if let Some(schema) = leading.next().or(others) {
                self.check_part(Step::Index(index), item, schema);
            }
        }
        if let Some(wanted) = schema.get("contains").filter(|_| schema.text("minContains") != Some("0"))
            && !items.iter().any(|item| self.tried(item, wanted, Visit::of(wanted)).is_empty())
        {
            self.add(list, "an item that fits `contains`".to_owned(), Some("none"), Remedy::None);
        }
    }

    fn check_members<'a>(&mut self, object: &Yaml, schema: Node<'a>, visit: Visit<'a>) {
        let has = |name: &str| object.entries().iter().any(|(key, _)| key.value == name);
        let dependent = schema.map("dependentRequired").filter(|(name, _)| has(name)).flat_map(|(_, it)| it.items());
        for name in schema.list("required").chain(dependent).filter_map(|it| it.value.as_str()) {
            if !has(name) && !self.goes_other_way(name, visit.first) && !self.goes_other_way(name, schema) {
                self.add(object, format!("the member `{name}`"), Some("none"), Remedy::Add(name.to_owned()));
            }
        }
        let properties = schema.get("properties");
        for (key, member) in object.entries() {
            let patterns =
                schema.map("patternProperties").filter(|(it, _)| keywords::matches(it, &key.value) != Some(false));
            let mut schemas: Vec<Node<'_>> = patterns.map(|(_, it)| it).collect();
            schemas.extend(properties.and_then(|it| it.get(&key.value)));
            if schemas.is_empty() {
                schemas.extend(schema.get("additionalProperties"));
            }
            if schemas.is_empty() {
                schemas.extend(schema.get("unevaluatedProperties").filter(|_| is_unlisted(schema, &key.value)));
            }
            for schema in schemas {
                self.check_part(Step::Key(key.value.clone()), member, schema);
            }
        }
    }

    fn goes_other_way(&self, name: &str, holder: Node<'_>) -> bool {
        let Member::Known(member) = Shape::of(holder).member(name) else { return false };
        if self.direction == Direction::Request { member.is_read_only() } else { member.is_write_only() }
    }

    fn check_combinations<'a>(&mut self, value: &Yaml, schema: Node<'a>, visit: Visit<'a>) {
        for part in schema.list("allOf") {
            self.check(value, part, Visit { may_discriminate: false, ..visit });
        }
        let may_discriminate = visit.may_discriminate || alternatives(schema).next().is_some();
        let name = schema.get("discriminator").and_then(|it| it.text("propertyName").or(it.value.as_str()));
        let chosen = name.and_then(|name| value.get(name)?.as_str()).and_then(|kind| mapped(schema, kind));
        match chosen.filter(|_| may_discriminate && visit.hops <= MAX_CHAIN / 2) {
            Some(child) if !child.is(schema) => self.check(value, child, Visit { may_discriminate: false, ..visit }),
            _ => {
                // Real descriptions write `oneOf` for alternatives that overlap, so more than one may fit.
                for keyword in ["oneOf", "anyOf"] {
                    self.check_any(value, schema.list(keyword), visit);
                }
            }
        }
        if let Some(unwanted) = schema.get("not")
            && !holds_unknown(value)
            && unwanted.resolved().is_some()
            && self.tried(value, unwanted, visit).is_empty()
        {
            self.add(value, "a value that `not` does not rule out".to_owned(), None, Remedy::None);
        }
        if let Some(condition) = schema.get("if").filter(|_| !holds_unknown(value)) {
            let branch = if self.tried(value, condition, visit).is_empty() { "then" } else { "else" };
            if let Some(branch) = schema.get(branch) {
                self.check(value, branch, visit);
            }
        }
    }

    /// Where none fits, it reports the alternative that comes nearest.
    fn check_any<'a>(&mut self, value: &Yaml, alternatives: impl Iterator<Item = Node<'a>>, visit: Visit<'a>) {
        let mut attempts = Vec::new();
        for alternative in alternatives {
            let found = self.tried(value, alternative, visit);
            if found.is_empty() {
                return;
            }
            attempts.push(found);
        }
        let depth = self.path.len();
        let is_other_kind =
            |found: &Vec<Violation>| found[0].path.len() == depth && !matches!(found[0].remedy, Remedy::Add(_));
        if attempts.len() > 1 && attempts.iter().all(is_other_kind) {
            let mut expected: Vec<&str> = attempts.iter().map(|found| found[0].expected.as_str()).collect();
            expected.dedup();
            return self.add(value, expected.join(", or "), None, Remedy::None);
        }
        self.found
            .extend(attempts.into_iter().min_by_key(|found| (is_other_kind(found), found.len())).unwrap_or_default());
    }
}

fn is_unlisted(schema: Node<'_>, name: &str) -> bool {
    matches!(Shape::of(schema).member(name), Member::Absent)
}
