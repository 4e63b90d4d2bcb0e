//! An authorization server, and the client as it is known there.

use super::reply::Reply;
use crate::auth::signing::hex;
use crate::auth::{failed, warning};
use crate::failure::address;
use crate::http::{Credential, Wire};
use crate::tokens::Token;
use http::Method;
use indexmap::IndexMap;
use ring::digest::{SHA256, digest};
use serde_json::json;
use url::form_urlencoded;
use voiden_ls_format::Problem;
use voiden_ls_model::Request;
use voiden_ls_model::auth::oauth2::{Flow, Grant, endpoint};
use voiden_ls_model::auth::{CUSTOM, Settings};
use voiden_ls_model::options::Options;
use voiden_ls_model::percent::encoded;
use voiden_ls_model::request::payload::Payload;

const REFRESH: &str = "refresh_token";

/// An authorization server, with the client's settings for it.
pub(super) struct Provider {
    pub(super) settings: Settings,
    pub(super) flow: Flow,
    /// The section's, for its time limit and TLS.
    pub(super) options: Options,
}

impl Provider {
    pub(super) fn new(settings: Settings, flow: Flow) -> Self {
        Self { settings, flow, options: Options::default() }
    }

    /// Blocks share a token if they would ask for it in the same way, so a changed secret is tried at once.
    pub(super) fn key(&self) -> String {
        let rows = ["token_url", "auth_url", "client_id", "client_secret", "scope", "username", "password"];
        let custom: Vec<_> = self.settings.under(CUSTOM).collect();
        let identity = json!([self.flow.grant.name(), rows.map(|row| self.settings.text(row)), custom]);
        hex(digest(&SHA256, identity.to_string().as_bytes()))
    }

    /// Gets a token by the password or the client credentials grant.
    pub(super) async fn grant_unattended(&self, wire: &mut Wire<'_>) -> Result<Token, Problem> {
        let [scope, username, password] = ["scope", "username", "password"].map(|row| (row, self.settings.text(row)));
        match self.flow.grant {
            Grant::Password => self.grant_by("password", &[username, password, scope], wire).await,
            _ => self.grant_by("client_credentials", &[scope], wire).await,
        }
    }

    pub(super) async fn grant_by(
        &self,
        grant_type: &str,
        fields: &[(&str, &str)],
        wire: &mut Wire<'_>,
    ) -> Result<Token, Problem> {
        let reply = self.ask(grant_type, fields, wire).await?;
        reply.token().ok_or_else(|| self.no_token(&reply))
    }

    /// Refreshes a token. Gives nothing if the token has no refresh token, or if the provider refuses that, whose
    /// reason is then a warning.
    pub(super) async fn refresh(&self, token: &Token, wire: &mut Wire<'_>) -> Result<Option<Token>, Problem> {
        let Some(refresh_token) = token.refresh_token() else { return Ok(None) };
        // It must not ask for more than was granted, and no scope means all of that (RFC 6749, section 6).
        let fields = [("refresh_token", refresh_token), ("scope", token.scope().unwrap_or_default())];
        let reply = self.ask(REFRESH, &fields, wire).await?;
        if let Some(renewed) = reply.token() {
            return Ok(Some(renewed.succeeding(token)));
        }
        if !reply.is_refusal() {
            return Err(self.no_token(&reply));
        }
        let message = format!("{} refused to refresh the token {reply}", reply.address);
        wire.warnings.push(warning(self.settings.place("token_url"), message));
        Ok(None)
    }

    fn no_token(&self, reply: &Reply) -> Problem {
        failed(self.settings.place("token_url"), format!("{} gave no token {reply}", reply.address))
            .with_help("check `token_url`, the credentials and `clientAuthMethod`")
    }

    async fn ask(&self, grant_type: &str, fields: &[(&str, &str)], wire: &mut Wire<'_>) -> Result<Reply, Problem> {
        let request = self.token_request(grant_type, fields)?;
        if !self.flow.uses_basic {
            return self.send(request, wire).await;
        }
        // RFC 6749, section 2.3.1, has the id and the secret form-encoded inside the header. Many providers do not
        // decode them, so they first go as they are.
        let [id, secret] = ["client_id", "client_secret"].map(|row| self.settings.text(row));
        let plain = Credential::basic(id, secret);
        let encoded = Credential::basic(&form_encoded(id), &form_encoded(secret));
        let mut attempt = request.clone();
        plain.clone().add_to(&mut attempt, wire.secrets);
        let first = self.send(attempt, wire).await?;
        if encoded == plain || !first.may_refuse_client() {
            return Ok(first);
        }
        let mut attempt = request;
        encoded.add_to(&mut attempt, wire.secrets);
        Ok(self.send(attempt, wire).await?.after(&first))
    }

    async fn send(&self, mut request: Request, wire: &mut Wire<'_>) -> Result<Reply, Problem> {
        let response = wire.send(&mut request, None, self.settings.place("token_url").span).await?;
        Ok(Reply::read(&response, address(&request.url)))
    }

    fn token_request(&self, grant_type: &str, fields: &[(&str, &str)]) -> Result<Request, Problem> {
        let mut form = IndexMap::from([("grant_type", grant_type)]);
        if !self.flow.uses_basic {
            form.extend(["client_id", "client_secret"].map(|row| (row, self.settings.text(row))));
        }
        form.extend(fields.iter().copied());
        for (name, value) in self.settings.under(CUSTOM) {
            // A custom grant type or scope replaces the grant's, but a refresh stays one of what was granted.
            if grant_type != REFRESH || !matches!(name, "grant_type" | "scope") {
                form.insert(name, value);
            }
        }
        let pairs = form.iter().filter(|(_, value)| !value.is_empty());
        let body: Vec<_> = pairs.map(|(name, value)| format!("{}={}", encoded(name), encoded(value))).collect();
        let headers = [
            ("Content-Type", "application/x-www-form-urlencoded"),
            ("Accept", "application/json"),
            ("User-Agent", concat!("voiden-ls/", env!("CARGO_PKG_VERSION"))),
        ];
        Ok(Request {
            method: Method::POST,
            url: endpoint(&self.settings, "token_url")?,
            headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            payload: Payload::text(body.join("&")),
            // A redirect could take the secrets in the body to another host.
            options: Options { stop_at_redirect: true, use_cookie_jar: false, ..self.options.clone() },
            path_parameters: Vec::new(),
            form_fields: Vec::new(),
        })
    }
}

fn form_encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
