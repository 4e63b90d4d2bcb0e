//! A request with everything filled in.

pub mod address;
pub mod payload;

use crate::options::Options;
use crate::percent::encoded;
use http::{HeaderName, HeaderValue, Method};
use payload::Payload;
use url::Url;
use voiden_ls_format::{Code, Problem, Span, Text};

/// An HTTP request that is ready to be sent. Every protocol starts as one.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    /// The headers in order, with names as they were typed.
    pub headers: Vec<(String, String)>,
    pub payload: Payload,
    pub options: Options,
    /// The path and form rows by name, for captures.
    pub path_parameters: Vec<(String, String)>,
    pub form_fields: Vec<(String, String)>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        values_of(&self.headers, name).next()
    }

    pub fn remove_header(&mut self, name: &str) {
        self.headers.retain(|(key, _)| !key.eq_ignore_ascii_case(name));
    }

    /// A header that is already there keeps its place and the spelling of its name.
    pub fn set_header(&mut self, name: &str, value: impl Into<String>) {
        let (place, spelling) = match self.headers.iter().position(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some(place) => (place, self.headers[place].0.clone()),
            None => (self.headers.len(), name.to_owned()),
        };
        self.remove_header(name);
        self.headers.insert(place, (spelling, value.into()));
    }

    /// A header row always wins over what would otherwise be added.
    pub fn default_header(&mut self, name: &str, value: impl Into<String>) {
        if self.header(name).is_none() {
            self.headers.push((name.to_owned(), value.into()));
        }
    }

    pub fn add_query(&mut self, name: &str, value: &str) {
        let typed = self.url.query().unwrap_or_default();
        let separator = if typed.is_empty() || typed.ends_with('&') { "" } else { "&" };
        self.url.set_query(Some(&format!("{typed}{separator}{}={}", encoded(name), encoded(value))));
    }
}

pub fn values_of<'a>(headers: &'a [(String, String)], name: &str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// The bytes of a header's value. As in Voiden, they are Latin-1 where that can be done, and otherwise UTF-8.
pub fn header_value(text: &str) -> Option<HeaderValue> {
    let latin1: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    HeaderValue::from_bytes(latin1.as_deref().unwrap_or(text.as_bytes())).ok()
}

/// The error for a request that cannot be sent as it is.
pub fn invalid(span: Span, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidRequest, span, message).with_help(help)
}

pub fn parse_method(text: &Text) -> Result<Method, Problem> {
    let method = Method::from_bytes(text.value.as_bytes()).ok().filter(|method| method != Method::CONNECT);
    let help = "write one word such as `GET` or `POST`; variables are not filled in here";
    method.ok_or_else(|| invalid(text.span, format!("`{}` is not a method that can be sent", text.value), help))
}

pub fn check_header(name: &Text, value: &Text) -> Result<(), Problem> {
    if HeaderName::from_bytes(name.value.as_bytes()).is_err() {
        Err(invalid(name.span, format!("`{}` is not a header name", name.value), "leave out spaces and the colon"))
    } else if name.value.eq_ignore_ascii_case("transfer-encoding") {
        Err(invalid(name.span, "`Transfer-Encoding` cannot be set by hand", "remove the row"))
    } else if header_value(&value.value).is_none() {
        let message = format!("the value of the header `{}` holds a line break or a control character", name.value);
        Err(invalid(value.span, message, "a header is one line; check the variables in it too"))
    } else {
        Ok(())
    }
}
