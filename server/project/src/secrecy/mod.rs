//! What a name says about its value. One rule serves variables, headers, parameters and members.

mod words;

use std::cell::RefCell;
use std::collections::HashMap;
use words::{ORDINARY_AFTER, ORDINARY_BEFORE, ORDINARY_KEYS, SECRET_ENDINGS, SECRET_KEYS, SECRET_WORDS, VALUE_MEMBERS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Ordinary,
    /// The name is used for both, so the value decides.
    IfRandom,
    Secret,
}

impl Secrecy {
    /// The same few names come with each request and response, so the latest ones are remembered.
    pub fn of(name: &str) -> Self {
        const MAX_NAMES: usize = 512;
        const MAX_LENGTH: usize = 64;
        thread_local! {
            static KNOWN: RefCell<HashMap<String, Secrecy>> = RefCell::default();
        }
        if name.len() > MAX_LENGTH {
            return Self::by_words(name);
        }
        KNOWN.with_borrow_mut(|known| {
            if let Some(secrecy) = known.get(name) {
                return *secrecy;
            }
            if known.len() == MAX_NAMES {
                known.clear();
            }
            *known.entry(name.to_owned()).or_insert(Self::by_words(name))
        })
    }

    fn by_words(name: &str) -> Self {
        let spaced = spaced_words(name);
        let words: Vec<&str> = spaced.split_ascii_whitespace().collect();
        let is_constant = !name.contains(|c: char| c.is_lowercase());
        let by_word = (0..words.len()).map(|index| of_word(&words, index, is_constant));
        by_word.max().unwrap_or_default()
    }

    /// For a member of an object that has this secrecy.
    #[must_use]
    pub fn member(self, name: &str) -> Self {
        let inherited = match self {
            _ if VALUE_MEMBERS.iter().any(|it| it.eq_ignore_ascii_case(name)) => self,
            Self::Secret => Self::IfRandom,
            Self::IfRandom | Self::Ordinary => Self::Ordinary,
        };
        inherited.max(Self::of(name))
    }

    pub fn hides(self, value: &str) -> bool {
        match self {
            Self::Ordinary => false,
            Self::IfRandom => looks_random(value),
            Self::Secret => {
                !is_date(value) && !["true", "false", "null"].iter().any(|it| it.eq_ignore_ascii_case(value))
            }
        }
    }
}

/// Whether a text is a date such as `2026-03-01`, with or without a time.
fn is_date(text: &str) -> bool {
    let Some((date, time)) = text.split_at_checked(10) else { return false };
    date.bytes().enumerate().all(|(at, byte)| if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() })
        && time.bytes().all(|byte| byte.is_ascii_digit() || b"TZ :.+-".contains(&byte))
}

/// Whether the name alone marks a secret.
pub fn has_secret_name(name: &str) -> bool {
    Secrecy::of(name) == Secrecy::Secret
}

fn of_word(words: &[&str], index: usize, is_constant: bool) -> Secrecy {
    let word = words[index];
    let before = if index > 0 { words[index - 1] } else { "" };
    let after = &words[index + 1..];
    let secrecy = match word {
        "key" if before == "primary" || before == "secondary" => Secrecy::IfRandom,
        "key" | "keys" if ORDINARY_KEYS.contains(&before) || after == ["id"] => Secrecy::Ordinary,
        "key" | "keys" if before.ends_with("api") || SECRET_KEYS.contains(&before) => Secrecy::Secret,
        // `MAPS_KEY` and `X-Maps-Key` are nearly always credentials, where a member `maps_key` seldom is.
        "key" if index > 0 && (is_constant || words[0] == "x") => Secrecy::Secret,
        "key" | "keys" | "tokens" => Secrecy::IfRandom,
        "auth" if after.is_empty() && ["basic", "proxy"].contains(&before) => Secrecy::Secret,
        "auth" | "authentication" | "session" | "signature" | "sig" | "access" | "refresh" | "csrf" | "xsrf"
        | "sid" | "pat"
            if after.is_empty() =>
        {
            if word == "pat" && is_constant {
                Secrecy::Secret
            } else {
                Secrecy::IfRandom
            }
        }
        "code" | "codes" if ["recovery", "backup"].contains(&before) => Secrecy::Secret,
        "code" if ["device", "auth", "authorization"].contains(&before) => Secrecy::IfRandom,
        "verifier" if before == "code" => Secrecy::Secret,
        "assertion" if before == "client" => Secrecy::Secret,
        _ if is_constant && word.ends_with("pass") && !word.ends_with("bypass") && word != "compass" => Secrecy::Secret,
        "session" if after == ["id"] => Secrecy::Secret,
        "authorization" | "cookie" if after.is_empty() => Secrecy::Secret,
        "token" | "credential" if after == ["id"] => Secrecy::Ordinary,
        _ if SECRET_WORDS.contains(&word) => Secrecy::Secret,
        _ => match SECRET_ENDINGS.iter().find_map(|ending| word.strip_suffix(ending)) {
            Some(start) if start.ends_with("page") || ORDINARY_BEFORE.contains(&start) => Secrecy::Ordinary,
            Some(_) => Secrecy::Secret,
            None => Secrecy::Ordinary,
        },
    };
    if secrecy == Secrecy::Ordinary {
        return secrecy;
    }
    let is_fact = [after.first(), after.last()].into_iter().flatten().any(|word| ORDINARY_AFTER.contains(word));
    // A cursor is a token. `NEXT_AUTH_SECRET`, `PREVIOUS_PASSWORD` and `STATUS_PAGE_TOKEN` are no cursors.
    let is_service = is_constant && (before == "sync" || (before == "page" && index > 1 && words[index - 2] != "next"));
    let is_qualified = ORDINARY_BEFORE.contains(&before)
        && !is_service
        && (before == "existing" || !word.ends_with("secret"))
        && word != "password";
    if is_fact || is_qualified { Secrecy::Ordinary } else { secrecy }
}

