//! Works out the rows of `runtime-variables`.

use super::Exchange;
use crate::interpolator::Interpolator;
use crate::place::Place;
use crate::query::{Quantity, Query, TIME_LIMIT};
use crate::rows::Pair;
use crate::{Found, json_text};
use serde_json::Value;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Problem, Severity, Text};

/// Each later run reads the file of captured variables, so one variable must not fill it.
const MAX_MIB: usize = 16;

fn too_large() -> String {
    format!("the value is larger than the limit of {MAX_MIB} MiB")
}

/// Why a row has captured nothing.
struct Miss {
    reason: String,
    /// A filter that finds several items or none fails its section. Anything else only warns.
    severity: Severity,
}

impl From<String> for Miss {
    fn from(reason: String) -> Self {
        Self { reason, severity: Severity::Warning }
    }
}

/// A lone `{{$res.PATH}}` keeps its JSON type; anything else gives text. If a part is missing, so is the whole.
pub fn evaluate(row: &Pair, exchange: Exchange<'_>, interpolator: &mut Interpolator<'_>) -> Result<Value, Problem> {
    let expression = &row.value;
    let is_whole =
        |it: &Reference<'_>| it.span.range().len() == expression.value.len() && it.source() == Source::Exchange;
    let value = match template::references(&expression.value).find(is_whole) {
        Some(reference) => read(&Text::new(reference.name, expression.span), exchange, interpolator),
        None => {
            let mut miss = None;
            let text = interpolator.replace(expression, Place::Plain, |interpolator, reference| {
                let part = match reference.source() {
                    Source::Exchange => read(&Text::new(reference.name, expression.span), exchange, interpolator)
                        .map(|value| json_text::plain(&value)),
                    _ => interpolator.value_of(expression, reference).map_err(|problem| problem.message.into()),
                };
                part.map_err(|found| miss = Some(found)).ok()
            });
            miss.map_or_else(|| Ok(text.into()), Err)
        }
    };
    value.map_err(|Miss { reason, severity }| {
        let message = format!("`process.{}` is now unset: {reason}", row.key.value);
        Problem::error(Code::CaptureFailed, expression.span, message)
            .with_severity(severity)
            .with_help("compare the path with the response")
    })
}

/// The value of one reference, whose query may have variables of its own.
fn read(written: &Text, exchange: Exchange<'_>, interpolator: &mut Interpolator<'_>) -> Result<Value, Miss> {
    let mut unfilled = Vec::new();
    let text = interpolator.fill(written, Place::Query, &mut unfilled);
    if let Some(problem) = unfilled.pop() {
        return Err(problem.message.into());
    }
    let query = Query::parse(&text).map_err(|error| error.to_string())?;
    let selection = exchange.select_reference(&query, &mut interpolator.secrets, TIME_LIMIT)?;
    let (name, items) = (&written.value, &selection.items);
    if items.iter().flat_map(|item| &item.value).map(Found::long_size).sum::<usize>() > MAX_MIB << 20 {
        return Err(too_large().into());
    }
    let value = match selection.quantity {
        Quantity::Matches if items.len() != 1 => {
            let remedy = if items.is_empty() { "" } else { "; narrow it down, or add `| first`" };
            let reason = format!("`{name}` has to find exactly one item, and found {}{remedy}", items.len());
            return Err(Miss { reason, severity: Severity::Error });
        }
        Quantity::One | Quantity::Matches => items[0].value.as_ref().map(|found| found.tree().into_owned()),
        Quantity::All | Quantity::Any => match items.iter().position(|item| item.value.is_none()) {
            Some(position) => return Err(format!("`{name}` found nothing in item {}", position + 1).into()),
            None => selection.to_value(usize::MAX),
        },
    };
    let value = value.filter(|value| !value.is_null()).ok_or_else(|| format!("`{name}` found nothing"))?;
    if !query.gives_no_secret() {
        let path = query.path.as_plain();
        for part in value.as_array().filter(|_| !query.is_plain()).map_or(std::slice::from_ref(&value), Vec::as_slice) {
            interpolator.secrets.add_read_at(&path, part);
        }
    }
    Ok(value)
}

/// JSON is read only to 127 levels, and the file of captures adds its own, so one deeper value would make them all
/// unreadable. As text it is filled in alike, and paths still reach into it.
pub fn storable(value: Value) -> Result<Value, String> {
    const MAX_DEPTH: usize = 100;
    let text = json_text::plain(&value);
    if text.len() > MAX_MIB << 20 {
        return Err(too_large());
    }
    Ok(if depth_of(&value) > MAX_DEPTH { text.into() } else { value })
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}
