//! The keywords that judge a value without looking into its parts.

use super::Remedy;
use crate::Node;
use crate::json::is_unknown;
use bigdecimal::{BigDecimal, Zero};
use std::collections::HashSet;
use voiden_ls_format::closest;
use voiden_ls_format::yaml::{Value, Yaml};
use voiden_ls_model::operators::formats;
use voiden_ls_model::{numbers, pattern};

const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const DATE_LENGTH: usize = "2030-01-31".len();
const MAX_LISTED: usize = 12;
const MAX_SHOWN_BYTES: usize = 60;
/// Dividing a number with a greater exponent would take all memory.
const MAX_EXPONENT: i64 = 400;

/// What was expected, and what would give it.
pub(super) type Complaint = (String, Remedy);

/// The types that a schema names. Those that JSON does not have, such as Swagger's `file`, are left out.
pub(super) fn declared_types(schema: Node<'_>) -> Vec<&str> {
    let names =
        schema.list("type").map(|it| if it.value.is_null() { "null" } else { it.value.as_str().unwrap_or_default() });
    names.chain(schema.text("type")).filter(|name| TYPES.contains(name)).collect()
}

pub(super) fn type_of(value: &Yaml) -> &'static str {
    match &value.value {
        Value::Null => "null",
        Value::List(_) => "array",
        Value::Map(_) => "object",
        Value::Scalar { plain: true, .. } if value.as_bool().is_some() => "boolean",
        Value::Scalar { .. } if value.is_number_or_bool() => "number",
        Value::Scalar { .. } => "string",
    }
}

fn number(value: &Yaml) -> Option<BigDecimal> {
    numbers::parse(value.as_str()?).filter(|number| number.fractional_digit_count().abs() <= MAX_EXPONENT)
}

fn has_type(value: &Yaml, wanted: &str) -> bool {
    type_of(value) == wanted
        || (wanted == "integer" && type_of(value) == "number" && number(value).is_none_or(|it| it.is_integer()))
}

