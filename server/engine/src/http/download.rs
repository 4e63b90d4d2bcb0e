//! Fetches a file for voiden-ls itself, through the proxy and with the authorities that requests use.

use super::outgoing::Outgoing;
use super::{Clients, Live, MAX_REDIRECTS, address};
use crate::AllowedHosts;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::BoxFuture;
use http::Method;
use percent_encoding::percent_decode_str;
use std::time::Duration;
use url::Url;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::{OsEnvironment, Response};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Follows redirects, but never from HTTPS to HTTP. `token` goes only to the first address's origin.
pub fn download<'a>(
    first: &'a str,
    token: Option<&'a str>,
    max_bytes: usize,
    environment: &'a OsEnvironment,
    allowed_hosts: &'a AllowedHosts,
) -> BoxFuture<'a, Result<Response, String>> {
    Box::pin(async move {
        let first = Url::parse(first).map_err(|error| format!("`{first}` is not a URL: {error}"))?;
        if !matches!(first.scheme(), "http" | "https") {
            return Err(format!("`{first}` is not an HTTP URL"));
        }
        let fetched =
            tokio::time::timeout(TIME_LIMIT, fetch(&first, token, max_bytes, environment, allowed_hosts)).await;
        fetched.unwrap_or_else(|_| Err(format!("the download of {first} took more than {TIME_LIMIT:?}; try again")))
    })
}

async fn fetch(
    first: &Url,
    token: Option<&str>,
    max_bytes: usize,
    environment: &OsEnvironment,
    allowed_hosts: &AllowedHosts,
) -> Result<Response, String> {
    let clients = Clients::default();
    let mut url = first.clone();
    for _ in 0..=MAX_REDIRECTS {
        allowed_hosts.check(&url).map_err(|failure| failure.to_string())?;
        let token = token.filter(|_| url.origin() == first.origin());
        let (head, live) = get(&clients, &url, token, environment).await?;
        let Some(location) = head.header("location").filter(|_| (300..400).contains(&head.status)) else {
            return Ok(Response { body: read(live, first, max_bytes).await?.into(), ..head });
        };
        let next = url.join(&location).ok().filter(|next| [url.scheme(), "https"].contains(&next.scheme()));
        url = next.ok_or_else(|| format!("{first} redirects to `{location}`, which is not an HTTPS address"))?;
    }
    Err(format!("{first} redirects more than the limit of {MAX_REDIRECTS} times"))
}

async fn get(
    clients: &Clients,
    url: &Url,
    token: Option<&str>,
    environment: &OsEnvironment,
) -> Result<(Response, Live), String> {
    let mut headers = vec![
        ("User-Agent".to_owned(), concat!("voiden-ls/", env!("CARGO_PKG_VERSION")).to_owned()),
        ("Accept".to_owned(), "*/*".to_owned()),
    ];
    if let Some(credentials) = token.map(|token| format!("Bearer {token}")).or_else(|| basic_credentials(url)) {
        headers.push(("Authorization".to_owned(), credentials));
    }
    let no_body = Payload::default();
    let outgoing = Outgoing::new(Method::GET, url, &headers, &no_body).map_err(|it| it.to_string())?;
    let client = clients.for_url(url, environment).map_err(|it| it.to_string())?;
    Live::open(&client, &outgoing).await.map_err(|failure| {
        let mut lines = vec![format!("{} cannot be reached: {failure}", address(url))];
        lines.extend(client.warnings.iter().map(ToString::to_string));
        lines.join("\n")
    })
}

/// The user and password of a URL, as a header carries them.
fn basic_credentials(url: &Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    (login != ":").then(|| format!("Basic {}", STANDARD.encode(percent_decode_str(&login).collect::<Vec<u8>>())))
}

async fn read(mut live: Live, url: &Url, max_bytes: usize) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(chunk) = live.chunk().await.map_err(|it| format!("the download of {url} was cut off: {it}"))? {
        body.extend_from_slice(&chunk);
        if body.len() > max_bytes {
            return Err(format!("{url} is larger than the limit of {} MiB", max_bytes >> 20));
        }
    }
    Ok(body)
}
