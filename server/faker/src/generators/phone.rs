use fake::faker::number::en::NumberWithFormat;
use fake::faker::phone_number::en::PhoneNumber;

use super::finance::with_luhn_digit;
use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) fn number(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    // In North America neither the area code nor the exchange starts with 0 or 1.
    let (area, exchange) = (source.within(200..=999), source.within(200..=999));
    let line = source.fake(NumberWithFormat("####"));
    let human = source.fake(PhoneNumber());
    let national = format!("({area}) {exchange}-{line}");
    let international = format!("+1{area}{exchange}{line}");
    let styles = [("human", &human), ("national", &national), ("international", &international)];
    Ok(arguments.choice("style", &styles)?.unwrap_or(&human).clone())
}

pub(crate) fn imei(source: &mut RandomSource) -> String {
    with_luhn_digit(&source.fake(NumberWithFormat("##-######-######-")))
}
