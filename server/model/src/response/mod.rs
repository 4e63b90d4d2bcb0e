//! A response as it arrived, and its body as text or JSON on demand.

mod body;
mod events;

pub use body::{ResponseBody, Spill};
pub use events::EventIndex;

use crate::found::Found;
use crate::long_json::Syntax;
use crate::value_path::Matching;
use crate::{json_text, request};
use encoding_rs::{Encoding, UTF_8};
use serde_json::{Map, Value};
use std::borrow::Cow;
use std::sync::OnceLock;
use std::time::Duration;

/// The starts of types that are binary even where their bytes could be read as text.
const BINARY_TYPES: [&str; 6] = ["image/", "audio/", "video/", "font/", "application/pdf", "application/zip"];

/// A response as it arrived, or as a script has rewritten it.
#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    pub status_text: String,
    /// The version of HTTP, such as `HTTP/1.1`.
    pub version: String,
    /// Where the last redirect led.
    pub url: String,
    /// How many redirects were followed.
    pub redirects: usize,
    /// How many whole days the certificate of the server that answered has left.
    pub certificate_days: Option<i64>,
    /// The headers, with lower-case names, and every repeat.
    pub headers: Vec<(String, String)>,
    /// The body, after decompression.
    pub body: ResponseBody,
    /// Time on the network alone.
    pub duration: Duration,
    /// The `WWW-Authenticate` lines byte for byte, which `headers` has decoded.
    pub challenges: Vec<Vec<u8>>,
    pub protocol: &'static str,
    pub server_error: Option<ServerError>,
    /// Where the events are in the body, if the response was a stream.
    pub events: Option<EventIndex>,
    pub readings: Readings,
}

/// What has been worked out about a body, so that it is done only once.
#[derive(Clone, Debug, Default)]
pub struct Readings {
    is_binary: OnceLock<bool>,
    /// Holds nothing where the bytes are the text already.
    decoded: OnceLock<Option<String>>,
    syntax: OnceLock<Syntax>,
}

impl Response {
    /// Repeats are joined by commas; `Set-Cookie` lines, which hold commas themselves, by line breaks.
    pub fn header(&self, name: &str) -> Option<String> {
        let values: Vec<&str> = request::values_of(&self.headers, name).collect();
        (!values.is_empty()).then(|| values.join(separator_for(name)))
    }

    pub fn header_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn has_ordinary_status(&self) -> bool {
        matches!(self.status, 101 | 200..400)
    }

    pub fn content_type(&self) -> &str {
        request::values_of(&self.headers, "content-type").next().unwrap_or_default()
    }

    /// The content type without its parameters, in lower case.
    pub fn media_type(&self) -> String {
        self.content_type().split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn is_html(&self) -> bool {
        self.media_type() == "text/html"
    }

    pub fn is_event_stream(&self) -> bool {
        self.status == 200 && self.media_type() == "text/event-stream"
    }

    pub fn is_grpc(&self) -> bool {
        self.status == 200 && matches!(self.media_type().as_str(), "application/grpc" | "application/grpc+proto")
    }

    pub fn find(&self, path: &str, matching: Matching) -> Option<Found<'_>> {
        match self.events.as_ref().and_then(|events| events.find(self.body.whole(), path, matching)) {
            Some(found) => found.map(Found::from),
            None => self.root().find(path, matching),
        }
    }

    /// Whether the body is binary, by its type, or else by its bytes. Of a long body, only the start counts.
    pub fn is_binary(&self) -> bool {
        *self.readings.is_binary.get_or_init(|| {
            let media_type = self.media_type();
            if media_type.starts_with("text/") || ["json", "xml", "yaml"].iter().any(|it| media_type.ends_with(it)) {
                return false;
            }
            if self.body.size() > 0 && BINARY_TYPES.iter().any(|it| media_type.starts_with(it)) {
                return true;
            }
            let start = self.body.start();
            let encoding = Encoding::for_bom(start).map(|(it, _)| it).or(self.declared_encoding()).unwrap_or(UTF_8);
            // The start of a long body may end inside a character.
            let partial_bytes = if start.len() < self.body.size() { 3 } else { 0 };
            let mut attempts = (0..=partial_bytes).map(|dropped| &start[..start.len().saturating_sub(dropped)]);
            let text = attempts.find_map(|it| encoding.decode_without_bom_handling_and_without_replacement(it));
            text.is_none_or(|text| text.contains('\0'))
        })
    }

    /// The body in its declared charset, without a byte-order mark. Absent for a binary body.
    pub fn text(&self) -> Option<&str> {
        if self.is_binary() {
            return None;
        }
        let bytes = self.body.whole();
        let decode = || match self.decode(bytes) {
            Cow::Borrowed(text) if text.len() == bytes.len() => None,
            other => Some(other.into_owned()),
        };
        self.readings.decoded.get_or_init(decode).as_deref().or_else(|| str::from_utf8(bytes).ok())
    }