fn with_article(name: &str) -> String {
    match name {
        "null" => "null".to_owned(),
        "array" => "a list".to_owned(),
        "integer" | "object" => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

/// A long value is not cut, since the start of a secret could not be masked.
pub(super) fn shown(value: &Yaml, is_secret: bool) -> String {
    match value.as_str() {
        Some(text) if text.len() <= MAX_SHOWN_BYTES && !is_secret => value.to_json().to_string(),
        _ => value.as_list().map_or_else(|| with_article(type_of(value)), |items| format!("a list of {}", items.len())),
    }
}

pub(super) fn type_complaint(value: &Yaml, schema: Node<'_>) -> Option<Complaint> {
    let types = declared_types(schema);
    if types.is_empty() || types.iter().any(|wanted| has_type(value, wanted)) {
        return None;
    }
    let fits =
        |json: &String| crate::json::parse(json).is_ok_and(|it| types.iter().any(|wanted| has_type(&it, wanted)));
    let requoted = value.as_str().map(|text| match type_of(value) {
        "string" => text.to_owned(),
        _ => format!("\"{text}\""),
    });
    let expected: Vec<String> = types.iter().map(|name| with_article(name)).collect();
    Some((expected.join(" or "), requoted.filter(fits).map_or(Remedy::None, Remedy::Replace)))
}

pub(super) fn holds_unknown(value: &Yaml) -> bool {
    is_unknown(value)
        || value.as_list().unwrap_or_default().iter().any(holds_unknown)
        || value.entries().iter().any(|(_, member)| holds_unknown(member))
}

/// A text that is the same for equal values.
fn canonical(value: &Yaml) -> String {
    match &value.value {
        Value::List(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Map(entries) => {
            let mut members: Vec<String> =
                entries.iter().map(|(key, it)| format!("{:?}:{}", key.value, canonical(it))).collect();
            members.sort();
            format!("{{{}}}", members.join(","))
        }
        _ => match number(value).filter(|_| type_of(value) == "number") {
            Some(number) => number.normalized().to_string(),
            None => value.to_json().to_string(),
        },
    }
}

/// The values that `const` or `enum` allows.
pub(super) fn allowed_values(schema: Node<'_>) -> Vec<&Yaml> {
    schema.get("const").into_iter().chain(schema.list("enum")).map(|it| it.value).collect()
}

pub(super) fn enum_complaint(value: &Yaml, schema: Node<'_>) -> Option<Complaint> {
    let allowed = allowed_values(schema);
    // YAML makes numbers of the `[1, 2]` that an author has listed for a string.
    let is_string = declared_types(schema) == ["string"];
    let is_same =
        |other: &&Yaml| (is_string && value.as_str() == other.as_str()) || canonical(value) == canonical(other);
    if allowed.is_empty() || holds_unknown(value) || allowed.iter().any(is_same) {
        return None;
    }
    let mut listed: Vec<String> = allowed.iter().take(MAX_LISTED).map(|it| it.to_json().to_string()).collect();
    if allowed.len() > MAX_LISTED {
        listed.push(format!("and {} more", allowed.len() - MAX_LISTED));
    }
    let texts = allowed.iter().filter(|it| type_of(it) == "string").filter_map(|it| it.as_str());
    let meant = value.as_str().and_then(|written| closest(written, texts));
    let remedy = meant.map_or(Remedy::None, |it| Remedy::Replace(serde_json::Value::from(it).to_string()));
    Some((if allowed.len() == 1 { listed.remove(0) } else { format!("one of {}", listed.join(", ")) }, remedy))
}

/// What a number, a length or a count falls short of.
pub(super) fn bound_complaint(value: &Yaml, schema: Node<'_>) -> Option<String> {
    let (count, keywords, noun) = match &value.value {
        Value::List(items) => (items.len(), ["minItems", "maxItems"], "items"),
        Value::Map(entries) => (entries.len(), ["minProperties", "maxProperties"], "members"),
        Value::Scalar { text, .. } if type_of(value) == "string" => {
            (text.chars().count(), ["minLength", "maxLength"], "characters")
        }
        _ if type_of(value) == "number" => return number_complaint(value, schema),
        _ => return None,
    };
    match keywords.map(|keyword| schema.text(keyword).and_then(|it| it.parse::<usize>().ok())) {
        [Some(least), _] if count < least => Some(format!("at least {least} {noun}")),
        [_, Some(most)] if count > most => Some(format!("at most {most} {noun}")),
        _ => None,
    }
}

fn number_complaint(value: &Yaml, schema: Node<'_>) -> Option<String> {
    // Up to 3.0 an exclusive bound is a flag beside the inclusive one.
    let inclusive = |keyword, flag| schema.value.get(keyword).filter(|_| !schema.has_flag(flag));
    let exclusive = |keyword, flag| schema.value.get(if schema.has_flag(flag) { keyword } else { flag });
    type Test = fn(&BigDecimal, &BigDecimal) -> bool;
    let tests: [(Option<&Yaml>, Test, &str); 5] = [
        (inclusive("minimum", "exclusiveMinimum"), |it, bound| it >= bound, "at least"),
        (inclusive("maximum", "exclusiveMaximum"), |it, bound| it <= bound, "at most"),
        (exclusive("minimum", "exclusiveMinimum"), |it, bound| it > bound, "more than"),
        (exclusive("maximum", "exclusiveMaximum"), |it, bound| it < bound, "less than"),
        (schema.value.get("multipleOf"), |it, step| step.is_zero() || (it % step).is_zero(), "a multiple of"),
    ];
    for (written, passes, words) in tests {
        if let Some(bound) = written.and_then(number)
            && !passes(&number(value)?, &bound)
        {
            return Some(format!("{words} {}", written?.as_str()?));
        }
    }
    None
}

/// A pattern that is written for another engine judges nothing. Nor is a text judged that JavaScript would count otherwise.
pub(super) fn matches(pattern: &str, text: &str) -> Option<bool> {
    if ["\\p{", "\\P{", "\\A", "\\z", "\\Z", "[:"].iter().any(|it| pattern.contains(it))
        || text.contains(|c| c > '\u{ffff}')
    {
        return None;
    }
    pattern::is_found(pattern, text).ok()
}

pub(super) fn pattern_complaint(value: &Yaml, schema: Node<'_>) -> Option<String> {
    let (pattern, text) = (schema.text("pattern")?, value.as_str().filter(|_| type_of(value) == "string")?);
    (!matches(pattern, text)?).then(|| format!("a match of `{pattern}`"))
}

pub(super) fn format_complaint(value: &Yaml, schema: Node<'_>) -> Option<String> {
    let text = value.as_str().filter(|_| type_of(value) == "string")?;
    let (passes, expected) = match schema.text("format")? {
        "uuid" => (formats::is_uuid(text), "a UUID"),
        "date" => (formats::is_iso_date(text) && text.len() == DATE_LENGTH, "an ISO date"),
        "date-time" => (formats::is_iso_date(text) && text.len() > DATE_LENGTH, "an ISO date with a time"),
        "email" => (text.contains('@'), "a mail address"),
        _ => return None,
    };
    (!passes).then(|| expected.to_owned())
}

pub(super) fn repeat_complaint(value: &Yaml, schema: Node<'_>) -> Option<String> {
    let (items, mut seen) = (value.as_list().filter(|_| schema.has_flag("uniqueItems"))?, HashSet::new());
    let are_unique = items.iter().filter(|item| !holds_unknown(item)).all(|item| seen.insert(canonical(item)));
    (!are_unique).then(|| "items that differ".to_owned())
}
