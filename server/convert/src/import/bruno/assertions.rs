//! Bruno's assertions. Their left side is JavaScript and they tell `1` from `"1"`, so most become tests of a script.

use crate::import::collection::Part;
use crate::import::source::Loose;
use crate::import::templates;
use serde_json::Value;
use voiden_ls_model::assertions::Assertion;

/// Each operator, and the check that it stands for. `L` is its left side, and `R` its right one.
const OPERATORS: [(&str, &str); 28] = [
    ("eq", "expect(L).to.equal(R)"),
    ("neq", "expect(L).to.not.equal(R)"),
    ("gt", "expect(L).to.be.above(R)"),
    ("gte", "expect(L).to.be.at.least(R)"),
    ("lt", "expect(L).to.be.below(R)"),
    ("lte", "expect(L).to.be.at.most(R)"),
    ("in", "expect(L).to.be.oneOf([R])"),
    ("notIn", "expect(L).to.not.be.oneOf([R])"),
    ("between", "expect(L).to.be.within(R)"),
    ("contains", "expect(L).to.include(R)"),
    ("notContains", "expect(L).to.not.include(R)"),
    ("length", "expect(L).to.have.lengthOf(R)"),
    ("matches", "expect(L).to.match(new RegExp(R))"),
    ("notMatches", "expect(L).to.not.match(new RegExp(R))"),
    ("startsWith", "expect((L).startsWith(R)).to.be.true"),
    ("endsWith", "expect((L).endsWith(R)).to.be.true"),
    ("isEmpty", "expect(L).to.be.empty"),
    ("isNotEmpty", "expect(L).to.not.be.empty"),
    ("isNull", "expect(L).to.be.null"),
    ("isUndefined", "expect(L).to.be.undefined"),
    ("isDefined", "expect(L).to.not.be.undefined"),
    ("isTruthy", "expect(L).to.be.true"),
    ("isFalsy", "expect(L).to.be.false"),
    ("isJson", "expect(L).to.be.json"),
    ("isNumber", "expect(L).to.be.a(\"number\")"),
    ("isString", "expect(L).to.be.a(\"string\")"),
    ("isBoolean", "expect(L).to.be.a(\"boolean\")"),
    ("isArray", "expect(L).to.be.an(\"array\")"),
];

pub(super) fn add(entries: &[Value], part: &mut Part) {
    let mut script = String::new();
    for entry in entries {
        let left = entry["expression"].text();
        let written = format!("{} {}", entry["operator"].text(), entry["value"].text()).trim().to_owned();
        let (word, rest) = written.split_once(' ').unwrap_or((&written, ""));
        // Without an operator, all of it is the value to equal.
        let ((operator, check), right) = OPERATORS
            .into_iter()
            .find(|(name, _)| *name == word)
            .map_or((OPERATORS[0], &*written), |it| (it, rest.trim()));
        let title = format!("{left}: {written}");
        let row = Assertion::new("status", "equals", right)
            .ok()
            .filter(|_| left == "res.status" && operator == "eq" && right.parse::<u16>().is_ok());
        if let Some(row) = row.filter(|_| !entry.is_off()) {
            part.plan.assertions.push(Assertion { description: title, ..row });
            continue;
        }
        let right = match operator {
            "in" | "notIn" | "between" => Vec::from_iter(
                right.trim_start_matches('[').trim_end_matches(']').split(',').map(|it| value_code(it.trim())),
            )
            .join(", "),
            "matches" | "notMatches" => {
                text_code(right.strip_prefix('/').and_then(|it| it.strip_suffix('/')).unwrap_or(right))
            }
            _ => value_code(right),
        };
        let (start, end) = check.split_once('L').unwrap_or_default();
        // The `R` of `RegExp` comes before that of the value.
        let end =
            end.rsplit_once('R').map_or_else(|| end.to_owned(), |(before, after)| format!("{before}{right}{after}"));
        script += &format!(
            "{}test({}, () => {start}{left}{end});\n",
            if entry.is_off() { "// " } else { "" },
            Value::from(title)
        );
    }
    part.add_script(false, &script);
}

fn text_code(text: &str) -> String {
    let literal = Value::from(templates::plain(text)).to_string();
    if text.contains("{{") { format!("bru.interpolate({literal})") } else { literal }
}

/// The JavaScript for an expected value. Bruno takes it for a number or a keyword where it can, and else for text.
fn value_code(text: &str) -> String {
    let in_quotes = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    match (in_quotes, text.parse::<f64>()) {
        (Some(inner), _) => text_code(inner),
        _ if text.contains("{{") => format!("bru.valueOfText({})", text_code(text)),
        _ if ["true", "false", "null", "undefined"].contains(&text) => text.to_owned(),
        (_, Ok(number)) if number.abs() < 2_f64.powi(53) => number.to_string(),
        _ => text_code(text),
    }
}
