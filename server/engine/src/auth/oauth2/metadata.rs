//! Finds an MCP server's authorization server and registers there, by MCP's authorization specification.

use super::callback::Callback;
use super::is_private;
use super::login::Issuer;
use super::reply::refusal;
use crate::auth::failed;
use crate::http::{Challenge, Wire, header_text};
use http::Method;
use serde_json::{Value, json};
use url::{Position, Url};
use voiden_ls_format::{Problem, Text};
use voiden_ls_model::auth::{CUSTOM, OAUTH2, Settings};
use voiden_ls_model::options::Options;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::{Request, Response};

/// How a client can authenticate at the token endpoint, with the preferred way first.
const CLIENT_METHODS: [&str; 3] = ["none", "client_secret_basic", "client_secret_post"];
const USE_A_BLOCK: &str = "if you trust it, describe the login in an `oauth2` block";

/// The search for the authorization server of one request.
pub(super) struct Discovery<'a> {
    /// The request to the MCP server.
    pub(super) request: &'a Request,
    /// Where problems are shown.
    pub(super) place: &'a Text,
}

/// An authorization server, as its metadata and that of the resource describe it.
pub(super) struct Server {
    pub(super) metadata: Value,
    resource: String,
    /// What the MCP server wants a token to have.
    pub(super) scope: String,
}

/// A parameter of the response's `Bearer` challenge.
pub(super) fn bearer_parameter(response: &Response, name: &str) -> Option<String> {
    let challenges = Challenge::all_in(response);
    challenges.iter().filter(|it| it.is("Bearer")).find_map(|it| it.parameter(name)).map(header_text)
}

