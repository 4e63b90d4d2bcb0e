//! Finds secrets in any text: the value behind a secret's name, and whatever has a secret's shape.
//!
//! It reads URLs, forms, XML, YAML and JSON alike, also where they are cut off or still hold references.

use super::{Secrets, markup, shapes};
use std::ops::Range;
use voiden_ls_format::template;
use voiden_ls_project::Secrecy;

/// How far to look for the end of a tag, or of a value under an ambiguous name.
const REACH: usize = 256;

/// A secret that a text shows to be one, by its name or its shape.
#[derive(Clone, Debug, PartialEq)]
pub struct SecretMatch<'a> {
    pub range: Range<usize>,
    /// What it is called, or else what kind of secret it is.
    pub name: &'a str,
}

/// The secrets that `text` spells out, in order.
pub fn find_secrets(text: &str) -> Vec<SecretMatch<'_>> {
    let mut found = find_places(text);
    found.retain(|it| is_literal(&text[it.range.clone()]));
    found
}

/// Whether a value is long enough to be masked, and is neither a reference nor masked already.
pub(super) fn is_literal(value: &str) -> bool {
    Secrets::is_long_enough(value) && template::references(value).next().is_none()
}

/// Finds what [`find_secrets`] does, and also the short values and the references that stand in a secret's place.
pub(super) fn find_places(text: &str) -> Vec<SecretMatch<'_>> {
    let mut found = named_values(text);
    found.extend(markup::labelled_values(text));
    found.extend(shapes::find(text).into_iter().map(|(range, name)| SecretMatch { range, name }));
    found.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end)));
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

fn named_values(text: &str) -> Vec<SecretMatch<'_>> {
    let mut found = Vec::new();
    // Most values of headers and members have nothing that could follow a name.
    if !text.bytes().any(|byte| b":=<&%".contains(&byte)) {
        return found;
    }
    // In `name: DB_PASS` and then `value: ...`, one pair names the next.
    let mut label = None;
    // In a program or a GraphQL query, a word without quotes is a variable, a type or an alias.
    let is_code = text.contains("{\n") || text.contains("{\r\n");
    let mut at = 0;
    while let Some(skipped) = text[at..].find(|c: char| c.is_ascii_alphabetic()) {
        let start = at + skipped;
        let word = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"_-.[]%".contains(c)).next();
        let word = word.unwrap_or_default();
        at = start + word.len();
        found.extend(in_encoded_query(word, start));
        let Some(syntax) = Syntax::around(&text[..start], &text[at..]) else { continue };
        let name = label.take().filter(|_| word == "value" || word == "content").unwrap_or(word);
        let is_signature = syntax.is_in_url && is_signature_name(name);
        let secrecy = match name {
            _ if is_signature => Secrecy::Secret,
            "code" if syntax.is_in_url => Secrecy::IfRandom,
            _ => Secrecy::of(name),
        };
        if secrecy == Secrecy::Ordinary && word != "name" {
            continue;
        }
        let rest = &text[at + syntax.length..];
        let Some(value) = syntax.value_in(if secrecy == Secrecy::Secret { rest } else { start_of(rest) }) else {
            continue;
        };
        let is_word = value.chars().all(|c| c.is_ascii_alphabetic() || "$_!,".contains(c));
        if matches!(syntax.ending, ValueSyntax::Line) && is_word && (is_code || value.starts_with('$')) {
            continue;
        }
        if secrecy.hides(value) {
            let value_start = at + syntax.length;
            at = value_start + value.len();
            found.push(SecretMatch { range: value_start + scheme_length(value)..at, name });
        } else if word == "name" || word == "key" {
            label = Some(value);
            at += syntax.length + if matches!(syntax.ending, ValueSyntax::Quote(_)) { value.len() } else { 0 };
        }
    }
    found
}

/// The secrets in a word such as `2Fa%3Faccess_token%3Dabcdef`, which stands at `start`.
fn in_encoded_query(word: &str, start: usize) -> Vec<SecretMatch<'_>> {
    let mut found = Vec::new();
    let mut at = start;
    for pair in word.split("%26") {
        if let Some((before, value)) = pair.split_once("%3D") {
            let name = before.rsplit("%3F").next().unwrap_or(before);
            if Secrecy::of(name).hides(value) {
                found.push(SecretMatch { range: at + pair.len() - value.len()..at + pair.len(), name });
            }
        }
        at += pair.len() + "%26".len();
    }
    found
}

