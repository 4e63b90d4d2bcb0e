//! What a section says that the Voiden app would not run, or would run otherwise.

use crate::assertions::Assertion;
use crate::field::{ADDED_ROOTS, Field};
use crate::options::option_type;
use crate::query::Query;
use crate::value_path::split_first;
use crate::{Plan, dynamic, operators};
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Problem, Span};

/// A warning for each such row.
pub fn problems(plan: &Plan) -> Vec<Problem> {
    let mut found: Vec<(Span, String)> = Vec::new();
    for row in plan.options.iter().filter(|row| !row.is_empty()) {
        if option_type(&row.key.value).is_some_and(|option| !option.is_in_app) {
            found.push((row.key.span, format!("the Voiden app ignores the option `{}`", row.key.value)));
        }
    }
    for block in plan.scripts_before().iter().chain(plan.scripts_after()) {
        if let Some(dialect) = block.dialect {
            found.push((block.span, format!("the Voiden app does not run scripts for `{}`", dialect.name())));
        }
    }
    for text in plan.required_templates() {
        if let Some(reference) = template::references(&text.value).find(|it| dynamic::is_known(it.name)) {
            found.push((text.span, format!("the Voiden app does not know `{}`", reference.name)));
        }
    }
    for assertion in &plan.assertions {
        found.extend(
            of_assertion(assertion).map(|what| (assertion.span, format!("the Voiden app does not know {what}"))),
        );
    }
    for row in &plan.captures {
        let mut references = template::references(&row.value.value).filter(|it| it.source() == Source::Exchange);
        let unknown = references.find_map(|reference| of_reference(reference.name));
        found.extend(unknown.map(|what| (row.value.span, format!("the Voiden app does not know {what}"))));
    }
    let problem = |(span, message)| Problem::warning(Code::NotPortable, span, message);
    found
        .into_iter()
        .map(problem)
        .map(|it| it.with_help("it works only in voiden-ls; the app keeps it when it saves"))
        .collect()
}

fn of_assertion(assertion: &Assertion) -> Option<String> {
    let (operator, expected) = (&assertion.operator_as_written, assertion.expected.value.to_lowercase());
    if !operators::is_in_app(operator) {
        return Some(format!("the operator `{operator}`"));
    }
    if assertion.operator.name == "type-is" && ["array", "null"].contains(&expected.as_str()) {
        return Some(format!("the type `{expected}`"));
    }
    of_field(&assertion.field.value)
}

/// What the app would not know in the field of an assertion.
pub fn of_field(field: &str) -> Option<String> {
    let field = template::with_stand_ins(field, "1");
    of_query(&field).or_else(|| match Field::of(&field) {
        Field::Response(root, _) if ADDED_ROOTS.contains(&root) || root == "url" => Some(format!("`response.{root}`")),
        _ if field.contains("[\"") || field.contains("['") => Some("a quoted name in a path".to_owned()),
        _ if field.starts_with("body[") || field.starts_with('[') => {
            Some("an index right after `body`, which it writes `body.0`".to_owned())
        }
        _ => None,
    })
}

/// What the app would not know in a `$res` or `$req` reference.
pub fn of_reference(name: &str) -> Option<String> {
    let root = split_first(name).and_then(|(_, rest)| split_first(rest)).map_or("", |(root, _)| root);
    match root {
        "$" => Some("JSONPath".to_owned()),
        _ if ADDED_ROOTS.contains(&root) => Some(format!("`$res.{root}`")),
        _ => of_query(&template::with_stand_ins(name, "1")),
    }
}

fn of_query(text: &str) -> Option<String> {
    let query = Query::parse(text).ok()?;
    if query.has_steps() {
        Some("steps after `|`".to_owned())
    } else if !query.is_plain() || split_first(text).is_some_and(|(first, _)| first == "$") {
        Some("JSONPath".to_owned())
    } else {
        None
    }
}
