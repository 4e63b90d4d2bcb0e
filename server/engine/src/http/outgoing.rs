//! A request that has been checked for the wire, and that can be sent more than once.

use super::Failure;
use http::{HeaderMap, HeaderName, Method, Uri};
use url::Url;
use voiden_ls_model::options::HttpVersion;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::{Request, request};

/// The `http` crate's.
const MAX_URL: usize = 65_534;
/// Well under what the `http` crate can hold.
const MAX_HEADERS: usize = 10_000;
/// HTTP/2 would drop or override these.
const HTTP1_HEADERS: [&str; 6] = ["host", "connection", "keep-alive", "proxy-connection", "te", "upgrade"];

/// A request in the types of the HTTP libraries.
pub(super) struct Outgoing<'a> {
    pub(super) method: Method,
    /// The URL without its user and its fragment.
    pub(super) url: Url,
    pub(super) uri: Uri,
    pub(super) headers: HeaderMap,
    /// The names of the headers as they were typed, which `headers` does not keep.
    pub(super) names: Vec<&'a str>,
    pub(super) payload: &'a Payload,
    pub(super) version: HttpVersion,
    /// Whether it has to go without an `Accept` header, which reqwest always adds.
    pub(super) omits_accept: bool,
}

impl<'a> Outgoing<'a> {
    pub(super) fn of(request: &'a Request) -> Result<Self, Failure> {
        let outgoing = Self::new(request.method.clone(), &request.url, &request.headers, &request.payload)?;
        let omits_accept = request.options.omitted_headers.contains(&"Accept") && request.header("accept").is_none();
        Ok(Self { version: version_for(request)?, omits_accept, ..outgoing })
    }

    pub(super) fn new(
        method: Method,
        url: &Url,
        rows: &'a [(String, String)],
        payload: &'a Payload,
    ) -> Result<Self, Failure> {
        if url.as_str().len() > MAX_URL {
            let message = format!("the URL is longer than the limit of {MAX_URL} bytes");
            return Err(Failure::new(message, "send the data as a body"));
        }
        let mut url = url.clone();
        // These fail only for a URL without a host.
        let _ = (url.set_username(""), url.set_password(None));
        url.set_fragment(None);
        let uri = Uri::try_from(url.as_str())
            .map_err(|error| Failure::new(format!("the URL cannot be sent: {error}"), "percent-encode it"))?;
        if rows.len() > MAX_HEADERS {
            let message = format!("the request has more than the limit of {MAX_HEADERS} headers");
            return Err(Failure::new(message, "send the data as a body"));
        }
        let mut headers = HeaderMap::with_capacity(rows.len());
        for (name, value) in rows {
            let (Ok(header), Some(value)) = (HeaderName::from_bytes(name.as_bytes()), request::header_value(value))
            else {
                return Err(Failure::new(format!("the header `{name}` cannot be sent"), "a header is one line"));
            };
            headers.append(header, value);
        }
        let names = rows.iter().map(|(name, _)| name.as_str()).collect();
        Ok(Self { method, url, uri, headers, names, payload, version: HttpVersion::Negotiated, omits_accept: false })
    }
}

fn version_for(request: &Request) -> Result<HttpVersion, Failure> {
    let is_needed = |name: &str, value: &str| {
        HTTP1_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name))
            && !(name.eq_ignore_ascii_case("te") && value == "trailers")
    };
    match (request.options.http_version, request.headers.iter().find(|(name, value)| is_needed(name, value))) {
        (version, None) => Ok(version),
        (HttpVersion::Http2, Some((name, _))) => Err(Failure::new(
            format!("the header `{name}` cannot be sent over HTTP/2"),
            "remove its row, or the option `http_version`",
        )),
        (_, Some(_)) => Ok(HttpVersion::Http1),
    }
}
