//! An OAuth 2.1 server for one resource: its metadata, registration and authorization.

use super::consent::{self, Consent};
use super::sso::{Provider, SsoOptions};
use super::store::{self, Client, Grant, Hashed, Store, random_secret};
use super::wire::{self, Fault, Form, json_reply};
use crate::http::Reply;
use http::header::AUTHORIZATION;
use http::{Request, StatusCode};
use hyper::body::Incoming;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;
use url::Url;
use voiden_ls_engine::auth::{is_loopback, is_private};
use voiden_ls_store::StateDir;

const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
const CODE_LIFETIME: Duration = Duration::from_secs(600);
const MAX_NAME_CHARACTERS: usize = 80;
const MAX_REDIRECT_BYTES: usize = 2000;
/// A browser would run or read these, and not hand them to a program.
const UNSAFE_SCHEMES: [&str; 6] = ["javascript", "vbscript", "data", "blob", "file", "about"];

pub struct OAuthOptions {
    /// Where clients reach this server.
    pub issuer: Url,
    pub approval: Approval,
    /// Of an access token, if not the usual one.
    pub token_lifetime: Option<Duration>,
    pub state: StateDir,
    pub root: PathBuf,
}

pub enum Approval {
    /// Whoever types this secret on the consent page.
    Secret(String),
    Provider(Box<SsoOptions>),
}

pub(super) enum Approver {
    Secret(String),
    Provider(Box<Provider>),
}

pub(super) struct OAuth {
    /// With no slash at its end.
    issuer: String,
    project: String,
    pub(super) approver: Approver,
    pub(super) token_lifetime: Option<Duration>,
    pub(super) store: Store,
}

