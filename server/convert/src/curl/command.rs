//! What the options of one command mean.

use super::data::Data;
use super::form::{self, Part};
use super::headers::Headers;
use super::{Variables, glob};
use voiden_ls_model::auth::Auth;
use voiden_ls_model::plan::{Body, Pair, Plan};
use voiden_ls_model::request::address::path_of;
use voiden_ls_model::write::NewSection;

const FORM: &str = "application/x-www-form-urlencoded";
const JSON: &str = "application/json";

/// A section for each request that these options make.
pub(super) fn sections(options: &[(&'static str, String)], variables: &Variables) -> Result<Vec<NewSection>, String> {
    let mut command = Command::default();
    for (name, value) in options {
        command.apply(name, value.clone(), variables)?;
    }
    let patterns = std::mem::take(&mut command.urls);
    if patterns.is_empty() {
        return Err("it has no URL".to_owned());
    }
    if patterns.len() > 1 && !patterns.iter().all(|url| url.contains("://") || url.starts_with("{{")) {
        return Err("it has two URLs, one without a scheme, or a value with spaces that is not in quotes".to_owned());
    }
    let mut sections = Vec::new();
    for pattern in patterns {
        let urls = if command.has_literal_urls { vec![pattern] } else { glob::expand(&pattern)? };
        for url in urls {
            sections.push(command.clone().section_for(&url, variables)?);
        }
    }
    Ok(sections)
}

/// The options of one command, gathered but not yet weighed against each other.
#[derive(Clone, Default)]
struct Command {
    method: String,
    implied_method: Option<&'static str>,
    urls: Vec<String>,
    has_literal_urls: bool,
    headers: Headers,
    cookies: Vec<String>,
    /// The rows of the `options-table`.
    options: Vec<Pair>,
    /// The values of `--data` and its like.
    data: Vec<Data>,
    files: Vec<String>,
    parts: Vec<Part>,
    query: Vec<Data>,
    is_json: bool,
    data_is_query: bool,
    user: Option<String>,
    /// The auth type that goes with `user`.
    user_auth_type: Option<&'static str>,
    /// An auth type that takes no user, with its rows.
    other_auth: Option<(&'static str, Vec<Pair>)>,
}

impl Command {
    fn apply(&mut self, option: &'static str, value: String, variables: &Variables) -> Result<(), String> {
        self.is_json |= option == "json";
        match option {
            "request" => self.method = value,
            "head" => self.implied_method = Some("HEAD"),
            "get" => self.data_is_query = true,
            "url" => self.urls.push(value),
            "globoff" => self.has_literal_urls = true,
            "url-query" => self.query.push(Data::encoded(&value, variables)?),
            "header" => self.headers.add_line(&value)?,
            "user-agent" => self.headers.set_default("User-Agent", value),
            "referer" => self.headers.set_default("Referer", value.trim_end_matches(";auto").to_owned()),
            "range" if value.contains('-') => self.headers.set_default("Range", format!("bytes={value}")),
            "range" => self.headers.set_default("Range", format!("bytes={value}-")),
            "cookie" if value.contains('=') => self.cookies.push(value),
            "cookie" => return Err("it reads cookies from a file; write them as `name=value`".to_owned()),
            "data-raw" => self.data.push(Data::raw(value)),
            "data-urlencode" => self.data.push(Data::encoded(&value, variables)?),
            "data" | "data-ascii" | "data-binary" | "json" => match value.strip_prefix('@') {
                Some(path) => self.files.push(file(path)?),
                None => self.data.push(Data::raw(value)),
            },
            "upload-file" => {
                self.implied_method = Some("PUT");
                self.files.push(file(&value)?);
            }
            "form" | "form-string" => self.parts.push(Part::read(&value, option == "form-string")?),
            "user" => self.user = Some(value),
            "basic" | "digest" | "ntlm" => self.user_auth_type = Some(option),
            "netrc" => self.other_auth = Some(("netrc", Vec::new())),
            "oauth2-bearer" => self.other_auth = Some(("bearer", vec![Pair::new("token", value)])),
            "insecure" => self.options.push(Pair::new("disable_tls_verification", "true")),
            "max-time" => self.options.push(Pair::new("timeout", value + "s")),
            _ => unreachable!("`--{option}` is listed as meaningful"),
        }
        Ok(())
    }

    fn section_for(mut self, url: &str, variables: &Variables) -> Result<NewSection, String> {
        self.headers.set_default("Cookie", self.cookies.join("; "));
        let url = self.url(url, variables)?;
        let auth = self.auth()?;
        let body = self.body(variables)?;
        let method = self.method(&body)?;
        let needs_length = !matches!(body, Body::None) || ["POST", "PUT", "PATCH"].contains(&method);
        if needs_length && self.headers.is_removed("Content-Length") {
            return Err(
                "it removes `Content-Length`, which a section always sends here; leave that `-H` out".to_owned()
            );
        }

        let label = format!("{method} {}", path_of(&url));
        let mut plan = Plan::new(method, variables.with_base(&url));
        plan.options = self.options;
        plan.options.extend(self.headers.omission());
        plan.headers = self.headers.into_rows();
        plan.auth = auth;
        plan.body = body;
        variables.escape_texts(&mut plan)?;
        Ok(NewSection { label, plan })
    }

    fn method(&self, body: &Body) -> Result<&str, String> {
        let method = &self.method;
        if method.is_empty() {
            return Ok(self.implied_method.unwrap_or(if matches!(body, Body::None) { "GET" } else { "POST" }));
        }
        if method.contains("{{") {
            return Err(
                "its method is a variable, which a section does not fill in; write the method itself".to_owned()
            );
        }
        let capitals = method.to_uppercase();
        if *method != capitals {
            return Err(format!(
                "it sends the method as `{method}`, and a section only in capitals; write `-X {capitals}`"
            ));
        }
        Ok(method)
    }

    /// The URL with its query, and without a login or a fragment.
    fn url(&mut self, written: &str, variables: &Variables) -> Result<String, String> {
        let mut url = written.split('#').next().unwrap_or_default().to_owned();
        if url.is_empty() {
            return Err("it has no URL".to_owned());
        }
        if let Some((user, rest)) = without_user(&url) {
            self.user.get_or_insert(user);
            url = rest;
        }
        if let (Some("PUT"), [path]) = (self.implied_method, &self.files[..]) {
            url = with_file_name(&url, path);
        }
        if self.data_is_query {
            if !self.files.is_empty() {
                return Err("it takes its query from a file; write that text itself".to_owned());
            }
            self.query.append(&mut self.data);
        }
        for query in &self.query {
            let separator = if url.contains('?') { '&' } else { '?' };
            url += &format!("{separator}{}", variables.escaped(&query.text)?);
        }
        Ok(url)
    }

    fn auth(&mut self) -> Result<Option<Auth>, String> {
        let mut chosen = self.other_auth.take();
        if let Some(user) = &self.user {
            let (name, password) =
                user.split_once(':').ok_or("curl would ask for the password; write `name:password`")?;
            if name.trim() != name || password.trim() != password {
                return Err("its login has blanks at an end, which a row drops; put it in a `$VARIABLE`".to_owned());
            }
            let rows = vec![Pair::new("username", name), Pair::new("password", password)];
            chosen = Some((self.user_auth_type.unwrap_or("basic"), rows));
        }
        let Some((auth_type, rows)) = chosen else { return Ok(None) };
        // For these types, curl lets a `--header` have the last word.
        let has_header = self.headers.get("Authorization").is_some() || self.headers.is_removed("Authorization");
        if has_header && matches!(auth_type, "basic" | "bearer" | "netrc") {
            return Ok(None);
        }
        Auth::new(auth_type, rows).map(Some).map_err(|problem| problem.to_string())
    }

    fn body(&mut self, variables: &Variables) -> Result<Body, String> {
        let has_other_type = self.headers.get("Content-Type").is_some_and(|it| !it.starts_with(FORM));
        let body = match (self.data.len(), &self.files[..], self.parts.len()) {
            (0, [], 0) => return Ok(Body::None),
            (0, [], _) => return self.multipart_body(),
            (0, [path], 0) if self.implied_method == Some("PUT") => return Ok(Body::of_file(path)),
            (0, [path], 0) => Body::of_file(path),
            (_, [], 0) => match Data::as_form(&self.data, variables) {
                Some(fields) if !self.is_json && !has_other_type => return Ok(Body::Form(fields)),
                _ => Body::of_text(Data::as_text(&self.data, if self.is_json { "" } else { "&" })?),
            },
            _ => return Err("it has several kinds of body; keep one".to_owned()),
        };
        self.headers.set_default("Content-Type", if self.is_json { JSON } else { FORM }.to_owned());
        if self.is_json {
            self.headers.set_default("Accept", JSON.to_owned());
        }
        Ok(body)
    }

    fn multipart_body(&mut self) -> Result<Body, String> {
        let is_form = match self.headers.get("Content-Type") {
            None if self.headers.is_removed("Content-Type") => {
                return Err("it sends the parts of `-F` without a type; leave out `-H Content-Type:`".to_owned());
            }
            None => true,
            Some(typed) if typed.starts_with("multipart/") => typed.starts_with("multipart/form-data"),
            Some(other) => return Err(format!("it sends the parts of `-F` as `{other}`; leave that header out")),
        };
        if is_form {
            // A section sends that type unasked, with a boundary of its own.
            self.headers.forget("Content-Type");
        }
        self.options.extend(form::options(&self.parts, is_form)?);
        Ok(Body::Multipart(self.parts.drain(..).map(|part| part.row).collect()))
    }
}

/// curl names an upload after its file, if the URL names none and has no query.
fn with_file_name(url: &str, file: &str) -> String {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    // A variable may hold a path too.
    let is_bare_host = !after_scheme.contains(['/', '{']);
    if url.contains('?') || !(is_bare_host || url.ends_with('/')) {
        return url.to_owned();
    }
    let name = file.rsplit('/').next().unwrap_or(file);
    format!("{url}{}{name}", if is_bare_host { "/" } else { "" })
}

/// The `name:password` ahead of a URL's host, and the URL without it.
fn without_user(url: &str) -> Option<(String, String)> {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |index| index + 3));
    let (user, _) = rest.split(['/', '?', '#']).next()?.rsplit_once('@')?;
    let decoded = percent_encoding::percent_decode_str(user).decode_utf8_lossy();
    let colon = if user.contains(':') { "" } else { ":" };
    Some((format!("{decoded}{colon}"), format!("{scheme}{}", &rest[user.len() + 1..])))
}

/// The path of a file to send.
pub(super) fn file(path: &str) -> Result<String, String> {
    if path == "-" { Err("it reads its body from standard input; name a file".to_owned()) } else { Ok(path.to_owned()) }
}
