//! The request line, and the lines between it and the first blank one.

use super::{Parser, rows};
use crate::short::piece::{Entry, Form, Piece};
use crate::short::slice::Slice;
use voiden_ls_format::{Kind, Span, Text};

const USUAL_METHODS: [&str; 9] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "QUERY"];
const SOCKET_METHODS: [&str; 4] = ["WS", "WSS", "GRPC", "GRPCS"];
const OTHER_PROTOCOLS: [&str; 3] = ["GRAPHQL", "MCP", "WEBSOCKET"];
const VERSIONS: [&str; 5] = ["HTTP/1.0", "HTTP/1.1", "HTTP/2", "HTTP/2.0", "HTTP/2 (Prior Knowledge)"];

pub(super) const SECOND_REQUEST: &str = "a section has one request; put a line with `###` above this one";

fn is_known_method(word: &str) -> bool {
    USUAL_METHODS.iter().chain(&SOCKET_METHODS).chain(&OTHER_PROTOCOLS).any(|it| it.eq_ignore_ascii_case(word))
}

fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://") || text.starts_with("{{")
}

/// Whether a line that stands where a request cannot was surely meant as one.
pub(super) fn looks_like_request(line: &str) -> bool {
    let (method, rest) = Slice::of(line).word();
    let url = rest.trim().text;
    is_known_method(method.text)
        && (is_url(url) || url.starts_with('/') || url.contains("://") || url.starts_with("localhost"))
}

/// Where a line may also be a URL or a comment, a header `needs_space` after its colon.
pub(in crate::short) fn is_header(line: &str, needs_space: bool) -> bool {
    let Some((name, value)) = line.split_once(':') else { return false };
    let is_name = name.starts_with(|c: char| !c.is_ascii_punctuation() || c == '_') || name.starts_with("{{");
    let is_set_off = value.is_empty() || value.starts_with(' ') || (!needs_space && !value.starts_with("//"));
    is_name && is_set_off && !name.trim_end().contains(|c: char| c.is_whitespace() || c == '"' || c == '/')
}

impl<'a> Parser<'a> {
    pub(super) fn request_line(&mut self, line: Slice<'a>) -> Result<(), String> {
        let (first, rest) = line.word();
        let is_custom = first.text.chars().all(|c| c.is_ascii_uppercase() || c == '-');
        let is_variable = first.text.starts_with("{{") && first.text.ends_with("}}") && is_url(rest.trim().text);
        let (method, rest) =
            match first.text {
                word if is_known_method(word) || is_variable || (is_custom && !rest.trim().is_empty()) => {
                    (first.to_text(), rest)
                }
                word if is_url(word) => (Text::new("GET", Slice { text: "", ..line }.span()), line),
                "curl" => {
                    return Err(
                        "a curl command is no request here; put `//` before it, and convert it with the code action"
                            .to_owned(),
                    );
                }
                _ => return Err(
                    "this is no request line; write one such as `GET https://example.com`, or put `//` before prose"
                        .to_owned(),
                ),
            };
        let (rest, version) = without_version(rest);
        if rest.quoted()?.is_none() && has_comment(rest.trim().text) {
            return Err("a comment cannot follow a URL; give it a line of its own".to_owned());
        }
        let url = rest.value()?.trimmed();
        let upper = method.value.to_ascii_uppercase();
        let nothing = || line.nothing();
        let (kind, fields) = match upper.as_str() {
            "GRAPHQL" => (Kind::GraphQl, vec![url, nothing()]),
            "MCP" => (Kind::Mcp, vec![url, nothing(), nothing(), nothing()]),
            name if name == "WEBSOCKET" || SOCKET_METHODS.contains(&name) => {
                let scheme = if url.value.starts_with("wss:") { "WSS" } else { "WS" };
                let method = if name == "WEBSOCKET" { Text::new(scheme, method.span) } else { method };
                (Kind::Socket, vec![method, url, nothing(), nothing(), nothing(), nothing()])
            }
            _ => (Kind::Request, vec![method, url]),
        };
        (self.request, self.is_in_head) = (Some(self.pieces.len()), true);
        self.pieces.push(Piece::of_head(Form::Block(kind), fields, line.span()));
        self.add_version(version);
        Ok(())
    }

