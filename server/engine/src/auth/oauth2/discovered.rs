//! The login of an MCP server that no `auth` block describes, and the life of its token.

use super::metadata::{Discovery, bearer_parameter, options_for};
use super::provider::Provider;
use super::{lock_renewal, login};
use crate::auth::warning;
use crate::http::Wire;
use crate::tokens::Token;
use indexmap::IndexSet;
use serde_json::Value;
use voiden_ls_format::{Problem, Span, Text};
use voiden_ls_model::auth::oauth2::Flow;
use voiden_ls_model::auth::{OAUTH2, Settings};
use voiden_ls_model::plan::Pair;
use voiden_ls_model::{Request, Response};

/// One section's use of the login.
pub(crate) struct Login<'a> {
    request: &'a Request,
    /// Where problems are shown.
    place: Text,
    token: Option<Token>,
    origin: Origin,
}

/// Where the token comes from. Each refusal leads only to a later one of these, so the tries are few.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Origin {
    Kept,
    Refreshed,
    Login,
    /// A login for a wider scope.
    StepUp,
}

impl<'a> Login<'a> {
    /// Starts with the token of the last login, refreshed if it has expired.
    pub(crate) async fn resume(request: &'a Request, wire: &mut Wire<'_>, place: Span) -> Result<Self, Problem> {
        let mut login = Self { request, place: Text::new(OAUTH2.name, place), token: None, origin: Origin::Kept };
        login.token = login.kept_token(None, wire).await?;
        Ok(login)
    }

    pub(crate) fn access_token(&self) -> Option<&str> {
        self.token.as_ref().map(Token::access_token)
    }

    /// Gets another token if that may end the refusal, and says whether it has. A login has to have been asked for.
    pub(crate) async fn renew(&mut self, refusal: &Response, wire: &mut Wire<'_>) -> Result<bool, Problem> {
        if refusal.status == 401 && self.origin == Origin::Kept && self.token.is_some() {
            self.origin = Origin::Refreshed;
            if let Some(token) = self.kept_token(self.access_token(), wire).await? {
                self.token = Some(token);
                return Ok(true);
            }
        }
        let origin = if refusal.status == 401 { Origin::Login } else { Origin::StepUp };
        if !asks_for_login(refusal) || self.origin >= origin || !wire.context.caller.wants_login() {
            return Ok(false);
        }
        let discovery = Discovery { request: self.request, place: &self.place };
        let server = discovery.find(refusal, wire).await?;
        let issuer = discovery.check(&server)?;
        // Other sections may need what was asked for before.
        let mut scopes = IndexSet::new();
        if let Some(token) = self.token.as_ref().filter(|_| origin == Origin::StepUp) {
            scopes.extend(token.client["scope"].as_str().unwrap_or_default().split_whitespace());
        }
        scopes.extend(server.scope.split_whitespace());
        let client = discovery.register(&server, &Vec::from_iter(scopes).join(" "), wire).await?;
        let token = login::log_in(&self.provider(&client)?, Some(&issuer), wire).await?.of_client(client);
        self.keep(&token, wire);
        (self.token, self.origin) = (Some(token), origin);
        Ok(true)
    }

    fn key(&self) -> String {
        format!("mcp {}", &self.request.url[..url::Position::AfterPath])
    }

    /// The token of the last login, refreshed if it has expired or is the `refused` one.
    async fn kept_token(&self, refused: Option<&str>, wire: &mut Wire<'_>) -> Result<Option<Token>, Problem> {
        let _turn = lock_renewal(&self.key(), wire).await;
        let kept = wire.context.caller.kept_token(&self.key()).unwrap_or_else(|error| {
            wire.warnings.push(warning(&self.place, format!("no kept token is used: {error}")));
            None
        });
        let Some(token) = kept else { return Ok(None) };
        for secret in token.secrets() {
            wire.secrets.add_credential(secret);
        }
        if token.is_current() && Some(token.access_token()) != refused {
            return Ok(Some(token));
        }
        let renewed = self.provider(&token.client)?.refresh(&token, wire).await?;
        if let Some(renewed) = &renewed {
            self.keep(renewed, wire);
        }
        Ok(renewed)
    }

    fn keep(&self, token: &Token, wire: &mut Wire<'_>) {
        for secret in token.secrets() {
            wire.secrets.add_credential(secret);
        }
        if let Err(error) = wire.context.caller.keep_token(&self.key(), token) {
            wire.warnings.push(warning(&self.place, format!("the token is not kept: {error}")));
        }
    }

    /// The provider for a registration. `client` holds the rows that an `auth` block would have.
    fn provider(&self, client: &Value) -> Result<Provider, Problem> {
        let text = |value: &str| Text::new(value, self.place.span);
        let row = |(key, value): (&String, &Value)| {
            Some(Pair { key: text(key), value: text(value.as_str()?), ..Pair::default() })
        };
        let rows = client.as_object().into_iter().flatten().filter_map(row);
        let settings = Settings::new(&OAUTH2, &self.place, rows);
        let flow = Flow::read(&settings)?;
        let mut provider = Provider::new(settings, flow);
        provider.options = options_for(self.request);
        Ok(provider)
    }
}

/// Whether the server wants a token, or one with a wider scope.
pub(crate) fn asks_for_login(refusal: &Response) -> bool {
    refusal.status == 401
        || (refusal.status == 403 && bearer_parameter(refusal, "error").as_deref() == Some("insufficient_scope"))
}

/// Where a person would log in, if the server's metadata says so.
pub(crate) async fn login_page(
    request: &Request,
    refusal: &Response,
    wire: &mut Wire<'_>,
    place: Span,
) -> Option<String> {
    let discovery = Discovery { request, place: &Text::new(OAUTH2.name, place) };
    Some(discovery.find(refusal, wire).await.ok()?.metadata["authorization_endpoint"].as_str()?.to_owned())
}
