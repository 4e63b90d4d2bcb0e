//! Works out the rows of `runtime-variables`.

use super::Exchange;
use crate::interpolator::Interpolator;
use crate::json_text;
use crate::place::Place;
use crate::rows::Pair;
use serde_json::Value;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Problem};

/// Each later run reads the file of captured variables, so one variable must not fill it.
const MAX_MIB: usize = 16;

fn too_large() -> String {
    format!("the value is larger than the limit of {MAX_MIB} MiB")
}

/// A lone `{{$res.PATH}}` keeps its JSON type; anything else gives text. If a part is missing, so is the whole.
pub fn evaluate(row: &Pair, exchange: Exchange<'_>, interpolator: &mut Interpolator<'_>) -> Result<Value, Problem> {
    let expression = &row.value;
    let found = |reference: Reference<'_>| match exchange.reference(reference.name) {
        Some(found) if found.long_size() > MAX_MIB << 20 => Err(too_large()),
        Some(found) if !found.outline().is_null() => Ok(found.tree().into_owned()),
        _ => Err(format!("`{}` found nothing", reference.name)),
    };
    let is_whole =
        |it: &Reference<'_>| it.span.range().len() == expression.value.len() && it.source() == Source::Exchange;
    let value = match template::references(&expression.value).find(is_whole) {
        Some(reference) => found(reference).inspect(|value| interpolator.secrets.add_read_at(reference.name, value)),
        None => {
            let mut failure = None;
            let text = interpolator.replace(expression, Place::Plain, |interpolator, reference| {
                let part = match reference.source() {
                    Source::Exchange => found(reference).map(|value| json_text::plain(&value)),
                    _ => interpolator.value_of(expression, reference).map_err(|problem| problem.message),
                };
                if let Err(reason) = &part {
                    failure = Some(reason.clone());
                }
                part.ok()
            });
            match failure {
                Some(reason) => Err(reason),
                None => Ok(text.into()),
            }
        }
    };
    value.map_err(|reason| {
        Problem::warning(
            Code::CaptureFailed,
            expression.span,
            format!("`process.{}` is now unset: {reason}", row.key.value),
        )
        .with_help("compare the path with the response")
    })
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
