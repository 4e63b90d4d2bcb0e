//! An authorization server, and the client as it is known there.

use super::callback::Callback;
use super::{CUSTOM, Token};
use crate::auth::signing::hex;
use crate::auth::{Settings, basic, failed, invalid};
use crate::http::{Wire, address};
use crate::json_text;
use crate::payload::Payload;
use crate::plan::Options;
use crate::request::{Request, encoded};
use http::Method;
use indexmap::IndexMap;
use ring::digest::{SHA256, digest};
use serde_json::{Map, Value, json};
use url::Url;
use voiden_ls_format::{Problem, Text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grant {
    AuthorizationCode,
    Implicit,
    Password,
    ClientCredentials,
}

const GRANTS: [(&str, Grant); 4] = [
    ("authorization_code", Grant::AuthorizationCode),
    ("implicit", Grant::Implicit),
    ("password", Grant::Password),
    ("client_credentials", Grant::ClientCredentials),
];
/// Whether the client's id and secret go in a Basic header.
const CLIENT_METHODS: [(&str, bool); 5] =
    [("client_secret_post", false), ("client_secret_basic", true), ("post", false), ("body", false), ("basic", true)];

pub(super) struct Provider {
    pub(super) settings: Settings,
    pub(super) grant: Grant,
    uses_basic: bool,
    /// The section's, for its time limit and TLS.
    pub(super) options: Options,
}

pub(super) enum TokenError {
    /// The provider has said no, so asking again in the same way is pointless.
    Refused(Problem),
    Failed(Problem),
}

impl From<TokenError> for Problem {
    fn from(error: TokenError) -> Self {
        let (TokenError::Refused(problem) | TokenError::Failed(problem)) = error;
        problem
    }
}

impl Provider {
    pub(super) fn new(settings: Settings) -> Result<Self, Problem> {
        let (_, grant) = settings.choice("grantType", &GRANTS)?;
        let (_, uses_basic) = settings.choice("clientAuthMethod", &CLIENT_METHODS)?;
        let provider = Self { settings, grant, uses_basic, options: Options::default() };
        let required = [provider.endpoints(), &["client_id"]].concat();
        provider.settings.require(&required).map_err(|problem| match provider.settings.get("grantType") {
            Some(_) => problem,
            None => problem.with_help("add what is missing, or choose another `grantType` in `oauth2Config`"),
        })?;
        provider.endpoints().iter().try_for_each(|row| provider.url(row).map(drop))?;
        if provider.needs_person() {
            Callback::address(&provider.settings)?;
        }
        Ok(provider)
    }

    /// The rows that name the addresses which the grant uses.
    pub(super) fn endpoints(&self) -> &'static [&'static str] {
        match self.grant {
            Grant::AuthorizationCode => &["auth_url", "token_url"],
            Grant::Implicit => &["auth_url"],
            Grant::Password | Grant::ClientCredentials => &["token_url"],
        }
    }

    pub(super) fn needs_person(&self) -> bool {
        matches!(self.grant, Grant::AuthorizationCode | Grant::Implicit)
    }

    pub(super) fn place(&self, row: &str) -> &Text {
        self.settings.get(row).unwrap_or(&self.settings.name)
    }

    pub(super) fn url(&self, row: &str) -> Result<Url, Problem> {
        let url = Url::parse(self.settings.text(row)).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.filter(|url| url.username().is_empty() && url.password().is_none()).ok_or_else(|| {
            invalid(self.place(row), format!("`{row}` is not an HTTP URL"))
                .with_help("start it with `https://`, and leave out any user name and password")
        })
    }

    /// Blocks share a token if they would ask for it in the same way, so a changed secret is tried at once.
    pub(super) fn key(&self) -> String {
        let rows = ["token_url", "auth_url", "client_id", "client_secret", "scope", "username", "password"];
        let custom: Vec<_> = self.settings.under(CUSTOM).collect();
        let grant = GRANTS.iter().find(|(_, grant)| *grant == self.grant).map(|(name, _)| name);
        let identity = json!([grant, rows.map(|row| self.settings.text(row)), custom]);
        hex(digest(&SHA256, identity.to_string().as_bytes()))
    }

    /// By the password or the client credentials grant.
    pub(super) async fn grant_unattended(&self, wire: &mut Wire<'_>) -> Result<Token, TokenError> {
        let [scope, username, password] = ["scope", "username", "password"].map(|row| (row, self.settings.text(row)));
        match self.grant {
            Grant::Password => self.ask("password", &[username, password, scope], wire).await,
            _ => self.ask("client_credentials", &[scope], wire).await,
        }
    }

    pub(super) async fn refresh(&self, refresh_token: &str, wire: &mut Wire<'_>) -> Result<Token, TokenError> {
        let fields = [("refresh_token", refresh_token), ("scope", self.settings.text("scope"))];
        self.ask("refresh_token", &fields, wire).await.map(|token| token.succeeding(refresh_token))
    }

    pub(super) async fn ask(
        &self,
        grant_type: &str,
        fields: &[(&str, &str)],
        wire: &mut Wire<'_>,
    ) -> Result<Token, TokenError> {
        let place = self.place("token_url");
        let mut request = self.token_request(grant_type, fields).map_err(TokenError::Failed)?;
        if self.uses_basic {
            let [id, secret] = ["client_id", "client_secret"].map(|row| self.settings.text(row));
            basic::credential(id, secret).add_to(&mut request, wire.secrets);
        }
        let response = wire.send(&mut request, None, place.span).await.map_err(TokenError::Failed)?;

        let members = response.value().as_object().cloned().unwrap_or_default();
        let refusal = refusal(&members);
        if let Some(token) = Token::issued(members).filter(|_| refusal.is_none()) {
            return Ok(token);
        }
        let is_refused = response.status < 500 && (refusal.is_some() || matches!(response.status, 400 | 401 | 403));
        let reason = refusal.unwrap_or_else(|| "its reply is not JSON with an `access_token`".to_owned());
        let message = format!("{} gave no token (status {}): {reason}", address(&request.url), response.status);
        let problem = failed(place, message).with_help("check `token_url`, the credentials and `clientAuthMethod`");
        Err(if is_refused { TokenError::Refused(problem) } else { TokenError::Failed(problem) })
    }

    fn token_request(&self, grant_type: &str, fields: &[(&str, &str)]) -> Result<Request, Problem> {
        let mut form = IndexMap::from([("grant_type", grant_type)]);
        if !self.uses_basic {
            form.extend(["client_id", "client_secret"].map(|row| (row, self.settings.text(row))));
        }
        form.extend(fields.iter().copied());
        // A custom grant type replaces the grant, but a refresh stays a refresh.
        form.extend(self.settings.under(CUSTOM).filter(|it| it.0 != "grant_type" || grant_type != "refresh_token"));
        let pairs = form.iter().filter(|(_, value)| !value.is_empty());
        let body: Vec<_> = pairs.map(|(name, value)| format!("{}={}", encoded(name), encoded(value))).collect();
        let headers = [
            ("Content-Type", "application/x-www-form-urlencoded"),
            ("Accept", "application/json"),
            ("User-Agent", concat!("voiden-ls/", env!("CARGO_PKG_VERSION"))),
        ];
        Ok(Request {
            method: Method::POST,
            url: self.url("token_url")?,
            headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            payload: Payload::text(body.join("&")),
            // A redirect could take the secrets in the body to another host.
            options: Options { stop_at_redirect: true, use_cookie_jar: false, ..self.options.clone() },
            path_parameters: Vec::new(),
            form_fields: Vec::new(),
        })
    }
}

/// The `error` of a reply, with its description.
pub(super) fn refusal(members: &Map<String, Value>) -> Option<String> {
    let text = |name| members.get(name).filter(|it| !it.is_null() && **it != false).map(json_text::plain);
    let error = text("error").filter(|it| !it.is_empty())?;
    Some(text("error_description").map_or_else(|| error.clone(), |description| format!("{error}: {description}")))
}
