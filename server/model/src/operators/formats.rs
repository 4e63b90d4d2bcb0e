//! The formats that an operator can ask a value to have.

use crate::numbers;
use serde_json::Value;

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}

/// A date that exists, written with dashes. A time, with or without an offset, may follow it.
pub fn is_iso_date(text: &str) -> bool {
    let has_dashes = text.split(['T', 't', ' ']).next().unwrap_or_default().split('-').map(str::len).eq([4, 2, 2]);
    has_dashes && (text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::DateTime>().is_ok())
}

pub(super) fn is_email(text: &str) -> bool {
    let Some((user, domain)) = text.rsplit_once('@') else { return false };
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_word =
        |word: &str| !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "@<>(),;:\\\"".contains(c));
    user.split('.').all(is_word) && domain.split('.').all(is_label)
}

pub(super) fn is_url(text: &str) -> bool {
    text.contains("://") && !text.contains(char::is_whitespace) && url::Url::parse(text).is_ok_and(|url| url.has_host())
}

pub(super) fn is_integer(value: &Value) -> bool {
    value
        .as_number()
        .and_then(|number| numbers::parse(number.as_str()))
        .is_some_and(|it| it.normalized().fractional_digit_count() <= 0)
}
