//! OAuth 2: sends the token that is kept, or else refreshes it, or else runs the grant.

mod addresses;
mod callback;
pub(crate) mod discovered;
mod login;
mod metadata;
mod provider;
mod reply;
mod variables;

use super::warning;
use crate::http::{Credential, Fallible, PENDING, Scheme, Wire, ready};
use crate::tokens::Token;
pub use addresses::{is_loopback, is_private};
use voiden_ls_format::Problem;
use voiden_ls_model::auth::Settings;
use voiden_ls_model::auth::oauth2::Flow;
use voiden_ls_model::{Request, Response};

use provider::Provider;
use serde_json::Value;
use std::fs::File;
use tokio::sync::OwnedMutexGuard;

const QUERY_PARAMETER: &str = "access_token";

/// The scheme that obtains an OAuth 2 token and sends it.
pub(super) struct OAuth2 {
    provider: Provider,
    token: Option<Token>,
    /// The token was issued in this run, so another would fare no better.
    is_new: bool,
}

impl Scheme for OAuth2 {
    fn outline(&self) -> Credential {
        self.carrying(self.token.as_ref().map_or(PENDING, Token::access_token))
    }

    fn prepare<'a>(&'a mut self, request: &'a Request, wire: &'a mut Wire<'_>) -> Fallible<'a, ()> {
        self.provider.options = request.options.clone();
        Box::pin(async move {
            if !self.obtain_unattended(None, wire).await? {
                let token = login::log_in(&self.provider, None, wire).await?;
                self.adopt_new(token, wire);
            }
            Ok(())
        })
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        let token = self.token.as_ref().map(Token::access_token);
        // A redirect often keeps the query.
        let is_there = |token: &&str| {
            self.provider.flow.in_query
                && request.url.query_pairs().any(|(name, value)| name == QUERY_PARAMETER && value == *token)
        };
        ready(Ok(token.filter(|token| !is_there(token)).map(|token| self.carrying(token))))
    }

    /// A kept token may have been revoked, and one without an expiry would otherwise be sent for ever.
    fn retries<'a>(&'a mut self, response: &'a Response, wire: &'a mut Wire<'_>) -> Fallible<'a, bool> {
        Box::pin(async move {
            let Some(refused) = self.token.take_if(|_| response.status == 401 && !self.is_new) else {
                return Ok(false);
            };
            let is_renewed = self.obtain_unattended(Some(refused.access_token()), wire).await?;
            if !is_renewed {
                let problem = warning(&self.provider.settings.name, "the server refused the token of the last login");
                wire.warnings.push(problem.with_help("run it again to log in anew"));
            }
            Ok(is_renewed)
        })
    }

    fn variables(&self) -> Vec<(String, Option<Value>)> {
        self.token.iter().flat_map(|token| variables::of(token, &self.provider.settings)).collect()
    }
}

impl OAuth2 {
    pub(super) fn new(settings: Settings, flow: Flow) -> Self {
        Self { provider: Provider::new(settings, flow), token: None, is_new: false }
    }

    fn carrying(&self, token: &str) -> Credential {
        if self.provider.flow.in_query {
            return Credential::Query(QUERY_PARAMETER.to_owned(), token.to_owned());
        }
        let prefix = self.provider.settings.get("headerPrefix").map_or("Bearer", |it| it.value.trim());
        Credential::authorization(prefix, token)
    }

    /// Takes the kept token, or gets one without a person. Gives false if only a login can give a token.
    async fn obtain_unattended(&mut self, refused: Option<&str>, wire: &mut Wire<'_>) -> Result<bool, Problem> {
        let key = self.provider.key();
        let _locks = lock_renewal(&key, wire).await;
        let mut kept = wire.context.caller.kept_token(&key).unwrap_or_else(|error| {
            wire.warnings.push(warning(&self.provider.settings.name, format!("no kept token is used: {error}")));
            None
        });
        for secret in kept.iter().flat_map(Token::secrets) {
            wire.secrets.add_credential(secret);
        }
        if let Some(spent) = kept.take_if(|token| Some(token.access_token()) == refused).map(Token::spent) {
            self.keep(kept.insert(spent), wire);
        }
        if let Some(current) = kept.take_if(|token| token.is_current()) {
            self.token = Some(current);
            return Ok(true);
        }

        let refreshed = match kept {
            Some(expired) if self.provider.flow.refreshes => self.provider.refresh(&expired, wire).await?,
            _ => None,
        };
        let token = match refreshed {
            Some(token) => token,
            None if self.provider.flow.grant.needs_person() => return Ok(false),
            None => self.provider.grant_unattended(wire).await?,
        };
        self.adopt_new(token, wire);
        Ok(true)
    }

    fn keep(&self, token: &Token, wire: &mut Wire<'_>) {
        if let Err(error) = wire.context.caller.keep_token(&self.provider.key(), token) {
            wire.warnings.push(warning(&self.provider.settings.name, format!("the token is not kept: {error}")));
        }
    }

    fn adopt_new(&mut self, token: Token, wire: &mut Wire<'_>) {
        for secret in token.secrets() {
            wire.secrets.add_credential(secret);
        }
        self.keep(&token, wire);
        (self.token, self.is_new) = (Some(token), true);
    }
}

/// A refresh token may be good for one use, so one run renews while the others, in any process, wait for its token.
/// The locks are released when the result is dropped.
async fn lock_renewal(key: &str, wire: &Wire<'_>) -> (OwnedMutexGuard<()>, Option<File>) {
    let in_process = wire.token_locks.renewal(key).await;
    (in_process, wire.context.caller.lock_token(key).await)
}
