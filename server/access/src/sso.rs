//! An outside identity provider, to which registration, login and token requests are passed on.

use crate::SetupError;
use crate::store::hash;
use crate::wire::{Form, OAuthError};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderValue, StatusCode};
use parking_lot::Mutex;
use reqwest::RequestBuilder;
use serde_json::Value;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use url::{Url, form_urlencoded};
use voiden_ls_engine::auth::is_private;

const TIMEOUT: Duration = Duration::from_secs(15);
/// How long the provider's word on a token is taken without asking again.
const INTROSPECTION_LIFETIME: Duration = Duration::from_secs(5);

/// An identity provider's endpoints.
pub struct SsoOptions {
    pub authorize_url: Url,
    pub token_url: Url,
    pub registration_url: Url,
    pub revocation_url: Option<Url>,
    pub introspection_url: Option<Url>,
    /// This server's own id and secret, for introspection.
    pub client: Option<(String, Option<String>)>,
}

/// A client of the identity provider.
pub(crate) struct SsoProvider {
    options: SsoOptions,
    http: reqwest::Client,
    /// When each token was last found active, by its hash.
    confirmed: Mutex<HashMap<String, Instant>>,
}

impl SsoProvider {
    pub(crate) fn new(options: SsoOptions) -> Result<Self, SetupError> {
        let required = [&options.authorize_url, &options.token_url, &options.registration_url];
        let urls: Vec<&Url> =
            required.into_iter().chain(&options.revocation_url).chain(&options.introspection_url).collect();
        if let Some(url) = urls.iter().find(|url| !is_private(url)) {
            return Err(SetupError::InsecureProvider(url.to_string()));
        }
        // It is an error only if this has been done before.
        #[expect(deprecated, reason = "ring is the one crypto provider of the whole tree")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(TIMEOUT);
        if urls.iter().all(|url| url.scheme() == "http") {
            builder = builder.no_proxy().tls_certs_only([]);
        }
        let http = builder.build().map_err(SetupError::Tls)?;
        Ok(Self { options, http, confirmed: Mutex::default() })
    }

    pub(crate) async fn register(&self, metadata: &Value) -> Result<(StatusCode, Value), OAuthError> {
        let request = self.http.post(self.options.registration_url.clone());
        send(request.header(CONTENT_TYPE, "application/json").body(metadata.to_string())).await
    }

    /// The provider's login address for a request. What the operator has put into the address, such as a tenant, a
    /// client cannot replace.
    pub(crate) fn login_page(&self, form: &Form) -> Url {
        let fixed = &self.options.authorize_url;
        let asked = form.0.iter().filter(|(name, _)| fixed.query_pairs().all(|(own, _)| own != **name));
        let mut page = fixed.clone();
        page.query_pairs_mut().extend_pairs(asked);
        page
    }

    pub(crate) async fn token(
        &self,
        form: &Form,
        basic: Option<&HeaderValue>,
    ) -> Result<(StatusCode, Value), OAuthError> {
        send(self.relayed(&self.options.token_url, form, basic)).await
    }

    pub(crate) async fn revoke(&self, form: &Form, basic: Option<&HeaderValue>) -> Result<(), OAuthError> {
        let Some(url) = &self.options.revocation_url else { return Ok(()) };
        let reply = self.relayed(url, form, basic).send().await.and_then(reqwest::Response::error_for_status);
        reply.map(drop).map_err(OAuthError::unavailable)
    }

    /// Whether the provider still accepts a token, if it has introspection (RFC 7662). A provider that cannot be asked
    /// admits nobody.
    pub(crate) async fn is_active(&self, token: &str) -> Result<bool, OAuthError> {
        let Some(url) = &self.options.introspection_url else { return Ok(true) };
        let is_fresh = |at: &Instant| at.elapsed() < INTROSPECTION_LIFETIME;
        if self.confirmed.lock().get(&hash(token)).is_some_and(is_fresh) {
            return Ok(true);
        }
        let mut request = self.relayed(url, &Form([("token".to_owned(), token.to_owned())].into()), None);
        if let Some((id, secret)) = &self.options.client {
            request = request.basic_auth(id, secret.as_ref());
        }
        let (status, answer) = send(request).await?;
        let is_active = match answer["active"].as_bool() {
            Some(is_active) if status.is_success() => is_active,
            _ => return Err(OAuthError::unavailable(format!("`{url}` answered {status}"))),
        };
        let mut confirmed = self.confirmed.lock();
        confirmed.retain(|_, at| is_fresh(at));
        if is_active {
            confirmed.insert(hash(token), Instant::now());
        }
        Ok(is_active)
    }

    fn relayed(&self, url: &Url, form: &Form, basic: Option<&HeaderValue>) -> RequestBuilder {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(&form.0).finish();
        let request = self.http.post(url.clone()).header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body);
        match basic {
            Some(value) => request.header(AUTHORIZATION, value),
            None => request,
        }
    }
}

async fn send(request: RequestBuilder) -> Result<(StatusCode, Value), OAuthError> {
    let reply = request.header(ACCEPT, "application/json").send().await.map_err(OAuthError::unavailable)?;
    let (status, url) = (reply.status(), reply.url().clone());
    match serde_json::from_slice::<Value>(&reply.bytes().await.map_err(OAuthError::unavailable)?) {
        Ok(body) if body.is_object() => Ok((status, body)),
        _ => Err(OAuthError::unavailable(format!("`{url}` answered {status} without JSON"))),
    }
}

/// The client's id from `Authorization: Basic`, which is what a provider would go by, or else from the form.
pub(crate) fn client_id(form: &Form, basic: Option<&HeaderValue>) -> Result<String, OAuthError> {
    let decoded = basic.and_then(|value| STANDARD.decode(value.to_str().ok()?.split_once(' ')?.1).ok());
    let user =
        decoded.as_deref().and_then(|pair| form_urlencoded::parse(pair.split(|byte| *byte == b':').next()?).next());
    match (user.map(|(user, _)| user.into_owned()), form.get("client_id")) {
        (Some(user), Some(named)) if user != named => Err(OAuthError::new("invalid_request", "two clients are named")),
        (Some(user), _) => Ok(user),
        (None, _) => form.require("client_id").map(str::to_owned),
    }
}
