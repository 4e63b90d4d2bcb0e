//! Where in a header a credential stands.

use super::scan::scheme_length;
use std::ops::Range;
use voiden_ls_format::template;
use voiden_ls_project::Secrecy;

/// Words in the names of cookies that hold a person's choices.
const PREFERENCES: [&str; 13] = [
    "notice", "banner", "ab_test", "visit", "theme", "lang", "locale", "currency", "timezone", "region", "country",
    "consent", "layout",
];

/// A credential in a header's value.
pub(super) struct Slot<'a> {
    pub(super) range: Range<usize>,
    /// The name of the cookie, or else of the header.
    pub(super) name: &'a str,
    /// Whether it is a cookie that holds ordinary data, which is hidden only where it stands.
    pub(super) is_ordinary: bool,
}

/// The slots of a header that is known to carry a credential.
pub(super) fn slots<'a>(name: &'a str, value: &'a str) -> Vec<Slot<'a>> {
    let from = |start| vec![Slot { range: start..value.len(), name, is_ordinary: false }];
    match name.to_ascii_lowercase().as_str() {
        "cookie" => cookie_slots(value, value.split_inclusive(';')),
        // A result joins several of these by line breaks.
        "set-cookie" => cookie_slots(value, value.split_inclusive('\n')),
        "authorization" | "proxy-authorization" => {
            let scheme = value.split_once(' ').map(|(scheme, _)| scheme).filter(|scheme| is_scheme(scheme));
            from(scheme.map_or(0, |scheme| scheme.len() + 1))
        }
        _ => from(scheme_length(value)),
    }
}

/// Whether a word is a scheme such as `Bearer` or `AWS4-HMAC-SHA256`, and not the start of a credential with a blank.
fn is_scheme(word: &str) -> bool {
    let is_reference = word.starts_with("{{") && word.ends_with("}}");
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    is_reference || (word != "{{" && (!has_digit || word.starts_with(|c: char| c.is_ascii_uppercase())))
}

/// The places of the cookies' values. `pieces` make up `whole`, and each starts with one cookie.
fn cookie_slots<'a>(whole: &'a str, pieces: impl Iterator<Item = &'a str>) -> Vec<Slot<'a>> {
    let (mut slots, mut at) = (Vec::new(), 0);
    for piece in pieces {
        let pair = piece.split([';', '\n']).next().unwrap_or(piece).trim_end();
        let (name, value) = pair.split_once('=').unwrap_or(("", pair.trim_start()));
        let range = at + pair.len() - value.len()..at + pair.len();
        let is_ordinary = !is_secret_cookie(name.trim(), &whole[range.clone()]);
        slots.push(Slot { range, name: name.trim(), is_ordinary });
        at += piece.len();
    }
    slots
}

/// A cookie is a credential unless its name or its value shows that it is a setting.
pub(super) fn is_secret_cookie(name: &str, value: &str) -> bool {
    const LONGEST_WORD: usize = 11;
    let lower_name = name.to_ascii_lowercase();
    if Secrecy::of(name) != Secrecy::Ordinary || ["sess", "sid", "auth"].iter().any(|it| lower_name.contains(it)) {
        return true;
    }
    if lower_name == "tz" || PREFERENCES.iter().any(|it| lower_name.contains(it)) {
        return false;
    }
    template::references(value).next().is_some()
        || value.len() > LONGEST_WORD
        || value.contains(|c: char| c.is_ascii_digit())
}
