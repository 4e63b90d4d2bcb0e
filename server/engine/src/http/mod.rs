//! Sends a request, answers its authentication challenges and follows its redirects, within one time limit.

mod body_writer;
mod certificates;
mod challenges;
mod client;
mod clients;
mod connector;
mod content;
mod download;
mod failure;
mod header_case;
mod identity;
mod localhost;
mod outgoing;
mod peer_certificate;
mod pkcs12;
mod pool;
mod proxy;
mod proxy_stream;
mod receive;
mod redirect;
mod scheme;
mod send_error;
mod single_connection;
mod tls;
mod tls_failure;
mod trust;

pub(crate) use challenges::Challenge;
pub(crate) use clients::Clients;
pub use download::download;
pub(crate) use receive::{Live, Upgraded, header_text};
pub(crate) use scheme::{Credential, Fallible, PENDING, Scheme, ready};

use crate::Context;
use crate::context::StreamWatch;
use crate::cookies::{CookieJar, Precedence};
use crate::failure::{Failure, address};
use crate::tokens::TokenLocks;
use futures_util::future::BoxFuture;
use outgoing::Outgoing;
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_format::{Problem, Span};
use voiden_ls_model::{Request, Response, Secrets};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTS: usize = 20;
/// The most attempts at one address. It stops a server that answers every attempt with a new challenge.
const MAX_ATTEMPTS: usize = 4;
const PROGRESS_CHARACTERS: usize = 200;
const EVENT_CHARACTERS: usize = 4000;

/// One run's way to the network, which its auth scheme also takes to get a token.
pub(crate) struct Wire<'a> {
    pub(crate) clients: &'a Clients,
    pub(crate) token_locks: &'a TokenLocks,
    pub(crate) context: Context<'a>,
    pub(crate) secrets: &'a mut Secrets,
    pub(crate) warnings: &'a mut Vec<Problem>,
}

/// What stays with a request from one address to the next.
struct RedirectChain<'a> {
    /// The auth scheme. It is gone for good once a redirect has left the origin, so that no other server chooses what
    /// is signed.
    scheme: Option<&'a mut Box<dyn Scheme>>,
    jar: &'a CookieJar,
    /// The URL, where failures are shown.
    place: Span,
    time_on_network: Duration,
    /// What has become of the last response's body.
    body: BodyState,
}

/// What has become of the body of a response.
pub(crate) enum BodyState {
    Read,
    /// It is a stream or an upgrade, and left for the caller to read.
    Open(Box<Live>),
    /// It broke off, is too large or cannot be decoded. The status and the headers still stand.
    Failed(Failure),
}

