use fake::faker::address::en::StreetName;

use super::number;
use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) fn building_number(source: &mut RandomSource) -> String {
    source.within(1..=9999).to_string()
}

pub(crate) fn street_address(source: &mut RandomSource) -> String {
    format!("{} {}", building_number(source), source.fake(StreetName()))
}

pub(crate) fn secondary_address(source: &mut RandomSource) -> String {
    format!("{} {}", source.word("Apt. Suite"), source.within(1..=999))
}

pub(crate) fn latitude(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    degrees(source, arguments, 90.0)
}

pub(crate) fn longitude(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    degrees(source, arguments, 180.0)
}

fn degrees(source: &mut RandomSource, arguments: &Arguments, limit: f64) -> Result<String> {
    let bounds = arguments.number_bounds(limit, -limit..=limit)?;
    let places = number::places(arguments, "precision")?.unwrap_or(4);
    Ok(number::decimal(source, arguments, &bounds, places, 1)?.to_string())
}
