//! Issuing, checking and revoking tokens.

use crate::HttpReply;
use crate::oauth::{Approver, OAuth};
use crate::sso::{self, SsoProvider};
use crate::store::{HashedToken, IssuedGrant, hash, random_secret};
use crate::wire::{Form, OAuthError, json_reply};
use http::{HeaderValue, StatusCode};
use serde_json::json;
use std::time::Duration;

const ACCESS_LIFETIME: Duration = Duration::from_secs(3600);
/// How long a token from a provider lasts. A refresh is when a provider can say that it has revoked a login, so its
/// clients refresh often.
const SSO_ACCESS_LIFETIME: Duration = Duration::from_secs(300);
const REFRESH_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

fn invalid_grant() -> OAuthError {
    OAuthError::new("invalid_grant", "this code or token is wrong, used, expired or another client's; authorize again")
}

impl OAuth {
    /// The id of the grant that an access token stands for.
    pub(crate) async fn grant_of(&self, token: &str) -> Result<Option<String>, OAuthError> {
        let hash = hash(token);
        let grant = self.store.grants()?.into_iter().find(|grant| HashedToken::matches(grant.access.as_ref(), &hash));
        match (grant, &self.approver) {
            (Some(_), Approver::Provider(provider)) if !provider.is_active(token).await? => Ok(None),
            (grant, _) => Ok(grant.map(|grant| grant.id)),
        }
    }

    pub(crate) async fn token(&self, form: &Form, basic: Option<&HeaderValue>) -> Result<HttpReply, OAuthError> {
        let client_id = sso::client_id(form, basic)?;
        self.known_client(&client_id)?;
        self.check_resource(form)?;
        let is_refresh = match form.require("grant_type")? {
            "authorization_code" => {
                form.require("code_verifier")?;
                false
            }
            "refresh_token" => true,
            _ => return Err(OAuthError::new("unsupported_grant_type", "use `authorization_code` or `refresh_token`")),
        };
        let presented = hash(form.require(if is_refresh { "refresh_token" } else { "code" })?);
        let is_its_grant = |grant: &IssuedGrant| {
            let kept = if is_refresh { &grant.refresh } else { &grant.code };
            grant.client_id == client_id && HashedToken::matches(kept.as_ref(), &presented)
        };
        // Looked for first, so that a stranger's guess takes no lock and writes nothing.
        let known = self.store.grants()?.into_iter().find(is_its_grant);
        if let Approver::Provider(provider) = &self.approver {
            let grant = match known {
                Some(grant) => grant,
                None if is_refresh => return Err(invalid_grant()),
                None => IssuedGrant { id: random_secret(), client_id, ..IssuedGrant::default() },
            };
            return self.relay_token(provider, grant, form, basic).await;
        }
        let known = known.ok_or_else(invalid_grant)?;
        let is_same_address =
            form.get("redirect_uri").is_none_or(|uri| known.redirect_uri.is_empty() || uri == known.redirect_uri);
        if !is_refresh && (hash(form.require("code_verifier")?) != known.challenge || !is_same_address) {
            return Err(invalid_grant());
        }

        let (access, refresh, lifetime) =
            (random_secret(), random_secret(), self.token_lifetime.unwrap_or(ACCESS_LIFETIME));
        let is_issued = self.store.change_grants(|grants| {
            let Some(index) = grants.iter().position(is_its_grant) else { return false };
            if !is_refresh && grants[index].access.is_some() {
                // A code that comes twice may have been stolen, and so may what it gave the first time.
                grants.remove(index);
                return false;
            }
            grants[index].access = Some(HashedToken::new(&access, lifetime));
            grants[index].refresh = Some(HashedToken::new(&refresh, REFRESH_LIFETIME));
            true
        })?;
        if !is_issued {
            return Err(invalid_grant());
        }
        let tokens = json!({ "access_token": access, "token_type": "Bearer", "expires_in": lifetime.as_secs(), "refresh_token": refresh });
        Ok(json_reply(StatusCode::OK, &tokens))
    }

    /// Gets tokens from the provider, and notes them. Only tokens that pass through here are ever accepted, whatever
    /// else the provider issues.
    async fn relay_token(
        &self,
        provider: &SsoProvider,
        mut grant: IssuedGrant,
        form: &Form,
        basic: Option<&HeaderValue>,
    ) -> Result<HttpReply, OAuthError> {
        let (status, mut tokens) = provider.token(form, basic).await?;
        let (true, Some(access)) = (status.is_success(), tokens["access_token"].as_str()) else {
            if grant.refresh.is_some() && tokens["error"] == "invalid_grant" {
                self.store.change_grants(|grants| grants.retain(|it| it.id != grant.id))?;
            }
            return Ok(json_reply(if status.is_success() { StatusCode::BAD_REQUEST } else { status }, &tokens));
        };
        if let Some(refresh) = tokens["refresh_token"].as_str() {
            grant.refresh = Some(HashedToken::new(refresh, REFRESH_LIFETIME));
        }
        let usual = if grant.refresh.is_some() { SSO_ACCESS_LIFETIME } else { ACCESS_LIFETIME };
        let offered = tokens["expires_in"].as_u64().or_else(|| tokens["expires_in"].as_str()?.parse().ok());
        let lifetime = self.token_lifetime.unwrap_or(usual).min(offered.map_or(Duration::MAX, Duration::from_secs));
        grant.access = Some(HashedToken::new(access, lifetime));
        self.store.change_grants(|grants| {
            grants.retain(|it| it.id != grant.id);
            grants.push(grant);
        })?;
        tokens["expires_in"] = lifetime.as_secs().into();
        Ok(json_reply(StatusCode::OK, &tokens))
    }

    /// Ends the whole grant that a token belongs to. As RFC 7009 asks, an unknown token is no error.
    pub(crate) async fn revoke(&self, form: &Form, basic: Option<&HeaderValue>) -> Result<HttpReply, OAuthError> {
        let hash = hash(form.require("token")?);
        let holds = |grant: &IssuedGrant| {
            HashedToken::matches(grant.access.as_ref(), &hash) || HashedToken::matches(grant.refresh.as_ref(), &hash)
        };
        if self.store.grants()?.iter().any(holds) {
            self.store.change_grants(|grants| grants.retain(|grant| !holds(grant)))?;
            if let Approver::Provider(provider) = &self.approver {
                provider.revoke(form, basic).await?;
            }
        }
        Ok(json_reply(StatusCode::OK, &json!({})))
    }
}
