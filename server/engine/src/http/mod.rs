//! Sends a request and follows its redirects, within one time limit.

mod allowed_hosts;
mod clients;
mod cookies;
mod failure;
mod receive;
mod redirect;

pub use allowed_hosts::AllowedHosts;
pub(crate) use clients::Clients;
pub use cookies::CookieJar;
pub(crate) use failure::Failure;

use crate::request::{self, Request};
use crate::{Context, Response, Secrets};
use http::HeaderName;
use std::time::{Duration, Instant};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTS: usize = 20;

/// Leaves `request` as it first went out.
pub(crate) async fn send(
    clients: &Clients,
    request: &mut Request,
    secrets: &Secrets,
    context: &Context<'_>,
) -> Result<Response, Failure> {
    let limit = request.options.timeout.or(context.timeout).unwrap_or(DEFAULT_TIMEOUT);
    let address = failure::address(&request.url);
    let exchange = follow_redirects(clients, request, secrets, context);
    if limit.is_zero() {
        return exchange.await;
    }
    tokio::time::timeout(limit, exchange).await.unwrap_or_else(|_| {
        let message = format!("timed out: {address} gave no complete response within {limit:?}");
        Err(Failure::new(message, "allow more time with a `timeout` row in an `options-table`"))
    })
}

async fn follow_redirects(
    clients: &Clients,
    first: &mut Request,
    secrets: &Secrets,
    context: &Context<'_>,
) -> Result<Response, Failure> {
    let chain_jar = CookieJar::default();
    let jar = if first.options.use_cookie_jar { context.cookie_jar } else { &chain_jar };
    // Without the jar's cookies, which are chosen anew for each address.
    let mut next = first.clone();
    jar.add_to(first, cookies::Precedence::Typed);
    let mut response = send_once(clients, first, context).await?;
    jar.keep(&next.url, &response);

    let mut redirects = 0;
    while !first.options.stop_at_redirect && redirect::follow(&mut next, &response, secrets)? {
        redirects += 1;
        if redirects > MAX_REDIRECTS {
            let message =
                format!("{} redirects more than the limit of {MAX_REDIRECTS} times", failure::address(&first.url));
            return Err(Failure::new(message, "see the first one by setting `follow_redirects` to \"false\""));
        }
        let mut hop = next.clone();
        jar.add_to(&mut hop, cookies::Precedence::Jar);
        let so_far = response.duration;
        response = send_once(clients, &hop, context).await?;
        response.duration += so_far;
        jar.keep(&hop.url, &response);
    }
    Ok(response)
}

pub(crate) async fn send_once(
    clients: &Clients,
    request: &Request,
    context: &Context<'_>,
) -> Result<Response, Failure> {
    context.allowed_hosts.check(&request.url)?;
    let client = clients.for_request(request, context)?;
    let mut outgoing = reqwest::Request::new(request.method.clone(), request.url.clone());
    for (name, value) in &request.headers {
        let header = HeaderName::from_bytes(name.as_bytes()).ok().zip(request::header_value(value));
        let (name, value) = header
            .ok_or_else(|| Failure::new(format!("the header `{name}` cannot be sent"), "a header is one line"))?;
        outgoing.headers_mut().append(name, value);
    }
    *outgoing.body_mut() = request.payload.to_body();

    let started = Instant::now();
    let explain = |error| client.explain(&error, &request.url);
    let incoming = client.inner.execute(outgoing).await.map_err(explain)?;
    receive::read(incoming, started, explain).await
}
