//! What an OAuth 2 block asks for: its grant, its addresses and the variables that its token sets.

use super::{Settings, invalid};
use url::Url;
use voiden_ls_format::Problem;

const DEFAULT_ADDRESS: &str = "http://127.0.0.1/callback";

/// The way in which a token is obtained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grant {
    AuthorizationCode,
    Implicit,
    Password,
    ClientCredentials,
}

/// The first is the default.
const GRANTS: [Grant; 4] = [Grant::AuthorizationCode, Grant::Implicit, Grant::Password, Grant::ClientCredentials];

/// Whether the client's id and secret go in a Basic header.
const CLIENT_METHODS: [(&str, bool); 5] =
    [("client_secret_post", false), ("client_secret_basic", true), ("post", false), ("body", false), ("basic", true)];

/// The choices of an OAuth 2 block.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub grant: Grant,
    /// Whether the client's id and secret go in a Basic header.
    pub uses_basic: bool,
    /// Whether the token is sent as a query parameter.
    pub in_query: bool,
    /// Whether an expired token is refreshed.
    pub refreshes: bool,
}

impl Flow {
    /// Reads the choices, and checks the rows that the grant needs.
    pub fn read(settings: &Settings) -> Result<Self, Problem> {
        let in_query = settings.choice("addTokenTo", &[("header", false), ("query", true)])?;
        let refreshes = settings.choice("autoRefresh", &[("false", false), ("true", true)])?;
        let grant = settings.choice("grantType", &GRANTS.map(|grant| (grant.name(), grant)))?;
        let uses_basic = settings.choice("clientAuthMethod", &CLIENT_METHODS)?;
        let required = [grant.endpoints(), &["client_id"]].concat();
        settings.require(&required).map_err(|problem| match settings.get("grantType") {
            Some(_) => problem,
            None => problem.with_help("add what is missing, or choose another `grantType` in `oauth2Config`"),
        })?;
        for row in grant.endpoints() {
            endpoint(settings, row)?;
        }
        if grant.needs_person() {
            callback_address(settings)?;
        }
        Ok(Self { grant, uses_basic, in_query, refreshes })
    }
}

impl Grant {
    pub fn name(self) -> &'static str {
        match self {
            Self::AuthorizationCode => "authorization_code",
            Self::Implicit => "implicit",
            Self::Password => "password",
            Self::ClientCredentials => "client_credentials",
        }
    }

    /// The rows that name the addresses which the grant uses.
    pub fn endpoints(self) -> &'static [&'static str] {
        match self {
            Self::AuthorizationCode => &["auth_url", "token_url"],
            Self::Implicit => &["auth_url"],
            Self::Password | Self::ClientCredentials => &["token_url"],
        }
    }

    pub fn needs_person(self) -> bool {
        matches!(self, Self::AuthorizationCode | Self::Implicit)
    }
}

/// The address in a row, which has to be an HTTP URL.
pub fn endpoint(settings: &Settings, row: &str) -> Result<Url, Problem> {
    let url = Url::parse(settings.text(row)).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.filter(|url| url.username().is_empty() && url.password().is_none()).ok_or_else(|| {
        invalid(settings.place(row), format!("`{row}` is not an HTTP URL"))
            .with_help("start it with `https://`, and leave out any user name and password")
    })
}

/// Where the browser is sent back to. With a port, any host name will do: it may well be an alias of this machine.
pub fn callback_address(settings: &Settings) -> Result<Url, Problem> {
    let row = settings.get("callback_url");
    let is_local = |url: &Url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    let url = Url::parse(row.map_or(DEFAULT_ADDRESS, |it| &it.value)).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https") && (url.port().is_some() || is_local(url))).ok_or_else(
        || {
            invalid(row.unwrap_or(&settings.name), "`callback_url` does not lead back to this machine")
                .with_help("write it as `http://localhost:9090/callback`")
        },
    )
}

/// The members of a token that usually become captured variables.
pub const USUAL_MEMBERS: [&str; 5] = ["access_token", "token_type", "expires_at", "refresh_token", "id_token"];

/// The captured variable that holds a member of a token, as the Voiden app names it.
pub fn variable_name(member: &str, settings: &Settings) -> String {
    format!("{}_{member}", settings.get("variablePrefix").map_or("oauth2", |it| &it.value))
}

pub(super) fn usual_variables(settings: &Settings) -> Vec<String> {
    USUAL_MEMBERS.map(|member| variable_name(member, settings)).into()
}