    /// The first `bytes` of a text that is longer, which spares decoding the rest. The last character may be broken.
    pub fn text_start(&self, bytes: usize) -> Option<Cow<'_, str>> {
        match self.readings.decoded.get().and_then(Option::as_ref) {
            Some(text) => (bytes..text.len()).find_map(|end| text.get(..end)).map(Cow::Borrowed),
            None if self.is_binary() => None,
            // Text that a script has written is UTF-8, whatever the headers say.
            None if self.readings.decoded.get().is_some() => {
                self.body.start().get(..bytes).map(String::from_utf8_lossy)
            }
            None => self.body.start().get(..bytes).map(|start| self.decode(start)),
        }
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.declared_encoding().unwrap_or(UTF_8).decode(bytes).0
    }

    /// The charset that is declared by the content type, or else by an XML declaration.
    fn declared_encoding(&self) -> Option<&'static Encoding> {
        let content_type = self.content_type().to_ascii_lowercase();
        if let Some(label) = content_type.split(';').find_map(|parameter| parameter.trim().strip_prefix("charset=")) {
            return Encoding::for_label(label.trim_matches('"').as_bytes());
        }
        let declaration = self.body.start().strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
        let label = str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        // A declaration that reads as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
    }

    /// The extension for a file that the body is saved to.
    pub fn file_extension(&self) -> &'static str {
        let media_type = self.media_type();
        let known = mime_guess::get_mime_extensions_str(&media_type).unwrap_or_default();
        // The list is alphabetical, and the usual extension is the one that the type is named after.
        let namesake = known.iter().find(|it| media_type.ends_with(&format!("/{it}")));
        namesake.or(known.first().filter(|_| known.len() < 4)).map_or("bin", |it| it)
    }

    /// What paths walk: JSON, else the text; null for an empty body.
    pub fn root(&self) -> Found<'_> {
        match self.text() {
            Some(text) => Found::in_text_of(text, self.syntax()),
            None => Value::from(String::from_utf8_lossy(self.body.whole())).into(),
        }
    }

    /// A tree of the whole body, which takes many times its size.
    pub fn value(&self) -> Value {
        self.root().tree().into_owned()
    }

    pub fn syntax(&self) -> Syntax {
        *self.readings.syntax.get_or_init(|| self.text().map_or(Syntax::Other, Syntax::of))
    }

    pub fn is_json(&self) -> bool {
        self.syntax() != Syntax::Other
    }

    /// How much memory it may come to hold.
    pub fn held_bytes(&self) -> usize {
        let decoded = self.readings.decoded.get().and_then(Option::as_ref).map_or(0, String::len);
        self.body.size() + decoded + self.headers.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>()
    }

    /// The text, indented if it is JSON.
    pub fn pretty_text(&self) -> Option<String> {
        self.text().map(|text| if self.is_json() { json_text::indented(text) } else { text.to_owned() })
    }

    /// The cookies that it sets, as `name -> {value, Attribute: text or true}`.
    pub fn cookies(&self) -> Value {
        let cookie = |line: &str| {
            let mut parts = line.split(';').map(str::trim).filter(|part| !part.is_empty());
            let (name, value) = parts.next()?.split_once('=')?;
            let attributes = parts.map(|part| match part.split_once('=') {
                Some((name, value)) => (name.trim().to_owned(), value.trim().into()),
                None => (part.to_owned(), true.into()),
            });
            let members: Map<_, _> =
                [("value".to_owned(), value.trim().into())].into_iter().chain(attributes).collect();
            Some((name.trim().to_owned(), Value::Object(members)))
        };
        Value::Object(request::values_of(&self.headers, "set-cookie").filter_map(cookie).collect())
    }

    pub fn milliseconds(&self) -> f64 {
        milliseconds(self.duration)
    }

    /// Replaces the body with one that a protocol has put together, or that a script has rewritten.
    pub fn set_text(&mut self, text: String) {
        (self.body, self.events) = (text.into_bytes().into(), None);
        self.readings = Readings { is_binary: false.into(), decoded: None.into(), syntax: OnceLock::new() };
    }
}

pub(crate) fn separator_for(header: &str) -> &'static str {
    if header.eq_ignore_ascii_case("set-cookie") { "\n" } else { ", " }
}

/// A time in milliseconds, to two decimals.
pub fn milliseconds(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 100_000.0).round() / 100.0
}

/// A failure that a server reports inside an answer, such as GraphQL's `errors`.
#[derive(Clone, Debug)]
pub struct ServerError {
    pub message: String,
    /// The names of the signals that tell of it. The first is a member of the body.
    pub fields: &'static [&'static str],
}
