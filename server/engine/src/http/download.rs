//! Fetches a file for voiden-ls itself, through the proxy and with the authorities that requests use.

use super::clients::client_for_download;
use super::{MAX_REDIRECTS, address, failure};
use crate::{OsEnvironment, Response};
use std::time::Duration;
use url::Url;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Follows redirects, but never from HTTPS to HTTP. `token` goes only to the first address's origin.
pub async fn download(
    first: &str,
    token: Option<&str>,
    max_bytes: usize,
    environment: &OsEnvironment,
) -> Result<Response, String> {
    let first = Url::parse(first).map_err(|error| format!("`{first}` is not a URL: {error}"))?;
    let mut url = first.clone();
    for _ in 0..=MAX_REDIRECTS {
        let client = client_for_download(&url, environment).map_err(|it| it.at(Default::default()).to_string())?;
        let mut request = client.get(url.clone()).timeout(TIME_LIMIT);
        request = request.header("User-Agent", concat!("voiden-ls/", env!("CARGO_PKG_VERSION")));
        if let Some(token) = token.filter(|_| url.origin() == first.origin()) {
            request = request.bearer_auth(token);
        }
        let answer = request.send().await;
        let answer =
            answer.map_err(|error| format!("{} cannot be reached: {}", address(&url), failure::root_cause(&error)))?;
        let location = answer.headers().get("location").filter(|_| answer.status().is_redirection());
        let Some(location) = location.map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned()) else {
            return read(answer, &first, max_bytes).await;
        };
        let next = url.join(&location).ok().filter(|next| [url.scheme(), "https"].contains(&next.scheme()));
        url = next.ok_or_else(|| format!("{first} redirects to `{location}`, which is not an HTTPS address"))?;
    }
    Err(format!("{first} redirects more than the limit of {MAX_REDIRECTS} times"))
}

async fn read(mut answer: reqwest::Response, url: &Url, max_bytes: usize) -> Result<Response, String> {
    let cut_off = |error| format!("the download of {url} was cut off ({}); try again", failure::root_cause(&error));
    let mut body = Vec::new();
    while let Some(chunk) = answer.chunk().await.map_err(cut_off)? {
        body.extend_from_slice(&chunk);
        if body.len() > max_bytes {
            return Err(format!("{url} is larger than the limit of {} MiB", max_bytes >> 20));
        }
    }
    let headers = answer.headers().iter();
    Ok(Response {
        status: answer.status().as_u16(),
        status_text: answer.status().canonical_reason().unwrap_or_default().to_owned(),
        headers: headers.map(|(name, it)| (name.to_string(), String::from_utf8_lossy(it.as_bytes()).into())).collect(),
        body: body.into(),
        ..Response::default()
    })
}
