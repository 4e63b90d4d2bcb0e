use fake::faker::internet::en::{DomainSuffix, FreeEmailProvider, IPv4, IPv6};
use fake::faker::name::en::LastName;

use super::person;
use super::string::{DIGITS, LOWER, UPPER};
use crate::arguments::{Arguments, MAX_COUNT};
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) fn username(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let first = login_part(&person::first_name(source, arguments)?);
    let last = login_part(&person::last_name(source, arguments)?);
    if let Some((name, _)) = [("firstName", &first), ("lastName", &last)].iter().find(|(_, part)| part.is_empty()) {
        return Err(arguments.error(format!("`{name}` must contain a letter or a digit")));
    }
    // The number makes it unlikely that two runs sign up the same user.
    Ok(format!("{first}{}{last}{}", source.word(". _"), source.within(1..=9999)))
}

fn login_part(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect()
}

pub(crate) fn email(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let provider = match arguments.text("provider")? {
        Some(provider) => provider.to_owned(),
        None => source.fake(FreeEmailProvider()),
    };
    Ok(format!("{}@{provider}", username(source, arguments)?))
}

pub(crate) fn example_email(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    Ok(format!("{}@example.{}", username(source, arguments)?, source.word("com net org")))
}

pub(crate) fn password(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let length = arguments.integer("length", 1..=MAX_COUNT)?.unwrap_or(15);
    let prefix = arguments.text("prefix")?.unwrap_or_default();
    let remaining = length - prefix.chars().count() as i64;
    if remaining < 0 {
        return Err(arguments.error(format!("`prefix` must not be longer than `length` ({length})")));
    }
    let rest = if arguments.flag("memorable")?.unwrap_or(false) {
        let sounds = ["bcdfghjklmnprstvwz", "aeiou"].into_iter().cycle().take(remaining as usize);
        sounds.map(|letters| source.characters(letters, 1)).collect()
    } else {
        source.characters(&[LOWER, UPPER, DIGITS, "_"].concat(), remaining)
    };
    Ok(format!("{prefix}{rest}"))
}

pub(crate) fn domain_word(source: &mut RandomSource) -> String {
    login_part(&source.fake(LastName()))
}

pub(crate) fn domain_name(source: &mut RandomSource) -> String {
    format!("{}.{}", domain_word(source), source.fake(DomainSuffix()))
}

pub(crate) fn url(source: &mut RandomSource) -> String {
    format!("https://{}/", domain_name(source))
}

pub(crate) fn ipv6(source: &mut RandomSource) -> String {
    source.fake(IPv6()).to_lowercase()
}

/// The `IP` of `fake` ignores the generator it is given, so a seed would not repeat it.
pub(crate) fn ip(source: &mut RandomSource) -> String {
    if source.chance(0.5) { source.fake(IPv4()) } else { ipv6(source) }
}