impl Wire<'_> {
    /// Leaves `request` as it last went out to its own address.
    pub(crate) async fn send(
        &mut self,
        request: &mut Request,
        scheme: Option<&mut Box<dyn Scheme>>,
        place: Span,
    ) -> Result<Response, Problem> {
        let started = Instant::now();
        match self.open(request, scheme, place).await? {
            (head, Some(live)) => self.finish(request, head, live, started).await.map_err(|it| it.at(place)),
            (response, None) => Ok(response),
        }
    }

    /// Sends like [`Wire::send`], but the body of a stream or an upgrade is left for the caller to read.
    pub(crate) async fn open(
        &mut self,
        request: &mut Request,
        scheme: Option<&mut Box<dyn Scheme>>,
        place: Span,
    ) -> Result<(Response, Option<Live>), Problem> {
        match self.exchange(request, scheme, place).await? {
            (response, BodyState::Read) => Ok((response, None)),
            (head, BodyState::Open(live)) => Ok((head, Some(*live))),
            (head, BodyState::Failed(failure)) => Err(failure.after_status(head.status).at(place)),
        }
    }

    /// Sends like [`Wire::open`], but a response whose body fails is given too.
    pub(crate) async fn exchange(
        &mut self,
        request: &mut Request,
        scheme: Option<&mut Box<dyn Scheme>>,
        place: Span,
    ) -> Result<(Response, BodyState), Problem> {
        let limit = self.time_limit(request);
        let own_jar = CookieJar::default();
        let jar = if request.options.use_cookie_jar { self.context.cookie_jar } else { &own_jar };
        let mut chain = RedirectChain { scheme, jar, place, time_on_network: Duration::ZERO, body: BodyState::Read };
        let response = within(limit, Instant::now(), self.follow_redirects(request, &mut chain)).await;
        Ok((response.unwrap_or_else(|| Err(self.timed_out(request).at(place)))?, chain.body))
    }

    /// Reads a body that was left open, in what remains of the time limit.
    pub(crate) async fn finish(
        &self,
        request: &Request,
        mut head: Response,
        live: Live,
        started: Instant,
    ) -> Result<Response, Failure> {
        match within(self.time_limit(request), started, live.read_into(&mut head)).await {
            Some(Ok(())) => Ok(head),
            Some(Err(failure)) => Err(failure.after_status(head.status)),
            None => Err(self.timed_out(request)),
        }
    }

    /// Readies a request that goes out as it is when the future is awaited, which may be after the run.
    /// Its response is dropped.
    pub(crate) fn defer(&self, request: &Request) -> Result<BoxFuture<'static, ()>, Failure> {
        self.context.allowed_hosts.check(&request.url)?;
        let (client, request) = (self.clients.for_request(request, &self.context)?, request.clone());
        Ok(Box::pin(async move {
            if let Ok(outgoing) = Outgoing::of(&request) {
                drop(Live::open(&client, &outgoing).await);
            }
        }))
    }

    /// The time that the whole exchange may take. Zero means no limit.
    pub(crate) fn time_limit(&self, request: &Request) -> Duration {
        request.options.timeout.or(self.context.timeout).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn timed_out(&self, request: &Request) -> Failure {
        let (address, limit) = (address(&request.url), self.time_limit(request));
        let message = format!("timed out: {address} gave no complete response within {limit:?}");
        Failure::new(message, "allow more time with a `timeout` row in an `options-table`")
    }

    /// Shows the start of a text to whoever is watching. It is masked first, and only then cut.
    pub(crate) fn show_progress(&self, title: &str, masked: &dyn Fn() -> String) {
        self.context.caller.show_progress(&|| {
            let masked = masked();
            let start = masked.chars().take(PROGRESS_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c });
            format!("{title}: {}", start.collect::<String>())
        });
    }

    /// Hands an event to whoever follows the stream. It is masked first, and only then cut.
    pub(crate) fn show_event(&self, masked: &dyn Fn() -> String) {
        if let Some(watch) = self.stream_watch() {
            // Nobody may be listening any more.
            let _ = watch.events.send(masked().chars().take(EVENT_CHARACTERS).collect());
        }
    }

    pub(crate) fn stream_watch(&self) -> Option<Arc<StreamWatch>> {
        self.context.caller.stream_watch().cloned()
    }

    async fn follow_redirects(
        &mut self,
        first: &mut Request,
        chain: &mut RedirectChain<'_>,
    ) -> Result<Response, Problem> {
        let (place, has_auth) = (chain.place, chain.scheme.is_some());
        // Without signatures and the jar's cookies, which are made anew for each attempt.
        let mut next = first.clone();
        let mut response = self.visit(&next, first, Precedence::Typed, chain).await?;

        let (mut redirects, limit) = (0, first.options.max_redirects.unwrap_or(MAX_REDIRECTS));
        while !first.options.stop_at_redirect
            && redirect::follow(&mut next, &response, self.secrets).map_err(|it| it.at(place))?
        {
            self.secrets.learn_received(&[], response.header_pairs());
            redirects += 1;
            if redirects > limit {
                let message = format!("{} redirects more than the limit of {limit} times", address(&first.url));
                let help = "see the first one by setting `follow_redirects` to \"false\"";
                return Err(Failure::new(message, help).at(place));
            }
            chain.scheme.take_if(|_| next.url.origin() != first.url.origin());
            response = self.visit(&next, &mut next.clone(), Precedence::Jar, chain).await?;
        }
        if has_auth && chain.scheme.is_none() && matches!(response.status, 401 | 403) {
            self.warnings.push(redirect::credentials_left_behind(&next.url, place));
        }
        Ok(Response { duration: chain.time_on_network, redirects, ..response })
    }

    /// Sends to one address as often as the scheme needs. `attempt` starts as a copy of `plain`.
    async fn visit(
        &mut self,
        plain: &Request,
        attempt: &mut Request,
        precedence: Precedence,
        chain: &mut RedirectChain<'_>,
    ) -> Result<Response, Problem> {
        let mut attempts = 1;
        loop {
            chain.jar.add_to(attempt, precedence);
            if let Some(scheme) = &mut chain.scheme
                && let Some(credential) = scheme.authorize(attempt).await?
            {
                credential.replace_in(attempt, self.secrets);
            }
            let clients = chain.scheme.as_ref().and_then(|it| it.own_clients()).unwrap_or(self.clients);
            let (response, body) =
                self.send_once(clients, attempt, chain.place).await.map_err(|it| it.at(chain.place))?;
            chain.body = body;
            chain.time_on_network += response.duration;
            chain.jar.keep(&attempt.url, &response);
            let Some(scheme) = chain.scheme.as_mut().filter(|_| attempts < MAX_ATTEMPTS) else { return Ok(response) };
            if !scheme.retries(&response, self).await? {
                return Ok(response);
            }
            attempts += 1;
            attempt.clone_from(plain);
        }
    }

    async fn send_once(
        &mut self,
        clients: &Clients,
        request: &Request,
        place: Span,
    ) -> Result<(Response, BodyState), Failure> {
        self.context.allowed_hosts.check(&request.url)?;
        let outgoing = Outgoing::of(request)?;
        let client = clients.for_request(request, &self.context)?;
        for warning in client.warnings.iter().map(|it| it.warning_at(place)) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }

        let (mut response, live) = Live::open(&client, &outgoing).await?;
        let is_stream = response.status == 101 || response.is_event_stream() || response.is_grpc();
        if is_stream && request.method != http::Method::HEAD {
            return Ok((response, BodyState::Open(Box::new(live))));
        }
        match live.read_into(&mut response).await {
            Ok(()) => Ok((response, BodyState::Read)),
            Err(failure) => Ok((response, BodyState::Failed(failure))),
        }
    }
}

/// Awaits the work, and gives nothing if the time runs out.
async fn within<T>(limit: Duration, started: Instant, work: impl Future<Output = T>) -> Option<T> {
    if limit.is_zero() {
        return Some(work.await);
    }
    tokio::time::timeout(limit.saturating_sub(started.elapsed()), work).await.ok()
}
