//! What a redirect does to a request, by the Fetch standard.

use super::{Failure, address};
use http::Method;
use url::Url;
use voiden_ls_format::{Code, Problem, Span};
use voiden_ls_model::options::RedirectMethod;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::{Request, Response, Secrets, request};

const BODY_HEADERS: [&str; 5] =
    ["content-type", "content-length", "content-encoding", "content-language", "content-location"];

/// Turns `request` into the next one. False if `response` is no redirect.
pub(super) fn follow(request: &mut Request, response: &Response, secrets: &Secrets) -> Result<bool, Failure> {
    let Some(location) = request::values_of(&response.headers, "location")
        .next()
        .filter(|_| matches!(response.status, 301..=303 | 307 | 308))
    else {
        return Ok(false);
    };
    let target =
        request.url.join(location).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            let message = format!("{} redirects to `{location}`, which is not an HTTP URL", address(&request.url));
            Failure::new(message, "see the redirect itself by setting `follow_redirects` to \"false\"")
        })?;

    let becomes_get = match (response.status, request.options.redirect_method) {
        (_, RedirectMethod::Keep) => false,
        (301..=303, RedirectMethod::Get) | (303, _) => !matches!(request.method, Method::GET | Method::HEAD),
        (301 | 302, _) => request.method == Method::POST,
        _ => false,
    };
    if becomes_get {
        request.method = Method::GET;
        request.payload = Payload::default();
        for name in BODY_HEADERS {
            request.remove_header(name);
        }
    }
    if target.origin() != request.url.origin() {
        request.remove_header("host");
        request.options.client_certificate.leave_origin();
        request.headers.retain(|(name, value)| !secrets.is_credential_header(name) && !secrets.occur_in(value));
    }
    if request.options.sends_referer {
        // As in a browser, another origin learns nothing of the path and the query, which may hold a secret.
        let is_same_origin = target.origin() == request.url.origin();
        let mut referer =
            request.url.join(if is_same_origin { "" } else { "/" }).unwrap_or_else(|_| request.url.clone());
        referer.set_fragment(None);
        request.set_header("Referer", referer);
    }
    request.url = target;
    Ok(true)
}

/// Explains a refusal that would otherwise look like a wrong password.
pub(super) fn credentials_left_behind(target: &Url, place: Span) -> Problem {
    let origin = target.origin().ascii_serialization();
    let message = format!("a redirect left the request's origin, so no credentials were sent to {origin}");
    Problem::warning(Code::InvalidAuth, place, message).with_help("if they are meant for it, write its URL here")
}
