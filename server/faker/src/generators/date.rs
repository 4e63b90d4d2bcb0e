use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde_json::Value;

use crate::arguments::{Arguments, whole};
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) const MONTHS: &str = "January February March April May June July August September October November December";
pub(crate) const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

// Moments and durations are in milliseconds, the precision of a JavaScript date.
const DAY: i64 = 86_400_000;
const YEAR: i64 = 365 * DAY;
const MAX_YEARS: i64 = 1000;
/// The start of the year 1. Plain ISO 8601 has no negative years.
const EARLIEST: i64 = -62_135_596_800_000;

pub(crate) fn past(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let reach = duration(arguments, "years", YEAR)?;
    near_reference(source, arguments, -reach..=-1)
}

pub(crate) fn future(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    near_reference(source, arguments, 1..=duration(arguments, "years", YEAR)?)
}

pub(crate) fn recent(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let reach = duration(arguments, "days", DAY)?;
    near_reference(source, arguments, -reach..=-1)
}

pub(crate) fn soon(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    near_reference(source, arguments, 1..=duration(arguments, "days", DAY)?)
}

pub(crate) fn anytime(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    near_reference(source, arguments, -YEAR..=YEAR)
}

pub(crate) fn between(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let from = moment(arguments, "from")?.ok_or_else(|| arguments.missing("from"))?;
    let to = moment(arguments, "to")?.ok_or_else(|| arguments.missing("to"))?;
    if from > to {
        return Err(arguments.error("`from` must not be later than `to`"));
    }
    draw(source, arguments, Some(from.as_millisecond()..=to.as_millisecond()))
}

pub(crate) fn birthdate(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let reference = reference(source, arguments)?;
    let today = Offset::UTC.to_datetime(reference).date();
    let by_year = arguments.choice("mode", &[("age", false), ("year", true)])?.unwrap_or(false);
    let window = if by_year {
        let this_year = i64::from(today.year());
        let (first, last) = arguments.integer_bounds(1..=9998, this_year - 80..=this_year - 18)?.into_inner();
        let new_year = |year: i64| midnight(Date::new(year as i16, 1, 1).ok()?);
        new_year(first).zip(new_year(last + 1))
    } else {
        let (youngest, oldest) = arguments.integer_bounds(0..=MAX_YEARS, 18..=80)?.into_inner();
        let end_of_birthday = |age: i64| Some(midnight(today.checked_sub(age.years()).ok()?)? + DAY);
        // An age of 0 must not reach into the rest of today.
        let latest = end_of_birthday(youngest).map(|end| end.min(reference.as_millisecond() + 1));
        end_of_birthday(oldest + 1).zip(latest)
    };
    draw(source, arguments, window.map(|(start, end)| start..=end - 1))
}

fn near_reference(source: &mut RandomSource, arguments: &Arguments, offsets: RangeInclusive<i64>) -> Result<String> {
    let reference = reference(source, arguments)?.as_millisecond();
    draw(source, arguments, Some(reference + offsets.start()..=reference + offsets.end()))
}

/// Draws a time from `window`, which is `None` when working it out already left the calendar.
fn draw(source: &mut RandomSource, arguments: &Arguments, window: Option<RangeInclusive<i64>>) -> Result<String> {
    window
        .filter(|window| *window.start() >= EARLIEST && *window.end() <= Timestamp::MAX.as_millisecond())
        .and_then(|window| Timestamp::from_millisecond(source.within(window)).ok())
        .map(|drawn| format!("{drawn:.3}"))
        .ok_or_else(|| arguments.error("the dates must lie from 0001-01-01 to 9999-12-30"))
}

fn duration(arguments: &Arguments, name: &str, unit: i64) -> Result<i64> {
    let most = (MAX_YEARS * YEAR / unit) as f64;
    let expected = format!("a number above 0 and at most {most}");
    let count = arguments.read(name, expected, |value| value.as_f64().filter(|&count| count > 0.0 && count <= most))?;
    Ok((count.unwrap_or(1.0) * unit as f64).ceil() as i64)
}

fn reference(source: &RandomSource, arguments: &Arguments) -> Result<Timestamp> {
    Ok(moment(arguments, "refDate")?.unwrap_or_else(|| source.now()))
}

fn moment(arguments: &Arguments, name: &str) -> Result<Option<Timestamp>> {
    arguments.read(name, "an ISO 8601 date such as '2026-01-31', or milliseconds since 1970", |value| match value {
        Value::String(text) => text.parse().ok().or_else(|| in_utc(text.parse().ok()?)),
        _ => Timestamp::from_millisecond(whole(value)?).ok(),
    })
}

fn midnight(date: Date) -> Option<i64> {
    in_utc(date.into()).map(Timestamp::as_millisecond)
}

fn in_utc(time: DateTime) -> Option<Timestamp> {
    Offset::UTC.to_timestamp(time).ok()
}