fn start_of(text: &str) -> &str {
    (0..=REACH.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

fn is_signature_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "sig" || name.ends_with("signature")
}

/// The length of a leading `Bearer ` or `Basic `, which is no secret.
pub(super) fn scheme_length(value: &str) -> usize {
    let is_scheme = |word: &str| ["bearer", "basic", "token"].iter().any(|it| it.eq_ignore_ascii_case(word));
    value.split_once(' ').filter(|(word, _)| is_scheme(word)).map_or(0, |(word, _)| word.len() + 1)
}

/// How a value follows its name.
struct Syntax {
    /// The length of what stands between the two.
    length: usize,
    ending: ValueSyntax,
    is_in_url: bool,
}

/// The syntax around a named value, which tells where the value ends.
#[derive(Clone, Copy)]
enum ValueSyntax {
    Quote(&'static str),
    /// A parameter: `name=value&`.
    Parameter,
    /// A line: `name: value`, alone on its line.
    Line,
    /// A number in JSON: `"name": 123456,`.
    Number,
    /// A cell: `row: [name, value]`.
    Cell,
    /// An escaped tag: `&lt;name&gt;value&lt;`.
    EscapedTag,
    /// Character data: `<name><![CDATA[value]]>`.
    CharacterData,
    /// A tag: `<name>value<`.
    Tag,
}

impl Syntax {
    /// Tells the syntax from the texts around a word. Gives nothing if the word between these two texts is no name of a
    /// value.
    fn around(before: &str, after: &str) -> Option<Self> {
        let syntax = |rest: &str, ending| {
            let is_in_url = before.ends_with(['?', '&']) || before.ends_with("&amp;");
            Some(Self { length: after.len() - rest.len(), ending, is_in_url })
        };
        let without_prefix =
            before.strip_suffix(':').map(|it| it.trim_end_matches(|c: char| c.is_alphanumeric() || c == '-'));
        if without_prefix.unwrap_or(before).ends_with('<') && after.starts_with(|c: char| c == '>' || c.is_whitespace())
        {
            let end = start_of(after).find('>').filter(|end| !after[..*end].ends_with('/'))?;
            let content = &after[end + 1..];
            return match content.strip_prefix("<![CDATA[") {
                Some(data) => syntax(data, ValueSyntax::CharacterData),
                None => syntax(content, ValueSyntax::Tag),
            };
        }
        if let Some(content) = after.strip_prefix("&gt;").filter(|_| before.ends_with("&lt;")) {
            return syntax(content, ValueSyntax::EscapedTag);
        }
        let unquoted = QUOTES.iter().find_map(|quote| after.strip_prefix(quote));
        let rest = unquoted.unwrap_or(after).trim_start_matches(' ');
        let is_row = before.trim_end_matches(['"', '\'', ' ']).ends_with("row: [");
        let value = rest.strip_prefix(if is_row { &[','][..] } else { &[':', '='] })?.trim_start_matches(' ');
        if let Some(quote) = QUOTES.iter().find(|quote| value.starts_with(**quote)) {
            return syntax(&value[quote.len()..], ValueSyntax::Quote(quote));
        }
        let starts_line = || before.trim_end_matches([' ', '-']).chars().next_back().is_none_or(|last| last == '\n');
        match after.as_bytes() {
            _ if is_row => syntax(value, ValueSyntax::Cell),
            [b'=', ..] => syntax(&after[1..], ValueSyntax::Parameter),
            [b':', b' ', ..] | [b' ', b'=', b' ', ..] if starts_line() => syntax(value, ValueSyntax::Line),
            // As in `curl -H "X-Api-Key: value"`.
            [b':', b' ', ..] if before.ends_with("-H \"") => syntax(value, ValueSyntax::Quote("\"")),
            [b':', b' ', ..] if before.ends_with("-H '") => syntax(value, ValueSyntax::Quote("'")),
            _ if unquoted.is_some() => syntax(value, ValueSyntax::Number),
            _ => None,
        }
    }

    /// The value that `text` starts with.
    fn value_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let until = |is_end: &dyn Fn(char) -> bool| text.split(is_end).next().unwrap_or(text);
        let whole_reference = || {
            let end = start_of(text).find("}}").filter(|_| text.starts_with("{{"))?;
            Some(&text[..end + 2])
        };
        match self.ending {
            ValueSyntax::Quote(quote) => Some(&text[..closing_quote(text, quote)]),
            ValueSyntax::Parameter => {
                whole_reference().or(Some(until(&|c| c.is_whitespace() || "&;#\"'<>`\\".contains(c))))
            }
            ValueSyntax::Line => {
                let line = until(&|c| c == '\r' || c == '\n');
                let line = line.split(" #").next().unwrap_or(line).trim_end();
                let is_one_word = !line[scheme_length(line)..].contains(' ') && !line.starts_with(['[', '|', '>']);
                is_one_word.then_some(line)
            }
            ValueSyntax::Number => whole_reference().or(Some(until(&|c| !c.is_ascii_digit()))),
            ValueSyntax::Cell => Some(until(&|c| ",]\r\n".contains(c)).trim_end()),
            ValueSyntax::EscapedTag => start_of(text).split_once("&lt;/").map(|(content, _)| content),
            ValueSyntax::CharacterData => text.split("]]>").next(),
            ValueSyntax::Tag => Some(until(&|c| c == '<')).filter(|content| text[content.len()..].starts_with("</")),
        }
    }
}

/// The first is a quote inside a JSON string.
const QUOTES: [&str; 3] = ["\\\"", "\"", "'"];

/// Where the value ends: at its quote, or else with its line.
fn closing_quote(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == '\n' || text[index..].starts_with(quote) {
            return index;
        }
        if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    /// `«` and `»` mark what has to be found, and nothing else may be.
    fn check(marked: &str) {
        let text = marked.replace(['«', '»'], "");
        let mut remarked = text.clone();
        for found in super::find_secrets(&text).iter().rev() {
            remarked.insert(found.range.end, '»');
            remarked.insert(found.range.start, '«');
        }
        assert_eq!(remarked, marked);
    }

    #[test]
    fn a_value_is_found_by_its_name_in_each_notation() {
        check("https://h/a?sort_key=created&access_token=«abc.def»&X-Amz-Signature=«abcdef»#id_token=«uvwxyz»");
        check("user%5Bpassword%5D=«p%40ssword»&token_type=bearer&token=short");
        check(r#"{"id": {{ID}}, "password": "«a\"b cdef»", "pin_secret": «123456», "pass": "{{PW}}"}"#);
        check(r#"log {\"clientSecret\":\"«abcdef»\"}"#);
        check("<a><w:Password Type=\"x\">«ab cdef»</w:Password><token><![CDATA[«abc<def»]]></token><secret/>later</a>");
        check("user: annabel\n  api_key: «abcdef»\nAuthorization: Basic «YWJjZGVm»\npassword: is too short");
        check(r#"<input name="csrf_token" value="«abcdef»"><input name="city" value="Lisbon">"#);
        check(r#"mutation { login(password: "«abcdef»", author: "Annabel") }"#);
        check(
            "<S-E:Password>«abcdef»</S-E:Password><w:Password\n T='x'>«abcdef»</w:Password> &lt;token&gt;«abcdef»&lt;/token&gt;",
        );
        check(
            "<entry key='password'>«abcdef»</entry><token>\n<value>«abcdef»</value></token><p name='city'>Lisbon</p>",
        );
        check(
            r#"<input value="«abcdef»" type="hidden" name="authenticity_token"><P Name="password" Value="«abcdef»"/>"#,
        );
        check("password: «abcdef1» # prod\naws_secret_access_key = «abcdef1»\n- name: DB_PASS\n  value: «abcdef»");
        check("- row: [password, «@abcdef1»]\n- row: [\"X-Api-Key\", «abcdef1»\nrequired: [password, username]");
        check(
            "curl -u ann:«abcdef1» -H 'X-Api-Key: «abcdef2»' h/cb?code=«4f3a9b1c8d7e6f5a»&next=%2Fa%3Ftoken%3D«abcdef»%26b",
        );
        check("mutation {\n  login(\n    password: $password\n  ) {\n    token: accessToken\n  }\n} ?code=summer");
        check("invalid token: expired; var token = getToken();");
    }

    #[test]
    fn a_value_is_found_by_its_shape() {
        check("see «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln». A cursor is eyJwYWdlIjoyLCJzaXplIjo1MH0");
        check("«-----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY-----» -----BEGIN PUBLIC KEY-----");
        check(&format!("«ghp_{0}» «sk-proj-{0}» task-{0} npm_config_user_agent_2", "a1".repeat(18)));
        check("postgres://ann:«hunter22»@db:5432/x and http://db:5432/a@b");
        check("http://ann:«abc#d/ef»@h/ and https://hooks.slack.com/services/«T01/B02/a1b2c3d4e5f6a7b8»");
        check("[[\"a\", \"Basic «YW5uOmh1bnRlcjI=»\"]] Basic information");
        check("got Bearer «abc12345», but not Bearer authentication");
    }
}
