//! Who may call: anyone, the holder of a key, or a client with an OAuth token from this server.

mod consent;
mod error;
mod oauth;
mod secrets;
mod sso;
mod store;
mod tokens;
mod wire;

pub use error::SetupError;
pub use oauth::{Approval, OAuthOptions};
pub use secrets::{SecretKind, SecretOrigin};
pub use sso::SsoOptions;
pub use wire::{HttpReply, json_reply};

use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, Request, StatusCode};
use hyper::body::Incoming;
use oauth::OAuth;
use serde_json::json;
use wire::{OAuthError, with_header};

/// The ways in which a server admits callers. With none, it admits all.
pub struct Access {
    key: Option<String>,
    oauth: Option<OAuth>,
}

impl Access {
    pub fn by_key(key: Option<String>) -> Self {
        Self { key, oauth: None }
    }

    /// Adds an OAuth server. With a key too, either admits a caller.
    pub fn with_oauth(self, options: OAuthOptions) -> Result<Self, SetupError> {
        Ok(Self { oauth: Some(OAuth::new(options)?), ..self })
    }

    /// Whether this path is one of the OAuth endpoints, which need no credential.
    pub fn has_page_at(path: &str) -> bool {
        path.starts_with("/.well-known/") || ["/register", "/authorize", "/token", "/revoke"].contains(&path)
    }

    /// Answers a request for one of the OAuth endpoints.
    pub async fn page(&self, request: Request<Incoming>) -> HttpReply {
        match &self.oauth {
            Some(oauth) => oauth.answer(request).await.unwrap_or_else(OAuthError::into_reply),
            None => not_found(),
        }
    }

    /// Checks a request's credential, and gives a name for it that outlasts a refresh, or else the refusal to send.
    pub async fn admit(&self, headers: &HeaderMap) -> Result<String, Box<HttpReply>> {
        if self.key.is_none() && self.oauth.is_none() {
            return Ok(String::new());
        }
        let token = bearer_token(headers);
        if let (Some(key), Some(token)) = (&self.key, token)
            && store::is_same_secret(key, token)
        {
            return Ok("key".to_owned());
        }
        if let (Some(oauth), Some(token)) = (&self.oauth, token)
            && let Some(grant) = oauth.grant_of(token).await.map_err(OAuthError::into_reply)?
        {
            return Ok(grant);
        }
        let mut parameters = Vec::new();
        if token.is_some() {
            parameters.push("error=\"invalid_token\"".to_owned());
        }
        if let Some(oauth) = &self.oauth {
            parameters.push(format!("resource_metadata=\"{}\"", oauth.metadata_url()));
        }
        let challenge = format!("Bearer {}", parameters.join(", "));
        let error = OAuthError::new("invalid_token", "send a valid token of this server as `Authorization: Bearer`");
        let reply = OAuthError { status: StatusCode::UNAUTHORIZED, ..error }.into_reply();
        Err(Box::new(with_header(reply, WWW_AUTHENTICATE, challenge.trim_end())))
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") { Some(token.trim()) } else { None }
}

fn not_found() -> HttpReply {
    json_reply(StatusCode::NOT_FOUND, &json!({ "error": "not_found" }))
}
