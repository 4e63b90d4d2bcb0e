//! Reads a `curl` command as a section that sends the same request.

mod options;
mod shell;

use crate::draft::{Body, Draft, Field, Pairs, path_of};
use crate::template;

const FORM: &str = "application/x-www-form-urlencoded";
const JSON: &str = "application/json";

/// Whether a line starts a command, perhaps behind a prompt.
pub fn starts(line: &str) -> bool {
    line.trim_start().trim_start_matches("$ ").starts_with("curl ")
}

/// Reads the command that `text` starts with, and gives its length. An error says why it cannot be carried over.
pub fn parse(text: &str) -> Result<(Draft, usize), String> {
    let command = text.trim_start_matches('\u{feff}').trim_start().trim_start_matches("$ ");
    let (words, length) = shell::words(command)?;
    Ok((from_words(&words)?, text.len() - command.len() + length))
}

/// Like [`parse`], for a text that must hold nothing else.
pub fn parse_whole(text: &str) -> Result<Draft, String> {
    let (draft, length) = parse(text)?;
    let is_whole = text[length..].trim().is_empty();
    is_whole
        .then_some(draft)
        .ok_or_else(|| "more follows the command; end each of its lines but the last with `\\`".into())
}

/// The words of a command that a shell has split already. The first may be `curl`.
pub fn from_words(words: &[String]) -> Result<Draft, String> {
    let mut command = Command::default();
    let arguments = words.split_first().filter(|(first, _)| *first == "curl").map_or(words, |(_, rest)| rest);
    options::read(arguments)?.into_iter().try_for_each(|(name, value)| command.apply(name, value))?;
    command.finish()
}

#[derive(Default)]
struct Command {
    draft: Draft,
    implied_method: Option<&'static str>,
    /// The values of `--data` and its like, as they go on the wire.
    data: Vec<String>,
    files: Vec<String>,
    parts: Vec<(String, Field)>,
    query: Vec<String>,
    is_json: bool,
    data_is_query: bool,
    user: Option<String>,
    auth_type: Option<&'static str>,
}

impl Command {
    fn apply(&mut self, option: &'static str, value: String) -> Result<(), String> {
        let draft = &mut self.draft;
        self.is_json |= option == "json";
        match option {
            "request" => draft.method = value,
            "head" => self.implied_method = Some("HEAD"),
            "get" => self.data_is_query = true,
            "url" if draft.url.is_empty() => draft.url = value,
            "url" => return Err("it has two URLs, or a value with spaces that is not in quotes".to_owned()),
            "url-query" => self.query.push(url_encoded(&value)?),
            "header" => draft.headers.extend(header(&value)?),
            "user-agent" => draft.headers.push(("User-Agent".to_owned(), value)),
            "referer" => draft.headers.push(("Referer".to_owned(), value)),
            "cookie" if value.contains('=') => draft.headers.push(("Cookie".to_owned(), value)),
            "cookie" => return Err("it reads cookies from a file; write them as `name=value`".to_owned()),
            "data-raw" => self.data.push(value),
            "data-urlencode" => self.data.push(url_encoded(&value)?),
            "data" | "data-ascii" | "data-binary" | "json" => match value.strip_prefix('@') {
                Some(path) => self.files.push(file(path)?),
                None => self.data.push(value),
            },
            "upload-file" => {
                self.implied_method = Some("PUT");
                self.files.push(file(&value)?);
            }
            "form" | "form-string" => self.parts.push(part(&value, option == "form")?),
            "user" => self.user = Some(value),
            "basic" | "digest" | "ntlm" => self.auth_type = Some(option),
            "netrc" => draft.auth = Some(("netrc", Vec::new())),
            "oauth2-bearer" => draft.auth = Some(("bearer", vec![("token".to_owned(), value)])),
            "insecure" => draft.options.push(("disable_tls_verification".to_owned(), "true".to_owned())),
            "max-time" => draft.options.push(("timeout".to_owned(), value + "s")),
            _ => unreachable!("`--{option}` is listed as meaningful"),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Draft, String> {
        if self.draft.url.is_empty() {
            return Err("it has no URL".to_owned());
        }
        if let Some((user, url)) = without_user(&self.draft.url) {
            (self.user, self.draft.url) = (self.user.or(Some(user)), url);
        }
        if let (Some("PUT"), [path]) = (self.implied_method, &self.files[..]) {
            self.draft.url.extend(path.rsplit('/').next().filter(|_| self.draft.url.ends_with('/')));
        }
        if self.data_is_query {
            self.query.append(&mut self.data);
        }
        for query in &self.query {
            self.draft.url += &format!("{}{query}", if self.draft.url.contains('?') { '&' } else { '?' });
        }
        if let Some(user) = &self.user {
            let (name, password) =
                user.split_once(':').ok_or("curl would ask for the password; write `name:password`")?;
            let rows = [("username", name), ("password", password)].map(|(key, value)| (key.into(), value.into()));
            self.draft.auth = Some((self.auth_type.unwrap_or("basic"), rows.into()));
        }
        self.draft.body = self.body()?;
        let mut draft = self.draft;
        if draft.method.is_empty() {
            draft.method = self.implied_method.unwrap_or(if draft.body == Body::None { "GET" } else { "POST" }).into();
        }
        draft.label = format!("{} {}", draft.method, path_of(&draft.url));
        Ok(draft)
    }

    fn body(&mut self) -> Result<Body, String> {
        let data = self.data.join(if self.is_json { "" } else { "&" });
        let has_other_type = self.draft.header("content-type").is_some_and(|it| !it.starts_with(FORM));
        let body = match (self.data.len(), &self.files[..], self.parts.len()) {
            (0, [], 0) => return Ok(Body::None),
            (0, [], _) => {
                // The boundary belongs to the new form.
                self.draft.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
                return Ok(Body::Multipart(std::mem::take(&mut self.parts)));
            }
            (0, [path], 0) if self.implied_method == Some("PUT") => return Ok(Body::File(path.clone())),
            (0, [path], 0) => Body::File(path.clone()),
            (_, [], 0) => match form_fields(&data) {
                Some(fields) if !self.is_json && !has_other_type => return Ok(Body::Form(fields)),
                _ => Body::Text(data),
            },
            _ => return Err("it has several kinds of body; keep one".to_owned()),
        };
        let defaults = [("Content-Type", if self.is_json { JSON } else { FORM }), ("Accept", JSON)];
        for (name, value) in defaults.into_iter().take(1 + usize::from(self.is_json)) {
            if self.draft.header(name).is_none() {
                self.draft.headers.push((name.to_owned(), value.to_owned()));
            }
        }
        Ok(body)
    }
}

/// The `name:password` ahead of a URL's host, and the URL without it.
fn without_user(url: &str) -> Option<(String, String)> {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |index| index + 3));
    let (user, _) = rest.split(['/', '?', '#']).next()?.rsplit_once('@')?;
    let decoded = percent_encoding::percent_decode_str(user).decode_utf8_lossy();
    let colon = if user.contains(':') { "" } else { ":" };
    Some((format!("{decoded}{colon}"), format!("{scheme}{}", &rest[user.len() + 1..])))
}