/// In lower case, with a space wherever punctuation, a digit or a change of case ends a word.
fn spaced_words(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut spaced = String::with_capacity(name.len() + 4);
    for (index, &byte) in bytes.iter().enumerate() {
        let follows_lower = index > 0 && bytes[index - 1].is_ascii_lowercase();
        let leads_lower = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if !byte.is_ascii_alphabetic() || (byte.is_ascii_uppercase() && (follows_lower || leads_lower)) {
            spaced.push(' ');
        }
        if byte.is_ascii_alphabetic() {
            spaced.push(char::from(byte.to_ascii_lowercase()));
        }
    }
    // These are written as one word or as two.
    for (split, whole) in [("pass word", "password"), ("pass phrase", "passphrase")] {
        if spaced.contains(split) {
            spaced = spaced.replace(split, whole);
        }
    }
    spaced
}

/// Whether a text looks generated: a long run of letters and digits, and no word, file name or UUID.
pub fn looks_random(text: &str) -> bool {
    const SHORTEST_RUN: usize = 13;
    // Letters and digits take turns, unlike in `IMG20240101123456`.
    let is_mixed =
        |run: &str| run.as_bytes().windows(2).filter(|it| it[0].is_ascii_digit() != it[1].is_ascii_digit()).count() > 1;
    // Twilio's ids, which it calls `sid`, are two capitals and 32 hexadecimal digits.
    let is_id = text.len() == 34
        && text.bytes().take(2).all(|byte| byte.is_ascii_uppercase())
        && text.bytes().skip(2).all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    !is_id
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-%".contains(&byte))
        && text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= SHORTEST_RUN && is_mixed(run))
}

#[cfg(test)]
mod tests {
    use super::Secrecy;

    fn assert_all(expected: Secrecy, names: &str) {
        for name in names.split_whitespace() {
            assert_eq!(Secrecy::of(name), expected, "{name}");
        }
    }

    #[test]
    fn a_secret_word_counts_anywhere_in_a_name() {
        assert_all(
            Secrecy::Secret,
            "AWS_SECRET_ACCESS_KEY PRIVATE_KEY DB_PASS TOKEN_PROD Ocp-Apim-Subscription-Key clientSecret privateKey \
             api_key APIKey x-rapidapi-key refresh_token authtoken password2 user[password] passWord MAPS_KEY jwt \
             password_reset_token NEXT_AUTH_SECRET secret_id JSESSIONID Proxy-Authorization previous_password \
             STATUS_PAGE_TOKEN SYNC_TOKEN GITHUB_PAT PGPASS BASIC_AUTH client_assertion recovery_codes code_verifier",
        );
    }

    #[test]
    fn ordinary_names_stay_ordinary() {
        assert_all(
            Secrecy::Ordinary,
            "token_type nextPageToken nextpagetoken max_tokens passwordPolicy sort_key SORT_KEY author TOKEN_URL \
             Idempotency-Key Access-Control-Allow-Credentials WWW-Authenticate auth_type tokenizer secretary bypass \
             access_token_expires_in AWS_ACCESS_KEY_ID publicKey keyboard password_last_changed SSH_AUTH_SOCK \
             addTokenTo password_last_used token_owner tokenAddress credential_id nextForwardToken NEXT_PAGE_TOKEN \
             PAGE_TOKEN syncToken stop_token existingSecret include_credentials BYPASS pass_percentage",
        );
    }

    #[test]
    fn under_a_doubtful_name_the_value_decides() {
        assert_all(
            Secrecy::IfRandom,
            "key maps_key tokens session signature access refresh X-CSRF sid PrimaryKey device_code",
        );
        assert!(Secrecy::IfRandom.hides("9944b09199c62bcf9418ad846dd0e4bb"));
        for ordinary in [
            "PROJ-123",
            "SM9944b09199c62bcf9418ad846dd0e4bb",
            "summer-sale-2024-europe",
            "550e8400-e29b-41d4-a716-446655440000",
            "a1b2c3d4e5f6a7.png",
            "photos/IMG20240101123456",
        ] {
            assert!(!Secrecy::IfRandom.hides(ordinary), "{ordinary}");
        }
    }
}
