//! Reads the challenges of `WWW-Authenticate`.
//!
//! `http-auth` parses them. It gives up on a whole line at a byte outside of ASCII, or at a bare token such as that
//! of `Negotiate`, so it is given one challenge at a time, with those bytes percent-encoded.

use http_auth::ChallengeParser;
use percent_encoding::{AsciiSet, percent_decode_str, percent_encode};
use voiden_ls_model::Response;

/// Bytes outside of ASCII are always encoded.
const ENCODED: &AsciiSet = &AsciiSet::EMPTY.add(b'%');

/// One challenge of a `WWW-Authenticate` header.
pub(crate) struct Challenge {
    scheme: String,
    /// Values are the bytes that the server sent, since an answer has to repeat them exactly.
    parameters: Vec<(String, Vec<u8>)>,
}

impl Challenge {
    /// The challenges of a response. Those that are malformed, or that hold a bare token, are left out.
    pub(crate) fn all_in(response: &Response) -> Vec<Self> {
        response.challenges.iter().flat_map(|line| Self::parse(line)).collect()
    }

    pub(crate) fn parse(line: &[u8]) -> Vec<Self> {
        let line = percent_encode(line, ENCODED).to_string();
        let mut challenges = Vec::new();
        for text in separate(&line) {
            let Some(Ok(parsed)) = ChallengeParser::new(&text).next() else { continue };
            let mut parameters = Vec::new();
            for (name, value) in parsed.params {
                parameters.push((name.to_owned(), percent_decode_str(&value.to_unescaped()).collect()));
            }
            challenges.push(Self { scheme: parsed.scheme.to_owned(), parameters });
        }
        challenges
    }

    pub(crate) fn is(&self, scheme: &str) -> bool {
        self.scheme.eq_ignore_ascii_case(scheme)
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&[u8]> {
        self.parameters.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_slice())
    }
}

/// The text of each challenge. Commas separate both challenges and their parameters.
fn separate(line: &str) -> Vec<String> {
    let mut challenges: Vec<String> = Vec::new();
    for element in elements(line).into_iter().map(str::trim).filter(|it| !it.is_empty()) {
        let is_parameter = element.split_once('=').is_some_and(|(name, _)| !name.trim().contains([' ', '\t']));
        match challenges.last_mut() {
            Some(challenge) if is_parameter => challenge.extend([", ", element]),
            // Several spaces may follow the scheme, and the parser takes only one.
            _ => match element.split_once([' ', '\t']) {
                Some((scheme, rest)) => challenges.push(format!("{scheme} {}", rest.trim_start())),
                None => challenges.push(element.to_owned()),
            },
        }
    }
    challenges
}

/// Splits at the commas that are outside of quotes.
fn elements(line: &str) -> Vec<&str> {
    let mut elements = Vec::new();
    let (mut start, mut is_quoted, mut is_escaped) = (0, false, false);
    for (index, character) in line.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            ',' if !is_quoted => {
                elements.push(&line[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    elements.push(&line[start..]);
    elements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_challenge_is_found_whatever_stands_around_it() {
        for (line, realm) in [
            (&br#"Negotiate YII/+w==, Digest nonce="n", realm="a", NTLM"#[..], &b"a"[..]),
            (br#"Negotiate abc=,NTLM,, digest  realm = a , nonce="n""#, b"a"),
            (br#"Basic realm="x, Digest realm=\"no\"", Digest realm="a, \"b\" 100%41""#, br#"a, "b" 100%41"#),
            (br#"Odd a=b c, Digest realm="a", Odd @"#, b"a"),
            (b"Basic realm=\"\xff\", Digest realm=\"Caf\xe9\"", b"Caf\xe9"),
            ("Digest realm=\"商店\"".as_bytes(), "商店".as_bytes()),
        ] {
            let challenges = Challenge::parse(line);
            let digests: Vec<_> = challenges.iter().filter(|it| it.is("Digest")).collect();
            assert_eq!(digests.len(), 1, "{}", line.escape_ascii());
            assert_eq!(digests[0].parameter("Realm"), Some(realm), "{}", line.escape_ascii());
        }
    }

    #[test]
    fn a_line_that_is_cut_inside_its_realm_gives_no_realm() {
        let line = "Negotiate abc==, Digest realm=\"é\\\"é\"".as_bytes();
        for length in 0..line.len() {
            assert!(Challenge::parse(&line[..length]).iter().all(|it| it.parameter("realm").is_none()));
        }
    }
}
