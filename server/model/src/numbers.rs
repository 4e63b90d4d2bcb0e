//! Numbers as text, which are compared exactly however long they are.

use bigdecimal::BigDecimal;
use std::cmp::Ordering;

/// Reads a decimal number, or one that starts with `0x`, `0o` or `0b`.
pub fn parse(text: &str) -> Option<BigDecimal> {
    let text = text.trim();
    let in_radix = |(prefix, radix)| u128::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(in_radix).map(Into::into).or_else(|| text.parse().ok())
}

/// The order of two JSON values, if both are numbers.
pub(crate) fn compare(left: &str, right: &str) -> Option<Ordering> {
    if let (Ok(left), Ok(right)) = (left.parse::<i128>(), right.parse::<i128>()) {
        return Some(left.cmp(&right));
    }
    let is_number = |json: &str| json.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    if is_number(left) && is_number(right) { Some(parse(left)?.cmp(&parse(right)?)) } else { None }
}
