//! Who may call: anyone, the holder of a key, or a client with an OAuth token from this server.

mod consent;
mod oauth;
mod sso;
mod store;
mod tokens;
mod wire;

pub use oauth::{Approval, OAuthOptions};
pub use sso::SsoOptions;
pub use store::random_secret;
pub(super) use wire::json_reply;

use super::Reply;
use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, Request, StatusCode};
use hyper::body::Incoming;
use oauth::OAuth;
use serde_json::json;
use wire::{Fault, with_header};

pub struct Access {
    key: Option<String>,
    oauth: Option<OAuth>,
}

impl Access {
    pub fn by_key(key: Option<String>) -> Self {
        Self { key, oauth: None }
    }

    /// With a key too, either admits a caller.
    pub fn with_oauth(self, options: OAuthOptions) -> Result<Self, String> {
        Ok(Self { oauth: Some(OAuth::new(options)?), ..self })
    }

    pub(super) fn has_page_at(path: &str) -> bool {
        path.starts_with("/.well-known/") || ["/register", "/authorize", "/token", "/revoke"].contains(&path)
    }

    pub(super) async fn page(&self, request: Request<Incoming>) -> Reply {
        match &self.oauth {
            Some(oauth) => oauth.answer(request).await.unwrap_or_else(Fault::into_reply),
            None => not_found(),
        }
    }

    /// A name for the credential that outlasts a refresh, to bind sessions to.
    pub(super) async fn admit(&self, headers: &HeaderMap) -> Result<String, Box<Reply>> {
        if self.key.is_none() && self.oauth.is_none() {
            return Ok(String::new());
        }
        let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, it)| it.trim());
        if self.key.as_deref().zip(token).is_some_and(|(key, token)| store::is_same_secret(key, token)) {
            return Ok("key".to_owned());
        }
        if let Some((oauth, token)) = self.oauth.as_ref().zip(token)
            && let Some(grant) = oauth.grant_of(token).await.map_err(Fault::into_reply)?
        {
            return Ok(grant);
        }
        let error = token.map(|_| "error=\"invalid_token\"".to_owned());
        let metadata = self.oauth.as_ref().map(|oauth| format!("resource_metadata=\"{}\"", oauth.metadata_url()));
        let challenge = format!("Bearer {}", error.into_iter().chain(metadata).collect::<Vec<_>>().join(", "));
        let fault = Fault::new("invalid_token", "send a valid token of this server as `Authorization: Bearer`");
        let reply = Fault { status: StatusCode::UNAUTHORIZED, ..fault }.into_reply();
        Err(Box::new(with_header(reply, WWW_AUTHENTICATE, challenge.trim_end())))
    }
}

fn not_found() -> Reply {
    json_reply(StatusCode::NOT_FOUND, &json!({ "error": "not_found" }))
}
