use std::ops::RangeInclusive;

use rand::RngExt;

use crate::arguments::{Arguments, MAX_INTEGER};
use crate::error::Result;
use crate::source::RandomSource;

/// An `f64` keeps any decimal of this many digits.
const MAX_DIGITS: i32 = 15;

pub(crate) fn int(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let bounds = arguments.integer_bounds(-MAX_INTEGER..=MAX_INTEGER, 0..=MAX_INTEGER)?;
    let step = arguments.integer("multipleOf", 1..=MAX_INTEGER)?.unwrap_or(1);
    let value = multiple(source, &bounds, step)
        .ok_or_else(|| arguments.error(format!("no multiple of {step} lies from `min` to `max`")))?;
    Ok(value.to_string())
}

pub(crate) fn float(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let bounds = arguments.number_bounds(MAX_INTEGER as f64, 0.0..=1.0)?;
    let value = match (places(arguments, "fractionDigits")?, arguments.number("multipleOf", 1e-15..=1e15)?) {
        (Some(_), Some(_)) => return Err(arguments.error("give `fractionDigits` or `multipleOf`, not both")),
        (Some(places), None) => decimal(source, arguments, &bounds, places, 1)?,
        (None, Some(step)) => {
            let places = step.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
            decimal(source, arguments, &bounds, places, (step * 10f64.powi(places)).round() as i64)?
        }
        (None, None) => source.rng.random_range(bounds),
    };
    Ok(value.to_string())
}

pub(crate) fn boolean(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    Ok(source.chance(arguments.number("probability", 0.0..=1.0)?.unwrap_or(0.5)).to_string())
}

/// Reads an argument that gives a number of decimal places.
pub(super) fn places(arguments: &Arguments, name: &str) -> Result<Option<i32>> {
    Ok(arguments.integer(name, 0..=MAX_DIGITS.into())?.map(|places| places as i32))
}

/// A multiple of `step` units, where a unit is the last of the decimal `places`. Drawing whole units, rather than
/// rounding a fraction, keeps the value within `bounds`.
pub(super) fn decimal(
    source: &mut RandomSource,
    arguments: &Arguments,
    bounds: &RangeInclusive<f64>,
    places: i32,
    step: i64,
) -> Result<f64> {
    let (min, max, scale) = (*bounds.start(), *bounds.end(), 10f64.powi(places));
    if min.abs().max(max.abs()) * scale > 10f64.powi(MAX_DIGITS) {
        let problem = format!("`min` and `max` with {places} decimal places must fit in {MAX_DIGITS} digits");
        return Err(arguments.error(problem));
    }
    // Not `ceil` and `floor`: 0.07 * 100 is a little over 7.
    let (low, high) = ((min * scale).round(), (max * scale).round());
    let first = if low / scale < min { low as i64 + 1 } else { low as i64 };
    let last = if high / scale > max { high as i64 - 1 } else { high as i64 };
    let units = first..=last;
    let value = multiple(source, &units, step)
        .ok_or_else(|| arguments.error(format!("no multiple of {} lies from `min` to `max`", step as f64 / scale)))?;
    Ok(value as f64 / scale)
}

fn multiple(source: &mut RandomSource, bounds: &RangeInclusive<i64>, step: i64) -> Option<i64> {
    let factors = -(-bounds.start()).div_euclid(step)..=bounds.end().div_euclid(step);
    (!factors.is_empty()).then(|| source.within(factors) * step)
}
