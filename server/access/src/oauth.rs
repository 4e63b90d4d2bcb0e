//! An OAuth 2.1 server for one resource: its metadata, registration and authorization.

use crate::consent::{self, ConsentPage};
use crate::sso::{SsoOptions, SsoProvider};
use crate::store::{self, GrantStore, HashedToken, IssuedGrant, RegisteredClient, random_secret};
use crate::wire::{self, Form, OAuthError, json_reply};
use crate::{HttpReply, SetupError};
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
/// The schemes that a browser would run or read, and not hand to a program.
const UNSAFE_SCHEMES: [&str; 6] = ["javascript", "vbscript", "data", "blob", "file", "about"];

/// The settings of an OAuth server.
pub struct OAuthOptions {
    /// Where clients reach this server.
    pub issuer: Url,
    pub approval: Approval,
    /// How long an access token lasts, if not the usual time.
    pub token_lifetime: Option<Duration>,
    pub state: StateDir,
    pub root: PathBuf,
}

/// Who lets a client in.
pub enum Approval {
    /// Whoever types this secret on the consent page.
    Secret(String),
    Provider(Box<SsoOptions>),
}

/// An [`Approval`] that is ready for use.
pub(crate) enum Approver {
    Secret(String),
    Provider(Box<SsoProvider>),
}

/// The authorization server.
pub(crate) struct OAuth {
    /// The server's origin, with no slash at its end.
    issuer: String,
    project: String,
    pub(crate) approver: Approver,
    pub(crate) token_lifetime: Option<Duration>,
    pub(crate) store: GrantStore,
}

impl OAuth {
    pub(crate) fn new(
        OAuthOptions { issuer, approval, token_lifetime, state, root }: OAuthOptions,
    ) -> Result<Self, SetupError> {
        if !is_private(&issuer) || issuer.path() != "/" {
            return Err(SetupError::UnfitIssuer(issuer.into()));
        }
        let issuer = issuer.origin().ascii_serialization();
        // Another secret or provider is another server, which ends all that the earlier one approved.
        let (authority, approver) = match approval {
            Approval::Secret(secret) => (secret.clone(), Approver::Secret(secret)),
            Approval::Provider(it) => (it.token_url.to_string(), Approver::Provider(Box::new(SsoProvider::new(*it)?))),
        };
        let store = GrantStore::new(state, &root, &format!("{issuer} {authority}"));
        let project = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { issuer, project, approver, token_lifetime, store })
    }

    pub(crate) fn metadata_url(&self) -> String {
        format!("{}{RESOURCE_METADATA}/mcp", self.issuer)
    }

    pub(crate) async fn answer(&self, request: Request<Incoming>) -> Result<HttpReply, OAuthError> {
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
            _ => Ok(crate::not_found()),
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

    async fn register(&self, body: &[u8]) -> Result<HttpReply, OAuthError> {
        let asked: Value =
            serde_json::from_slice(body).map_err(|it| OAuthError::new("invalid_client_metadata", it.to_string()))?;
        let uris = serde_json::from_value::<Vec<String>>(asked["redirect_uris"].clone()).unwrap_or_default();
        if uris.is_empty() || uris.concat().len() > MAX_REDIRECT_BYTES || !uris.iter().all(|uri| is_safe_redirect(uri))
        {
            let rule = "give `redirect_uris` that are HTTPS, loopback or an app's own scheme, with no fragment";
            return Err(OAuthError::new("invalid_redirect_uri", rule));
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
        if status.is_success()
            && let Some(id) = registered["client_id"].as_str()
        {
            self.store.add_client(id, RegisteredClient { name, redirect_uris: uris })?;
        }
        Ok(json_reply(status, &registered))
    }

    /// Answers `/authorize`. Until the client and its address are known, an error is shown to the person and sent
    /// nowhere.
    fn authorize(&self, fields: &[u8], is_answer: bool) -> HttpReply {
        self.decide(fields, is_answer).unwrap_or_else(|error| consent::refusal(&error))
    }

    fn decide(&self, fields: &[u8], is_answer: bool) -> Result<HttpReply, OAuthError> {
        let form = Form::parse(fields)?;
        let (client, mut back) = self.client_and_address(&form)?;
        let outcome = match (self.check_request(&form), &self.approver) {
            (Err(error), _) => vec![("error", error.code.to_owned()), ("error_description", error.description)],
            (Ok(()), Approver::Provider(provider)) => return Ok(wire::redirect(&provider.login_page(&form))),
            (Ok(()), _) if is_answer && form.get("decision") == Some("deny") => {
                vec![("error", "access_denied".to_owned())]
            }
            (Ok(()), Approver::Secret(secret)) => {
                if !is_answer || !store::is_same_secret(secret, form.get("secret").unwrap_or_default().trim()) {
                    return Ok(ConsentPage {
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
    }

    fn client_and_address(&self, form: &Form) -> Result<(RegisteredClient, Url), OAuthError> {
        let client = self.known_client(form.require("client_id")?)?;
        let only = match client.redirect_uris.as_slice() {
            [only] => Some(only.as_str()),
            _ => None,
        };
        let asked = form.get("redirect_uri").or(only).and_then(|uri| Url::parse(uri).ok());
        let back = asked.filter(|asked| client.redirect_uris.iter().any(|known| is_same_redirect(known, asked)));
        let back = back
            .ok_or_else(|| OAuthError::new("invalid_request", "the client has not registered this `redirect_uri`"))?;
        Ok((client, back))
    }

    pub(crate) fn known_client(&self, id: &str) -> Result<RegisteredClient, OAuthError> {
        self.store
            .client(id)?
            .ok_or_else(|| OAuthError::new("invalid_client", "this client is not known here; it has to register again"))
    }

    fn check_request(&self, form: &Form) -> Result<(), OAuthError> {
        if form.require("response_type")? != "code" {
            return Err(OAuthError::new("unsupported_response_type", "ask for a `code`"));
        }
        if form.get("code_challenge").is_none() || form.get("code_challenge_method") != Some("S256") {
            return Err(OAuthError::new("invalid_request", "PKCE with `S256` is required"));
        }
        self.check_resource(form)
    }

    pub(crate) fn check_resource(&self, form: &Form) -> Result<(), OAuthError> {
        let Some(resource) = form.get("resource") else { return Ok(()) };
        if resource.trim_end_matches('/').trim_end_matches("/mcp").eq_ignore_ascii_case(&self.issuer) {
            return Ok(());
        }
        Err(OAuthError::new("invalid_target", format!("this server issues tokens only for {}/mcp", self.issuer)))
    }

    fn approve(&self, form: &Form) -> Result<String, OAuthError> {
        let code = random_secret();
        let grant = IssuedGrant {
            id: random_secret(),
            client_id: form.require("client_id")?.to_owned(),
            redirect_uri: form.get("redirect_uri").unwrap_or_default().to_owned(),
            challenge: form.require("code_challenge")?.to_owned(),
            code: Some(HashedToken::new(&code, CODE_LIFETIME)),
            ..IssuedGrant::default()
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

/// Whether an address is the registered one. A program that listens on loopback gets another port each time (RFC 8252).
fn is_same_redirect(known: &str, asked: &Url) -> bool {
    let Ok(mut known) = Url::parse(known) else { return false };
    let takes_port = !is_loopback(&known) || known.set_port(asked.port()).is_ok();
    takes_port && known == *asked
}