impl OAuth {
    pub(super) fn new(
        OAuthOptions { issuer, approval, token_lifetime, state, root }: OAuthOptions,
    ) -> Result<Self, String> {
        if !is_private(&issuer) || issuer.path() != "/" {
            return Err(format!(
                "OAuth needs an HTTPS or loopback address with no path, not `{issuer}`; see `--public-url`"
            ));
        }
        let issuer = issuer.origin().ascii_serialization();
        // Another secret or provider is another server, which ends all that the earlier one approved.
        let (authority, approver) = match approval {
            Approval::Secret(secret) => (secret.clone(), Approver::Secret(secret)),
            Approval::Provider(it) => (it.token_url.to_string(), Approver::Provider(Box::new(Provider::new(*it)?))),
        };
        let store = Store::new(state, &root, &format!("{issuer} {authority}"));
        let project = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { issuer, project, approver, token_lifetime, store })
    }

    pub(super) fn metadata_url(&self) -> String {
        format!("{}{RESOURCE_METADATA}/mcp", self.issuer)
    }

    pub(super) async fn answer(&self, request: Request<Incoming>) -> Result<Reply, Fault> {
        let (head, body) = request.into_parts();
        let body = wire::read_body(body).await?;
        let basic = head.headers.get(AUTHORIZATION);
        let found = |metadata| Ok(json_reply(StatusCode::OK, &metadata));
        match (head.method.as_str(), head.uri.path().trim_end_matches("/mcp")) {
            ("GET", "/.well-known/oauth-authorization-server") => found(self.metadata()),
            ("GET", RESOURCE_METADATA) => found(json!({
                "resource": format!("{}/mcp", self.issuer),
                "authorization_servers": [self.issuer],
                "bearer_methods_supported": ["header"],
            })),
            ("POST", "/register") => self.register(&body).await,
            ("GET", "/authorize") => Ok(self.authorize(head.uri.query().unwrap_or_default().as_bytes(), false)),
            ("POST", "/authorize") => Ok(self.authorize(&body, true)),
            ("POST", "/token") => self.token(&Form::parse(&body)?, basic).await,
            ("POST", "/revoke") => self.revoke(&Form::parse(&body)?, basic).await,
            _ => Ok(super::not_found()),
        }
    }

    fn metadata(&self) -> Value {
        let is_own = matches!(self.approver, Approver::Secret(_));
        let methods = if is_own { &["none"][..] } else { &["none", "client_secret_post", "client_secret_basic"] };
        json!({
            "issuer": self.issuer,
            "authorization_endpoint": format!("{}/authorize", self.issuer),
            "token_endpoint": format!("{}/token", self.issuer),
            "registration_endpoint": format!("{}/register", self.issuer),
            "revocation_endpoint": format!("{}/revoke", self.issuer),
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": methods,
            "revocation_endpoint_auth_methods_supported": methods,
            "authorization_response_iss_parameter_supported": is_own,
        })
    }

    async fn register(&self, body: &[u8]) -> Result<Reply, Fault> {
        let asked: Value =
            serde_json::from_slice(body).map_err(|it| Fault::new("invalid_client_metadata", it.to_string()))?;
        let uris = serde_json::from_value::<Vec<String>>(asked["redirect_uris"].clone()).unwrap_or_default();
        if uris.is_empty() || uris.concat().len() > MAX_REDIRECT_BYTES || !uris.iter().all(|uri| is_safe_redirect(uri))
        {
            let rule = "give `redirect_uris` that are HTTPS, loopback or an app's own scheme, with no fragment";
            return Err(Fault::new("invalid_redirect_uri", rule));
        }
        let name: String =
            asked["client_name"].as_str().unwrap_or("An unnamed client").chars().take(MAX_NAME_CHARACTERS).collect();
        let (status, registered) = match &self.approver {
            Approver::Provider(provider) => provider.register(&asked).await?,
            // Whoever can register could have a secret, so one would prove nothing.
            Approver::Secret(_) => (
                StatusCode::CREATED,
                json!({
                    "client_id": random_secret(),
                    "client_name": name,
                    "redirect_uris": uris,
                    "token_endpoint_auth_method": "none",
                    "grant_types": ["authorization_code", "refresh_token"],
                    "response_types": ["code"],
                }),
            ),
        };
        if let Some(id) = registered["client_id"].as_str().filter(|_| status.is_success()) {
            self.store.add_client(id, Client { name, redirect_uris: uris })?;
        }
        Ok(json_reply(status, &registered))
    }

    /// Until the client and its address are known, a fault is shown to the person and sent nowhere.
    fn authorize(&self, fields: &[u8], is_answer: bool) -> Reply {
        let reply = Form::parse(fields).and_then(|form| {
            let (client, mut back) = self.client_and_address(&form)?;
            let outcome = match (self.check_request(&form), &self.approver) {
                (Err(fault), _) => vec![("error", fault.code.to_owned()), ("error_description", fault.description)],
                (Ok(()), Approver::Provider(provider)) => return Ok(wire::redirect(&provider.login_page(&form))),
                (Ok(()), _) if is_answer && form.get("decision") == Some("deny") => {
                    vec![("error", "access_denied".to_owned())]
                }
                (Ok(()), Approver::Secret(secret)) => {
                    if !is_answer || !store::is_same_secret(secret, form.get("secret").unwrap_or_default().trim()) {
                        return Ok(Consent {
                            project: &self.project,
                            client: &client.name,
                            back: &back,
                            form: &form,
                            was_wrong: is_answer,
                        }
                        .page());
                    }
                    vec![("code", self.approve(&form)?)]
                }
            };
            let state = form.get("state").map(|state| ("state", state));
            back.query_pairs_mut().extend_pairs(outcome).extend_pairs(state).append_pair("iss", &self.issuer);
            Ok(wire::redirect(&back))
        });
        reply.unwrap_or_else(|fault| consent::refusal(&fault))
    }

    fn client_and_address(&self, form: &Form) -> Result<(Client, Url), Fault> {
        let client = self.known_client(form.require("client_id")?)?;
        let only = client.redirect_uris.first().filter(|_| client.redirect_uris.len() == 1).map(String::as_str);
        let asked = form.get("redirect_uri").or(only).and_then(|uri| Url::parse(uri).ok());
        let back = asked.filter(|asked| client.redirect_uris.iter().any(|known| is_same_redirect(known, asked)));
        let back =
            back.ok_or_else(|| Fault::new("invalid_request", "the client has not registered this `redirect_uri`"))?;
        Ok((client, back))
    }

    pub(super) fn known_client(&self, id: &str) -> Result<Client, Fault> {
        self.store
            .client(id)?
            .ok_or_else(|| Fault::new("invalid_client", "this client is not known here; it has to register again"))
    }

    fn check_request(&self, form: &Form) -> Result<(), Fault> {
        if form.require("response_type")? != "code" {
            return Err(Fault::new("unsupported_response_type", "ask for a `code`"));
        }
        if form.get("code_challenge").is_none() || form.get("code_challenge_method") != Some("S256") {
            return Err(Fault::new("invalid_request", "PKCE with `S256` is required"));
        }
        self.check_resource(form)
    }

    pub(super) fn check_resource(&self, form: &Form) -> Result<(), Fault> {
        let is_own =
            |resource: &str| resource.trim_end_matches('/').trim_end_matches("/mcp").eq_ignore_ascii_case(&self.issuer);
        let fault = || Fault::new("invalid_target", format!("this server issues tokens only for {}/mcp", self.issuer));
        form.get("resource").is_none_or(is_own).then_some(()).ok_or_else(fault)
    }

    fn approve(&self, form: &Form) -> Result<String, Fault> {
        let code = random_secret();
        let grant = Grant {
            id: random_secret(),
            client_id: form.require("client_id")?.to_owned(),
            redirect_uri: form.get("redirect_uri").unwrap_or_default().to_owned(),
            challenge: form.require("code_challenge")?.to_owned(),
            code: Hashed::of(&code, CODE_LIFETIME),
            ..Grant::default()
        };
        self.store.change_grants(|grants| grants.push(grant))?;
        Ok(code)
    }
}

fn is_safe_redirect(uri: &str) -> bool {
    Url::parse(uri).is_ok_and(|url| {
        let is_an_apps = !url.is_special() && !UNSAFE_SCHEMES.contains(&url.scheme());
        url.fragment().is_none() && (is_private(&url) || is_an_apps)
    })
}

/// A program that listens on loopback gets another port each time (RFC 8252).
fn is_same_redirect(known: &str, asked: &Url) -> bool {
    let Ok(mut known) = Url::parse(known) else { return false };
    let takes_port = !is_loopback(&known) || known.set_port(asked.port()).is_ok();
    takes_port && known == *asked
}
