//! What the schemes that sign requests have in common.

use crate::uploads;
use futures_util::TryStreamExt;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};
use url::{Position, Url};
use voiden_ls_format::{Code, Problem, Span};
use voiden_ls_model::Request;

/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// 24 characters, since some OAuth 1 servers take no more than 30 nor fewer than 20.
pub(super) fn nonce() -> String {
    hex(random::<12>())
}

pub(super) fn hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn hmac(algorithm: hmac::Algorithm, key: impl AsRef<[u8]>, message: &str) -> hmac::Tag {
    hmac::sign(&hmac::Key::new(algorithm, key.as_ref()), message.as_bytes())
}

/// Passes the body to `take` piece by piece, so that a large file is never held whole.
pub(super) async fn read_body(request: &Request, auth: Span, mut take: impl FnMut(&[u8])) -> Result<(), Problem> {
    let unreadable = |error| Problem::error(Code::UnreadableFile, auth, format!("the body cannot be signed: {error}"));
    let mut chunks = uploads::chunks(&request.payload);
    while let Some(chunk) = chunks.try_next().await.map_err(unreadable)? {
        take(&chunk);
    }
    Ok(())
}

/// The path and the query, as in the request line.
pub(super) fn target(request: &Request) -> &str {
    &request.url[Position::BeforePath..Position::AfterQuery]
}

/// The scheme, host and port as the server sees them, which a `Host` row changes.
pub(super) fn origin(request: &Request) -> Url {
    let typed = request.header("host").and_then(|host| Url::parse(&format!("{}://{host}", request.url.scheme())).ok());
    typed.unwrap_or_else(|| request.url.clone())
}

/// The content type without its parameters, in lower case.
pub(super) fn media_type(request: &Request) -> String {
    request.header("content-type").and_then(|it| it.split(';').next()).unwrap_or_default().trim().to_ascii_lowercase()
}

/// Percent-encoded text in its one strict spelling. The bytes need not be UTF-8.
pub(super) fn reencoded(text: &str) -> String {
    percent_encode(&percent_decode_str(text).collect::<Vec<_>>(), RESERVED).to_string()
}

/// A query or a form, strictly encoded and sorted by name and then by value.
pub(super) fn canonical_query(query: &str) -> String {
    let pairs = query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    let mut pairs: Vec<_> = pairs.map(|pair| <[_; 2]>::from(pair).map(|it| reencoded(&it.replace('+', " ")))).collect();
    pairs.sort_unstable();
    pairs.iter().map(|pair| pair.join("=")).collect::<Vec<_>>().join("&")
}

/// Gives `name="value"`, as a header writes a parameter.
pub(super) fn quoted(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}