/// Nothing for `Name:`, which only takes away one of curl's own headers, and for the length, which is worked out.
fn header(line: &str) -> Result<Option<(String, String)>, String> {
    match (line.split_once(':'), line.strip_suffix(';')) {
        (Some((name, value)), _) if value.trim().is_empty() || name.eq_ignore_ascii_case("content-length") => Ok(None),
        (Some((name, value)), _) => Ok(Some((name.trim().to_owned(), value.trim().to_owned()))),
        (None, Some(name)) => Ok(Some((name.to_owned(), String::new()))),
        (None, None) => Err("a header is not `Name: value`".to_owned()),
    }
}

fn file(path: &str) -> Result<String, String> {
    if path == "-" { Err("it reads its body from standard input; name a file".to_owned()) } else { Ok(path.to_owned()) }
}

fn part(assignment: &str, may_be_file: bool) -> Result<(String, Field), String> {
    let (name, value) = assignment.split_once('=').ok_or("a form field is not `name=value`")?;
    let unquoted = |text: &str| match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(inner) => Ok(inner.replace("\\\"", "\"").replace("\\\\", "\\")),
        None if text.contains(';') || text.starts_with('<') => {
            Err(format!("the form field `{name}` uses `;` or `<`, which a row has no place for; leave that part out"))
        }
        None => Ok(text.to_owned()),
    };
    let field = match value.strip_prefix('@') {
        _ if !may_be_file => Field::Text(value.to_owned()),
        Some(path) => {
            // The type that a section sends anyway.
            let is_usual =
                |(path, given): &(&str, &str)| mime_guess::from_path(path.trim_matches('"')).first_raw() == Some(given);
            Field::File(file(&unquoted(path.split_once(";type=").filter(is_usual).map_or(path, |(path, _)| path))?)?)
        }
        None => Field::Text(unquoted(value)?),
    };
    Ok((name.to_owned(), field))
}

/// What `--data-urlencode` sends. Variables stay readable, so that they are still filled in.
fn url_encoded(argument: &str) -> Result<String, String> {
    let (name, value) = match argument.split_once('=') {
        Some(("", value)) => (String::new(), value),
        Some((name, value)) => (format!("{name}="), value),
        None if argument.contains('@') => return Err("it encodes the text of a file; write that text itself".into()),
        None => (String::new(), argument),
    };
    let (mut encoded, mut done) = (name, 0);
    for reference in template::references(value) {
        encoded.extend(form_urlencoded::byte_serialize(&value.as_bytes()[done..reference.span.start]));
        encoded.push_str(&value[reference.span.range()]);
        done = reference.span.end;
    }
    encoded.extend(form_urlencoded::byte_serialize(&value.as_bytes()[done..]));
    Ok(encoded)
}

/// The fields of a form, if a table can hold each of them as it is.
fn form_fields(data: &str) -> Option<Pairs> {
    let fields: Pairs = form_urlencoded::parse(data.as_bytes()).into_owned().collect();
    let is_kept = |text: &str| text.trim() == text && !text.contains(char::REPLACEMENT_CHARACTER);
    let is_form =
        data.split('&').all(|field| field.contains('=')) && !data.starts_with(['[', '<']) && !data.starts_with("{\"");
    (is_form && fields.iter().all(|(name, value)| !name.is_empty() && is_kept(name) && is_kept(value)))
        .then_some(fields)
}