    pub(super) fn head_line(&mut self, line: Slice<'a>) -> Result<(), String> {
        let has_header = self.pieces[self.request.unwrap_or(0)..].iter().any(|piece| piece.is(Kind::Headers));
        if line.text.starts_with(['?', '&', '/'])
            && !has_header
            && let Some(request) = self.request_of(Kind::Request)
        {
            let (more, version) = without_version(line);
            let url = &mut request.fields[1];
            url.value.push_str(more.trim().text);
            (url.span.end, request.span.end) = (more.trim().span().end, line.span().end);
            self.add_version(version);
            return Ok(());
        }
        if looks_like_request(line.text) {
            return Err(SECOND_REQUEST.to_owned());
        }
        if !is_header(line.text, false) {
            return Err("this is no header; write `Name: value`, or leave a blank line above a body".to_owned());
        }
        let row = rows::header(line)?;
        if let Some(auth) = login_of(&row) {
            self.pieces.push(auth);
            return Ok(());
        }
        let is_named = |name: &str| row.value(0).eq_ignore_ascii_case(name);
        match (self.request, self.request_of(Kind::Request)) {
            // This is how REST Client marks a GraphQL request. The header itself is not sent.
            (Some(index), Some(request))
                if is_named("x-request-type") && row.value(1).eq_ignore_ascii_case("graphql") =>
            {
                let (fields, span) = ([request.fields[1].clone(), line.nothing()], request.span);
                self.pieces[index] = Piece::of_head(Form::Block(Kind::GraphQl), fields, span);
            }
            (_, Some(request)) if is_named("host") && request.value(1).starts_with('/') => {
                let scheme = if row.value(1).ends_with(":443") { "https://" } else { "" };
                request.fields[1].value.insert_str(0, &format!("{scheme}{}", row.value(1)));
            }
            _ => return self.add_row(Kind::Headers, row),
        }
        Ok(())
    }

    /// Most files name HTTP/1.1 only out of habit, so only a later version becomes an option.
    fn add_version(&mut self, version: Slice<'a>) {
        if version.text.starts_with("HTTP/2") {
            let fields = ["http_version", "2"].map(|value| Text::new(value, version.span()));
            self.push_row(Form::Block(Kind::Options), Entry::new(fields, version.span()));
        }
    }
}

/// What stands before the version at the end of a line, and that version, which may be empty.
pub(in crate::short) fn without_version(line: Slice<'_>) -> (Slice<'_>, Slice<'_>) {
    let trimmed = line.trim_end();
    let before = VERSIONS
        .iter()
        .find_map(|version| trimmed.before(version).filter(|it| it.is_empty() || it.text.ends_with(' ')));
    match before {
        Some(before) => trimmed.split_at(before.text.len()),
        None => line.split_at(line.text.len()),
    }
}

/// Whether a URL goes on with what was most likely meant as a comment.
pub(in crate::short) fn has_comment(url: &str) -> bool {
    url.contains(" //") || url.contains(" #")
}

/// The `auth` block for `Authorization: Basic USER PASSWORD`, which other clients encode before they send it.
pub(in crate::short) fn login_of(header: &Entry) -> Option<Piece> {
    let span = header.fields.get(1).filter(|_| header.value(0).eq_ignore_ascii_case("authorization"))?.span;
    let (scheme, rest) = Slice { text: header.value(1), start: span.start }.word();
    let (first, rest) = rest.trim_start().argument().ok()?;
    let auth_type = scheme.text.to_ascii_lowercase();
    let (user, password) = match (auth_type.as_str(), rest.trim().text) {
        ("basic", "") => first.value.split_once(':').filter(|(user, _)| user.rfind("{{") <= user.rfind("}}"))?,
        ("basic" | "digest", password) if !password.is_empty() && !first.value.contains('=') => {
            (first.value.as_str(), password)
        }
        _ => return None,
    };
    let row = |name: &str, value: &str| Entry::new([Text::new(name, Span::default()), Text::new(value, span)], span);
    let head = Piece::of_head(Form::Block(Kind::Auth), [Text::new(auth_type.as_str(), span)], header.span);
    Some(Piece { rows: vec![row("username", user), row("password", password)], ..head })
}
