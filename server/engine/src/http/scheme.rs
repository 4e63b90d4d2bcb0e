//! What an auth type can do to an exchange.

use super::{Clients, Wire};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::BoxFuture;
use serde_json::Value;
use voiden_ls_format::Problem;
use voiden_ls_model::{Request, Response, Secrets};

const AUTHORIZATION: &str = "Authorization";
/// Stands in a preview for what is only made when the request is sent.
pub(crate) const PENDING: &str = "<made when sent>";

/// A boxed future that may end in a problem.
pub(crate) type Fallible<'a, T> = BoxFuture<'a, Result<T, Problem>>;

/// An `auth` block with its variables filled in. It only ever sees requests to the origin of the section's URL.
pub(crate) trait Scheme: Send + Sync {
    /// What it adds, as far as that is known without reading or sending anything.
    fn outline(&self) -> Credential;

    /// What it adds whatever the request is. This is part of the built request, and a pre script can change it.
    fn credential(&self) -> Option<Credential> {
        None
    }

    /// Whether a header row of the same name is sent in its place.
    fn yields_to_row(&self) -> bool {
        true
    }

    /// Reads keys or gets a token: once, and outside of the request's time limit.
    fn prepare<'a>(&'a mut self, _request: &'a Request, _wire: &'a mut Wire<'_>) -> Fallible<'a, ()> {
        ready(Ok(()))
    }

    /// The credential for one attempt at one address.
    fn authorize<'a>(&'a mut self, _request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        ready(Ok(None))
    }

    /// Sees the response to each attempt, and says whether to make another.
    fn retries<'a>(&'a mut self, _response: &'a Response, _wire: &'a mut Wire<'_>) -> Fallible<'a, bool> {
        ready(Ok(false))
    }

    /// What it has obtained, as captured variables. No value unsets the name.
    fn variables(&self) -> Vec<(String, Option<Value>)> {
        Vec::new()
    }

    /// The clients of a scheme that authenticates the connection, which other requests then must not share.
    fn own_clients(&self) -> Option<&Clients> {
        None
    }
}

pub(crate) fn ready<'a, T: Send + 'a>(result: Result<T, Problem>) -> Fallible<'a, T> {
    Box::pin(std::future::ready(result))
}

/// A name and a value that authenticate a request.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Credential {
    Header(String, String),
    Query(String, String),
}

impl Scheme for Credential {
    fn outline(&self) -> Credential {
        self.clone()
    }

    fn credential(&self) -> Option<Credential> {
        Some(self.clone())
    }
}

impl Credential {
    /// Takes out what the request has under the same name.
    pub(crate) fn remove_from(&self, request: &mut Request) {
        match self {
            Self::Header(name, _) => request.remove_header(name),
            Self::Query(name, _) => {
                let is_other = |pair: &&str| url::form_urlencoded::parse(pair.as_bytes()).all(|(key, _)| key != *name);
                let others = request.url.query().map(|it| Vec::from_iter(it.split('&').filter(is_other)).join("&"));
                request.url.set_query(others.as_deref());
            }
        }
    }

    pub(crate) fn authorization(scheme: &str, value: &str) -> Self {
        Self::Header(AUTHORIZATION.to_owned(), format!("{scheme} {value}"))
    }

    pub(crate) fn basic(username: &str, password: &str) -> Self {
        Self::authorization("Basic", &STANDARD.encode(format!("{username}:{password}")))
    }

    /// Leaves a header that the request already has.
    pub(crate) fn add_to(self, request: &mut Request, secrets: &mut Secrets) {
        self.hide(secrets);
        if !matches!(&self, Self::Header(name, _) if request.header(name).is_some()) {
            self.set_in(request);
        }
    }

    pub(crate) fn replace_in(self, request: &mut Request, secrets: &mut Secrets) {
        self.hide(secrets);
        self.set_in(request);
    }

    pub(crate) fn set_in(self, request: &mut Request) {
        match self {
            Self::Header(name, value) => request.set_header(&name, value),
            Self::Query(name, value) => request.add_query(&name, &value),
        }
    }

    /// A server may echo the header, and its encoded or signed form is not among the rows' secrets.
    fn hide(&self, secrets: &mut Secrets) {
        if let Self::Header(_, value) = self {
            secrets.add_credential(value.split_once(' ').map_or(value, |(_scheme, rest)| rest));
        }
    }
}
