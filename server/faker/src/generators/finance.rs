use fake::faker::currency::en::CurrencyCode;
use fake::faker::number::en::NumberWithFormat;

use super::number;
use crate::arguments::{Arguments, MAX_INTEGER};
use crate::error::Result;
use crate::source::RandomSource;

/// The layouts of each issuer's numbers. Each lacks its last digit, the check digit.
const CARD_LAYOUTS: &[(&str, &[&str])] = &[
    ("american_express", &["34##-######-####", "37##-######-####"]),
    ("diners_club", &["36##-######-###"]),
    ("discover", &["6011-####-####-###", "65##-####-####-###"]),
    ("jcb", &["353#-####-####-###", "356#-####-####-###"]),
    ("mastercard", &["51##-####-####-###", "53##-####-####-###", "55##-####-####-###"]),
    ("visa", &["4###-####-####-###"]),
];

/// The withdrawn currencies, metals and accounting units that `fake` lists, and a payment API would refuse.
const NOT_IN_CIRCULATION: &[&str] = &[
    "ANG", "BGN", "BYR", "EEK", "HRK", "LTL", "LVL", "MRO", "SLL", "STD", "VEF", "XAG", "XAU", "XBA", "XBB", "XBC",
    "XBD", "XDR", "XFU", "XPD", "XPT", "XTS", "ZMK", "ZWL",
];

pub(crate) fn amount(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    money(source, arguments, 0.0)
}

pub(super) fn money(source: &mut RandomSource, arguments: &Arguments, default_min: f64) -> Result<String> {
    let bounds = arguments.number_bounds(MAX_INTEGER as f64, default_min..=1000.0)?;
    let places = number::places(arguments, "dec")?.unwrap_or(2);
    let symbol = arguments.text("symbol")?.unwrap_or_default();
    let mut amount = format!("{:.*}", places as usize, number::decimal(source, arguments, &bounds, places, 1)?);
    if arguments.flag("autoFormat")?.unwrap_or(false) {
        separate_thousands(&mut amount);
    }
    Ok(format!("{symbol}{amount}"))
}

fn separate_thousands(amount: &mut String) {
    let first_digit = if amount.starts_with('-') { 1 } else { 0 };
    let point = amount.find('.').unwrap_or(amount.len());
    for position in (first_digit + 1..=point).rev().step_by(3).skip(1) {
        amount.insert(position, ',');
    }
}

pub(crate) fn credit_card_number(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let layouts = arguments.choice("issuer", CARD_LAYOUTS)?.unwrap_or_else(|| source.pick(CARD_LAYOUTS).1);
    let layout = source.pick(layouts);
    Ok(with_luhn_digit(&source.fake(NumberWithFormat(layout))))
}

pub(crate) fn credit_card_issuer(source: &mut RandomSource) -> String {
    source.pick(CARD_LAYOUTS).0.to_owned()
}

pub(super) fn with_luhn_digit(number: &str) -> String {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let sum: u32 = digits.zip([2, 1].into_iter().cycle()).map(|(d, weight)| d * weight / 10 + d * weight % 10).sum();
    format!("{number}{}", (10 - sum % 10) % 10)
}

pub(crate) fn currency_code(source: &mut RandomSource) -> String {
    loop {
        let code = source.fake(CurrencyCode());
        if !NOT_IN_CIRCULATION.contains(&code.as_str()) {
            return code;
        }
    }
}
