//! What each operator means. Numbers are compared exactly, however long they are.

pub mod formats;

use crate::found::Found;
use crate::{json_text, numbers, pattern};
use core::net::{Ipv4Addr, Ipv6Addr};
use serde_json::Value;
use std::borrow::Cow;
use std::cmp::Ordering;

const TYPES: [&str; 7] = ["string", "number", "boolean", "object", "array", "null", "undefined"];

/// One operator of an assertion, with its spellings.
#[derive(Debug)]
pub struct Operator {
    pub name: &'static str,
    /// Letter case, dashes and underscores do not matter, so `notEquals` needs no entry.
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    test: Test,
}

/// How an operator compares a value with what is expected.
#[derive(Debug)]
enum Test {
    /// Fails on a missing value or null.
    Present(fn(&Found<'_>, &str) -> bool),
    /// Fails on a missing value or null, and holds whether the expected value has to be found in it.
    Contains(bool),
    /// Takes no expected value.
    Shape(fn(Option<&Value>) -> bool),
    Order(fn(Ordering) -> bool),
    /// Takes no expected value, and asks for a text or a number in some format.
    Format(fn(&str) -> bool),
    OneOf,
    NoneOf,
    Pattern,
    Schema,
    Type,
}

const fn op(name: &'static str, aliases: &'static [&'static str], help: &'static str, test: Test) -> Operator {
    Operator { name, aliases, help, test }
}

#[rustfmt::skip]
pub static OPERATORS: &[Operator] = &[
    op("equals", &["eq", "equal", "==", "==="], "Is the expected text, number or JSON.", Test::Present(equals)),
    op("not-equals", &["ne", "neq", "not-equal", "!=", "!=="], "Is present, and is something else.", Test::Present(|it, text| !equals(it, text))),
    op("contains", &["includes"], "Text holds the expected text; a list has it as an item, or an item with those members.", Test::Contains(true)),
    op("not-contains", &["not-includes"], "Is present, and does not contain it.", Test::Contains(false)),
    op("starts-with", &[], "Begins with the expected text.", Test::Present(|it, start| text_of(it).starts_with(start))),
    op("ends-with", &[], "Ends with the expected text.", Test::Present(|it, end| text_of(it).ends_with(end))),
    op("matches", &["regex"], "Holds a match of the JavaScript pattern, written without slashes.", Test::Pattern),
    op("exists", &["is-defined"], "Is present and not null.", Test::Shape(|it| it.is_some_and(|it| !it.is_null()))),
    op("not-exists", &["is-null", "is-undefined"], "Is missing or null.", Test::Shape(|it| it.is_none_or(Value::is_null))),
    op("greater-than", &["gt", "greater", ">"], "Is a greater number.", Test::Order(Ordering::is_gt)),
    op("greater-equal", &["gte", ">="], "Is the same number or a greater one.", Test::Order(Ordering::is_ge)),
    op("less-than", &["lt", "less", "<"], "Is a smaller number.", Test::Order(Ordering::is_lt)),
    op("less-equal", &["lte", "<="], "Is the same number or a smaller one.", Test::Order(Ordering::is_le)),
    op("is-empty", &["empty"], "Is `\"\"`, `[]`, `{}` or null.", Test::Shape(|it| it.is_some_and(is_empty))),
    op("not-empty", &[], "Is present and not empty.", Test::Shape(|it| it.is_some_and(|it| !is_empty(it)))),
    op("is-truthy", &["truthy"], "Is present, and not null, `false`, `0` or `\"\"`.", Test::Shape(|it| it.is_some_and(is_truthy))),
    op("is-falsy", &["falsy"], "Is missing, null, `false`, `0` or `\"\"`.", Test::Shape(|it| !it.is_some_and(is_truthy))),
    op("type-is", &["typeof"], "Is a `string`, `number`, `boolean`, `object`, `array`, `null` or `undefined`.", Test::Type),
    op("one-of", &["in"], "Equals one of the expected values: a JSON list, or texts with commas between them.", Test::OneOf),
    op("not-one-of", &["not-in"], "Is present, and equals none of the expected values.", Test::NoneOf),
    op("matches-schema", &[], "Is valid by a JSON Schema, which is written in the cell or named by its file.", Test::Schema),
    op("is-uuid", &[], "Is a UUID with dashes.", Test::Format(formats::is_uuid)),
    op("is-iso-date", &[], "Is a date such as `2026-03-01`, with or without a time.", Test::Format(formats::is_iso_date)),
    op("is-email", &[], "Is an address for mail.", Test::Format(formats::is_email)),
    op("is-url", &[], "Is a URL with a scheme and a host.", Test::Format(formats::is_url)),
    op("is-ipv4", &[], "Is an IPv4 address.", Test::Format(|text| text.parse::<Ipv4Addr>().is_ok())),
    op("is-ipv6", &[], "Is an IPv6 address.", Test::Format(|text| text.parse::<Ipv6Addr>().is_ok())),
    op("is-integer", &[], "Is a number without a fraction.", Test::Shape(|it| it.is_some_and(formats::is_integer))),
];

/// The spellings that the Voiden app knows.
#[rustfmt::skip]
const IN_APP: [&str; 44] = [
    "equals", "eq", "==", "===", "not-equals", "ne", "!=", "!==", "contains", "includes", "not-contains", "not-includes",
    "starts-with", "startswith", "ends-with", "endswith", "matches", "regex", "exists", "is-defined", "not-exists",
    "is-null", "is-undefined", "greater-than", "gt", ">", "greater-equal", "gte", ">=", "less-than", "lt", "<",
    "less-equal", "lte", "<=", "is-empty", "empty", "not-empty", "is-truthy", "truthy", "is-falsy", "falsy", "type-is", "typeof",
];

/// Whether the Voiden app knows an operator by this spelling.
pub fn is_in_app(spelling: &str) -> bool {
    IN_APP.iter().any(|known| known.eq_ignore_ascii_case(spelling))
}

pub fn operator(name: &str) -> Option<&'static Operator> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    OPERATORS.iter().find(|it| it.aliases.iter().chain([&it.name]).any(|known| letters(known).eq(letters(name))))
}

impl Operator {
    pub fn takes_expected(&self) -> bool {
        !matches!(self.test, Test::Shape(_) | Test::Format(_))
    }

    pub(crate) fn is_containment(&self) -> bool {
        matches!(self.test, Test::Contains(_))
    }

    /// Whether an expected value in brackets or braces is JSON for certain, so that variables are escaped for it.
    pub(crate) fn takes_json(&self) -> bool {
        matches!(self.test, Test::OneOf | Test::NoneOf | Test::Schema)
    }

    pub fn takes_schema(&self) -> bool {
        matches!(self.test, Test::Schema)
    }

    /// Whether it passes when a path selects no item.
    pub(crate) fn wants_nothing(&self) -> bool {
        self.name == "not-exists"
    }

    /// An error says why the test cannot be made. Without a value, the mistake is in `expected`.
    pub fn passes(&self, actual: Option<&Found<'_>>, expected: &str) -> Result<bool, String> {
        let outline = actual.map(Found::outline);
        let present = actual.filter(|_| outline.as_ref().is_some_and(|value| !value.is_null()));
        Ok(match self.test {
            Test::Present(test) => present.is_some_and(|value| test(value, expected)),
            Test::Contains(is_wanted) => match present {
                Some(value) => contains(value, expected)? == is_wanted,
                None => false,
            },
            Test::Shape(test) => test(outline.as_deref()),
            Test::Order(test) => {
                let bound = numbers::parse(expected)
                    .ok_or_else(|| format!("`{}` compares numbers, and `{expected}` is not one", self.name))?;
                present.and_then(|value| numbers::parse(&text_of(value))).is_some_and(|value| test(value.cmp(&bound)))
            }
            Test::Format(test) => outline.as_deref().and_then(Value::as_str).is_some_and(test),
            Test::OneOf | Test::NoneOf => {
                let choices = choices(expected)?;
                let is_among = |value| choices.iter().any(|choice| equals(value, choice));
                match present {
                    Some(value) => is_among(value) == matches!(self.test, Test::OneOf),
                    None => {
                        actual.is_some() && matches!(self.test, Test::OneOf) && choices.iter().any(|it| it == "null")
                    }
                }
            }
            // A schema needs files, so its assertion tries it.
            Test::Schema => false,
            Test::Pattern => {
                let is_found = pattern::is_found(expected, &present.map(text_of).unwrap_or_default())?;
                is_found && present.is_some()
            }
            Test::Type => {
                let known = TYPES.iter().find(|name| name.eq_ignore_ascii_case(expected));
                *known.ok_or_else(|| format!("`{expected}` is not a type; use one of {}", TYPES.join(", ")))?
                    == type_of(outline.as_deref())
            }
        })
    }
}

/// The text that a value is compared as. As in Voiden, a list of plain values reads as its items with commas between
/// them.
fn text_of<'a>(value: &'a Found<'_>) -> Cow<'a, str> {
    if !value.is_list() || value.items().any(|item| item.is_object()) {
        return value.text();
    }
    let mut text = String::new();
    for (index, item) in value.items().enumerate() {
        if index > 0 {
            text.push(',');
        }
        if !item.outline().is_null() {
            text.push_str(&text_of(&item));
        }
    }
    text.into()
}

/// The values of `one-of`, each as a cell for `equals` would have it.
fn choices(expected: &str) -> Result<Vec<String>, String> {
    let choices: Vec<String> = if expected.starts_with('[') {
        let list: Result<Vec<Value>, _> = serde_json::from_str(expected);
        let list = list.map_err(|error| {
            format!("this is not a JSON list ({error}); put texts in double quotes, or leave out the brackets")
        })?;
        list.iter().map(json_text::plain).collect()
    } else {
        let mut choices = Vec::new();
        for choice in expected.split(',').map(str::trim).filter(|choice| !choice.is_empty()) {
            choices.push(choice.to_owned());
            // Quotes may belong to the value, as in an `ETag`, or only stand around it.
            let unquoted = |quote| choice.strip_prefix(quote)?.strip_suffix(quote);
            choices.extend(unquoted('"').or_else(|| unquoted('\'')).map(str::to_owned));
        }
        choices
    };
    if choices.is_empty() {
        Err("there is nothing to choose from; write a list such as `200, 201`".to_owned())
    } else {
        Ok(choices)
    }
}

fn equals(actual: &Found<'_>, expected: &str) -> bool {
    text_of(actual) == expected
        || (!actual.outline().is_string() && serde_json::from_str(expected).is_ok_and(|it| actual.equals(&it)))
}

fn contains(actual: &Found<'_>, expected: &str) -> Result<bool, String> {
    if holds_text(actual, expected) {
        return Ok(true);
    }
    if !actual.is_list() && !actual.is_object() {
        return Ok(false);
    }
    match serde_json::from_str::<Value>(expected) {
        Ok(part @ (Value::Array(_) | Value::Object(_))) => Ok(holds_part(actual, &part)),
        Err(error) if expected.starts_with('{') && expected.ends_with('}') => {
            Err(format!("the expected value is not JSON, so it cannot be looked for: {error}"))
        }
        _ => Ok(false),
    }
}

fn holds_text(actual: &Found<'_>, expected: &str) -> bool {
    if actual.is_list() {
        let holds_it = |item: &Found<'_>| (item.is_object() || item.is_list()) && holds_text(item, expected);
        return actual.items().any(|item| equals(&item, expected) || holds_it(&item));
    }
    let text = actual.text();
    // As text, an object has its strings escaped.
    text.contains(expected) || (actual.is_object() && text.contains(&json_text::escaped(expected)))
}

/// Whether `actual`, or anything in it, covers `part`.
fn holds_part(actual: &Found<'_>, part: &Value) -> bool {
    covers(actual, part) || actual.items().chain(actual.member_values()).any(|inner| holds_part(&inner, part))
}

/// Whether `actual` has all that `part` has, and perhaps more members and items.
fn covers(actual: &Found<'_>, part: &Value) -> bool {
    match part {
        Value::Object(wanted) if !wanted.is_empty() => {
            wanted.iter().all(|(key, wanted)| actual.member(key).is_some_and(|member| covers(&member, wanted)))
        }
        Value::Array(wanted) if !wanted.is_empty() => {
            wanted.iter().all(|wanted| actual.items().any(|item| covers(&item, wanted)))
        }
        _ => actual.equals(part),
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || value == "" || value.as_f64() == Some(0.0))
}

fn type_of(value: Option<&Value>) -> &'static str {
    match value {
        None => "undefined",
        Some(Value::Null) => "null",
        Some(Value::Bool(_)) => "boolean",
        Some(Value::Number(_)) => "number",
        Some(Value::String(_)) => "string",
        Some(Value::Array(_)) => "array",
        Some(Value::Object(_)) => "object",
    }
}