impl Discovery<'_> {
    /// Finds the authorization server by RFC 9728 and RFC 8414. A server without resource metadata is its own
    /// authorization server.
    pub(super) async fn find(&self, refusal: &Response, wire: &mut Wire<'_>) -> Result<Server, Problem> {
        let url = &self.request.url;
        let mut addresses =
            Vec::from_iter(bearer_parameter(refusal, "resource_metadata").as_deref().and_then(http_url));
        addresses.extend(well_known(url, "oauth-protected-resource", url.path()));
        addresses.extend(well_known(url, "oauth-protected-resource", ""));
        addresses.dedup();
        let mut resource = Value::Null;
        for address in addresses {
            if let Some(document) = self.document(address, "authorization_servers", wire).await? {
                resource = document;
                break;
            }
        }
        let resource_name = resource["resource"].as_str().unwrap_or(&url[..Position::AfterPath]);
        // Else a server could have the person fetch it a token that is meant for another.
        if http_url(resource_name).is_none_or(|named| named.origin() != url.origin()) {
            let message = format!("the server asks for a token for `{resource_name}`");
            return Err(failed(self.place, message).with_help(USE_A_BLOCK));
        }
        let issuer = resource["authorization_servers"][0].as_str();
        let scope =
            bearer_parameter(refusal, "scope").unwrap_or_else(|| strings(&resource["scopes_supported"]).join(" "));
        Ok(Server { metadata: self.metadata_of(issuer, wire).await?, resource: resource_name.to_owned(), scope })
    }

    /// The metadata of the `listed` issuer, or else that of the MCP server's own origin.
    async fn metadata_of(&self, listed: Option<&str>, wire: &mut Wire<'_>) -> Result<Value, Problem> {
        let own_origin = self.request.url.origin().ascii_serialization();
        let issuer = listed.unwrap_or(&own_origin);
        let mut problem = failed(self.place, "the server does not say where to log in")
            .with_help("give its credential in an `auth` block");
        let Some(url) = http_url(issuer) else { return Err(problem) };
        let mut addresses = Vec::new();
        addresses.extend(well_known(&url, "oauth-authorization-server", url.path()));
        addresses.extend(well_known(&url, "openid-configuration", url.path()));
        addresses.extend(http_url(&format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'))));
        addresses.dedup();
        for address in addresses {
            let Some(metadata) = self.document(address, "authorization_endpoint", wire).await? else { continue };
            let Some(named) = metadata["issuer"].as_str() else { return Ok(metadata) };
            // Revision 2025-03-26 lists no issuer, and has the metadata at the root even if the issuer has a path.
            let is_own = listed.is_none() && http_url(named).is_some_and(|named| named.origin() == url.origin());
            if is_own || is_same_issuer(named, issuer) {
                return Ok(metadata);
            }
            let message = format!("the metadata of `{issuer}` is that of another issuer, `{named}`");
            problem = failed(self.place, message).with_help(USE_A_BLOCK);
        }
        Err(problem)
    }

    /// Makes sure that a login there is safe, and gives who its reply has to come from.
    pub(super) fn check(&self, Server { metadata, .. }: &Server) -> Result<Issuer, Problem> {
        let refused = |reason: &str| {
            failed(self.place, format!("a login at the authorization server is not safe: {reason}"))
                .with_help(USE_A_BLOCK)
        };
        let Some(issuer) = metadata["issuer"].as_str() else { return Err(refused("its metadata names no `issuer`")) };
        if !strings(&metadata["code_challenge_methods_supported"]).contains(&"S256") {
            return Err(refused("it offers no PKCE, as `code_challenge_methods_supported` lacks `S256`"));
        }
        for member in ["issuer", "authorization_endpoint", "token_endpoint", "registration_endpoint"] {
            let url = metadata[member].as_str().and_then(http_url);
            let is_absent = member == "registration_endpoint" && metadata[member].is_null();
            if !is_absent && !url.is_some_and(|url| is_private(&url)) {
                return Err(refused(&format!("its `{member}` is neither an HTTPS URL nor one of this machine")));
            }
        }
        let always_names_itself = metadata["authorization_response_iss_parameter_supported"] == true;
        Ok(Issuer { name: issuer.to_owned(), always_names_itself })
    }

    /// Registers a client by RFC 7591, and gives the rows that an `auth` block would have.
    pub(super) async fn register(&self, server: &Server, scope: &str, wire: &mut Wire<'_>) -> Result<Value, Problem> {
        let Server { metadata, resource, .. } = server;
        let refused = |reason: &str| {
            failed(self.place, format!("voiden-ls cannot register with the authorization server: {reason}"))
                .with_help("register a client yourself, and name it in an `oauth2` block")
        };
        let url = |member: &str| metadata[member].as_str().and_then(http_url);
        let (Some(endpoint), Some(mut page)) = (url("registration_endpoint"), url("authorization_endpoint")) else {
            return Err(refused("it has no such endpoint"));
        };
        page.query_pairs_mut().append_pair("resource", resource);
        let offered = strings(&metadata["token_endpoint_auth_methods_supported"]);
        let method = CLIENT_METHODS.into_iter().find(|it| offered.contains(it)).unwrap_or(CLIENT_METHODS[0]);
        // The port is part of the registration, so a free one is found first.
        let callback = Callback::listen(&Settings::new(&OAUTH2, self.place, std::iter::empty())).await?.uri;
        let description = json!({
            "client_name": "voiden-ls",
            "application_type": "native",
            "redirect_uris": [callback],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        });
        let reply = self.fetch(endpoint, Some(description), wire).await?;
        let client = reply.value();
        if !client["client_id"].is_string() {
            let reason = client.as_object().and_then(refusal).unwrap_or_else(|| "no `client_id`".to_owned());
            return Err(refused(&format!("it answered {} with {reason}", reply.status)));
        }
        if let Some(secret) = client["client_secret"].as_str() {
            wire.secrets.add_credential(secret);
        }
        let uses_basic = client["token_endpoint_auth_method"].as_str().unwrap_or(method) == "client_secret_basic";
        Ok(json!({
            "auth_url": page.as_str(),
            "token_url": metadata["token_endpoint"],
            "client_id": client["client_id"],
            "client_secret": client["client_secret"].as_str(),
            "clientAuthMethod": if uses_basic { "basic" } else { "post" },
            "callback_url": callback,
            "scope": scope,
            format!("{CUSTOM}resource"): resource,
        }))
    }

    /// The JSON document at `url`, if it has `member`.
    async fn document(&self, url: Url, member: &str, wire: &mut Wire<'_>) -> Result<Option<Value>, Problem> {
        let response = self.fetch(url, None, wire).await?;
        Ok(Some(response.value()).filter(|document| response.status == 200 && document.get(member).is_some()))
    }

    /// Sends a request with none of the section's headers, since the server chooses the address.
    async fn fetch(&self, url: Url, body: Option<Value>, wire: &mut Wire<'_>) -> Result<Response, Problem> {
        let mut outgoing = Request {
            url,
            method: Method::GET,
            headers: Vec::new(),
            payload: Payload::default(),
            options: options_for(self.request),
            ..self.request.clone()
        };
        outgoing.set_header("Accept", "application/json");
        if let Some(agent) = self.request.header("user-agent") {
            outgoing.set_header("User-Agent", agent);
        }
        if let Some(body) = body {
            (outgoing.method, outgoing.payload) = (Method::POST, Payload::text(body.to_string()));
            outgoing.set_header("Content-Type", "application/json");
        }
        wire.send(&mut outgoing, None, self.place.span).await
    }
}

/// The options for requests to the authorization server. A named client certificate is meant for the MCP server alone.
pub(super) fn options_for(request: &Request) -> Options {
    let mut options = Options { use_cookie_jar: false, ..request.options.clone() };
    options.client_certificate.leave_origin();
    options
}

fn http_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn well_known(origin: &Url, document: &str, path: &str) -> Option<Url> {
    origin.join(&format!("/.well-known/{document}{}", path.trim_end_matches('/'))).ok()
}

/// Whether two identifiers name one issuer. They are compared letter by letter, but an origin is the same with a final
/// `/`, which URL libraries add.
fn is_same_issuer(one: &str, other: &str) -> bool {
    let is_origin = http_url(one).is_some_and(|url| url.path() == "/");
    one == other || (is_origin && one.strip_suffix('/').unwrap_or(one) == other.strip_suffix('/').unwrap_or(other))
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}
