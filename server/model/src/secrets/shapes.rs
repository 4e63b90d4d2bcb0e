//! Secrets that can be told by their own form, whatever they are called.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::ops::Range;
use std::sync::LazyLock;

const JWT: &str = "eyJ";
const PEM: &str = "-----BEGIN ";
const AUTHORITY: &str = "://";
const BEARER: &str = "Bearer ";
const BASIC: &str = "Basic ";
/// How a curl command is given a login.
const USER_FLAGS: [&str; 2] = [" -u ", " --user "];
/// Where the rest of the path is the credential.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];
/// How the tokens of well-known providers start.
const PREFIXES: [&str; 33] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "rk_test_",
    "whsec_",
    "sk-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxr-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "GOCSPX-",
    "npm_",
    "pypi-",
    "hf_",
    "SG.",
    "shpat_",
    "dop_v1_",
    "hvs.",
    "lin_api_",
    "dckr_pat_",
];
/// How much has to follow a prefix.
const SHORTEST_TAIL: usize = 16;

static STARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    // Anything faster takes longer to build than a whole run does.
    builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostLongest).prefilter(false);
    builder
        .build([JWT, PEM, AUTHORITY, BEARER, BASIC].into_iter().chain(USER_FLAGS).chain(WEBHOOKS).chain(PREFIXES))
        .expect("these are few and short")
});

/// Finds the secrets that have a known shape, in order, each with a name for it.
pub(super) fn find(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    // Looking again at what a near miss covered would take quadratic time.
    let mut seen = 0;
    for start in STARTS.find_iter(text) {
        let (at, rest) = (start.start(), &text[start.end()..]);
        if at < seen {
            continue;
        }
        let (secret, name) = match &text[start.range()] {
            PEM => (private_key_length(&text[at..]).map(|length| at..at + length), "PRIVATE_KEY"),
            AUTHORITY => (password_in(rest).map(|it| start.end() + it.start..start.end() + it.end), "PASSWORD"),
            BEARER => {
                let token = run_of(rest, "-_.~+/=");
                let is_token = token.len() >= 8 && token.contains(|c: char| c.is_ascii_digit());
                (is_token.then(|| start.end()..start.end() + token.len()), "TOKEN")
            }
            BASIC => {
                let encoded = run_of(rest, "+/=");
                let login = STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                (
                    login.filter(|login| login.contains(':')).map(|_| start.end()..start.end() + encoded.len()),
                    "AUTH_TOKEN",
                )
            }
            flag if USER_FLAGS.contains(&flag) => {
                let login = rest.split(char::is_whitespace).next().unwrap_or_default().trim_end_matches(['"', '\'']);
                (login.find(':').map(|colon| start.end() + colon + 1..start.end() + login.len()), "PASSWORD")
            }
            hook if WEBHOOKS.contains(&hook) => {
                let path = run_of(rest, "/-_");
                ((path.len() >= SHORTEST_TAIL).then(|| start.end()..start.end() + path.len()), "WEBHOOK_SECRET")
            }
            _ if !starts_word(&text[..at]) => continue,
            prefix => {
                let has_dots = prefix == JWT || prefix.ends_with('.');
                let tail = run_of(rest, if has_dots { "-_." } else { "-_" }).trim_end_matches('.');
                seen = start.end() + tail.len();
                (is_token(prefix, tail).then_some(at..seen), "TOKEN")
            }
        };
        if let Some(secret) = secret {
            seen = secret.end;
            found.push((secret, name));
        }
    }
    found
}

/// Whether a word can start after this text, also behind `%20` and `\n`.
fn starts_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'%', _, _] | [.., b'\\', _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

fn run_of<'a>(text: &'a str, punctuation: &str) -> &'a str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !punctuation.contains(c)).next().unwrap_or(text)
}

fn is_token(prefix: &str, tail: &str) -> bool {
    let is_generated = |run: &str| {
        run.len() >= SHORTEST_TAIL
            && (run.contains(|c: char| c.is_ascii_digit()) || run.contains(|c: char| c.is_ascii_uppercase()))
    };
    match prefix {
        JWT => tail.len() >= SHORTEST_TAIL && tail.matches('.').count() >= 2,
        "AKIA" | "ASIA" => tail.len() == 16 && tail.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit()),
        // Names start with these too, as in `npm_config_cache` and `sk-learn-tutorial-2`.
        "npm_" | "hf_" | "sk-" | "pypi-" => tail.split(['-', '_']).any(is_generated),
        _ => tail.len() >= SHORTEST_TAIL,
    }
}

/// A key that has been cut off reaches to the end of the text.
fn private_key_length(text: &str) -> Option<usize> {
    let label = run_of(&text[PEM.len()..], " ");
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let last_line = format!("-----END {label}-----");
    let whole = text.find(&last_line).map(|end| end + last_line.len());
    let first_line = PEM.len() + label.len() + "-----".len();
    let content = run_of(text.get(first_line..)?, "+/=\r\n\\ ");
    whole.or((content.len() >= SHORTEST_TAIL).then_some(first_line + content.trim_end().len()))
}

/// The place of the password in `user:password@host`.
fn password_in(authority: &str) -> Option<Range<usize>> {
    let rest = authority.split(|c: char| c.is_whitespace() || "\"'<>`".contains(c)).next()?;
    let authority = rest.split(['/', '?', '#']).next()?;
    // A password with a `/` or a `#` that is not encoded ends the authority early, in what is no port.
    let (_, port) = authority.rsplit_once(':')?;
    let has_no_port = !port.bytes().all(|byte| byte.is_ascii_digit()) && !port.contains(['{', ']']);
    let (login, _) = authority.rsplit_once('@').or(rest.split_once('@').filter(|_| has_no_port))?;
    let (user, password) = login.split_once(':')?;
    Some(if password.is_empty() { 0..user.len() } else { user.len() + 1..login.len() })
}
