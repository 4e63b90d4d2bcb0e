//! The auth of other clients. They have the same kinds, and differ in what they call them and their values.

use super::collection::Part;
use super::source::{Loose, flattened};
use serde_json::Value;
use voiden_ls_model::auth::{Auth, CUSTOM};
use voiden_ls_model::plan::Pair;

/// One of our rows, with the names that clients have for it, in lower case and without `_`.
type Row = (&'static str, &'static [&'static str]);

const LOGIN: &[Row] = &[("username", &["username"]), ("password", &["password"])];

/// The names that clients have for a kind, our own name for it, and its rows.
const KINDS: [(&[&str], &str, &[Row]); 11] = [
    (&["basic"], "basic", LOGIN),
    (&["digest"], "digest", LOGIN),
    (&["bearer"], "bearer", &[("token", &["token"])]),
    (&["apikey"], "apiKey", &[("key", &["key"]), ("value", &["value"])]),
    (&["netrc"], "netrc", &[]),
    (&["ntlm"], "ntlm", &[LOGIN[0], LOGIN[1], ("domain", &["domain"]), ("workstation", &["workstation"])]),
    (
        &["hawk"],
        "hawk",
        &[
            ("hawk_id", &["authid", "id"]),
            ("hawk_key", &["authkey", "key"]),
            ("algorithm", &["algorithm"]),
            ("ext", &["extradata", "ext"]),
        ],
    ),
    (
        &["awsv4", "iam"],
        "awsSignature",
        &[
            ("access_key", &["accesskey", "accesskeyid"]),
            ("secret_key", &["secretkey", "secretaccesskey"]),
            ("region", &["region"]),
            ("service", &["service"]),
            ("session_token", &["sessiontoken"]),
        ],
    ),
    (
        &["oauth1"],
        "oauth1",
        &[
            ("consumer_key", &["consumerkey"]),
            ("consumer_secret", &["consumersecret"]),
            ("access_token", &["token", "tokenkey", "accesstoken"]),
            ("token_secret", &["tokensecret", "accesstokensecret"]),
            ("signature_method", &["signaturemethod"]),
            ("realm", &["realm"]),
            ("callback", &["callback", "callbackurl"]),
            ("verifier", &["verifier"]),
        ],
    ),
    (
        &["asap"],
        "atlassianAsap",
        &[
            ("issuer", &["iss", "issuer"]),
            ("subject", &["sub", "subject"]),
            ("audience", &["aud", "audience"]),
            ("key_id", &["kid", "keyid"]),
            ("private_key", &["privatekey"]),
        ],
    ),
    (
        &["oauth2"],
        "oauth2",
        &[
            ("auth_url", &["authurl", "authorizationurl"]),
            ("token_url", &["accesstokenurl"]),
            ("client_id", &["clientid"]),
            ("client_secret", &["clientsecret"]),
            ("scope", &["scope"]),
            ("callback_url", &["redirecturi", "redirecturl", "callbackurl"]),
            LOGIN[0],
            LOGIN[1],
        ],
    ),
];

/// The values of an auth, as templates.
struct Values(Vec<(String, String)>);

impl Values {
    fn get(&self, names: &[&str]) -> &str {
        let found = self.0.iter().find(|(name, value)| names.contains(&name.as_str()) && !value.is_empty());
        found.map_or("", |(_, value)| value)
    }

    /// Whether a value is there, and empty.
    fn is_blank(&self, wanted: &str) -> bool {
        self.0.iter().any(|(name, value)| name == wanted && value.is_empty())
    }

    fn rows(&self, rows: &[Row]) -> Vec<Pair> {
        rows.iter().map(|(row, names)| Pair::new(*row, self.get(names))).filter(|row| !row.is_empty()).collect()
    }
}

/// Gives a request or a folder its auth. `values` is an object, and an empty `kind` inherits.
pub(super) fn set(part: &mut Part, kind: &str, values: &Value, translate: &mut dyn FnMut(&str) -> String) {
    let own_name = |path: &str| path.rsplit('.').next().unwrap_or(path).replace('_', "").to_lowercase();
    let values =
        Values(flattened(values).iter().map(|(path, value)| (own_name(path), translate(&value.text()))).collect());
    let kind = kind.to_lowercase();
    if kind.is_empty() || kind == "inherit" {
        return;
    }
    part.plan.auth = read(&kind, &values).unwrap_or_else(|reason| {
        part.auth_gap = Some(reason);
        None
    });
    part.plan.is_auth_off = part.plan.auth.is_none();
}

fn read(kind: &str, values: &Values) -> Result<Option<Auth>, String> {
    let place = values.get(&["in", "addto", "placement", "addtokento"]).to_lowercase();
    let (name, rows, config) = match kind {
        "noauth" | "none" => return Ok(None),
        // Without a token, clients send no header.
        "bearer" if values.get(&["token"]).is_empty() => return Ok(None),
        "apikey" if values.get(&["key", "value"]).is_empty() => return Ok(None),
        "apikey" if place == "cookie" => return Err("an API key in a cookie".to_owned()),
        "oauth1" if values.get(&["addparamstoheader"]) == "false" => {
            return Err("an OAuth 1 signature outside of the header, where it would go here".to_owned());
        }
        "awsv4" if values.get(&["addauthdatatoquery"]) == "true" => {
            return Err("an AWS signature in the query; here it would go into the header".to_owned());
        }
        "oauth2" if values.get(&["accesstoken", "accesstokenurl", "authurl", "authorizationurl"]).is_empty() => {
            return Ok(None);
        }
        "oauth2"
            if values.is_blank("headerprefix")
                && !values.get(&["accesstoken"]).is_empty()
                && !place.starts_with("query") =>
        {
            ("apiKey", api_key("Authorization", values.get(&["accesstoken"]), "header"), Vec::new())
        }
        "bearer" => token_rows(values.get(&["token"]), values.get(&["prefix"]), false),
        // Postman's runner sends the token that it finds, and never asks for one.
        "oauth2" if !values.get(&["accesstoken"]).is_empty() => token_rows(
            values.get(&["accesstoken"]),
            values.get(&["headerprefix", "tokenprefix"]),
            place.starts_with("query"),
        ),
        _ => {
            let known = KINDS.iter().find(|(names, ..)| names.contains(&kind));
            let (_, name, rows) = known.ok_or_else(|| format!("`{kind}` auth, which voiden-ls does not have"))?;
            let mut rows = values.rows(rows);
            if kind == "apikey" {
                rows.push(Pair::new("add_to", if place.starts_with("query") { "query" } else { "header" }));
            }
            let config = if kind == "oauth2" { oauth2_config(values, &mut rows) } else { Vec::new() };
            (*name, rows, config)
        }
    };
    let auth = Auth { config, ..Auth::new(name, rows).map_err(|problem| problem.message)? };
    match auth.certain_error() {
        Some(problem) => Err(format!("its auth, since {}", problem.message)),
        None => Ok(Some(auth)),
    }
}

fn api_key(key: &str, value: &str, place: &str) -> Vec<Pair> {
    vec![Pair::new("key", key), Pair::new("value", value), Pair::new("add_to", place)]
}

fn token_rows(token: &str, prefix: &str, is_in_query: bool) -> (&'static str, Vec<Pair>, Vec<Pair>) {
    match prefix.trim() {
        _ if is_in_query => ("apiKey", api_key("access_token", token, "query"), Vec::new()),
        "" | "Bearer" => ("bearer", vec![Pair::new("token", token)], Vec::new()),
        prefix => ("apiKey", api_key("Authorization", &format!("{prefix} {token}"), "header"), Vec::new()),
    }
}

fn oauth2_config(values: &Values, rows: &mut Vec<Pair>) -> Vec<Pair> {
    let grant = match values.get(&["granttype", "flow"]) {
        "" | "authorization_code_with_pkce" => "authorization_code",
        "password_credentials" | "resource_owner_password_credentials" => "password",
        other => other,
    };
    // A client's own callback page is of no use here.
    rows.retain(|row| {
        row.key.value != "callback_url" || ["//localhost", "//127.0.0.1"].iter().any(|it| row.value.value.contains(it))
    });
    let is_in_body = ["body", "true"].contains(&values.get(&[
        "clientauthentication",
        "credentialsinbody",
        "credentialsplacement",
        "placement",
    ]));
    let mut config = vec![
        Pair::new("grantType", grant),
        Pair::new("clientAuthMethod", if is_in_body { "client_secret_post" } else { "client_secret_basic" }),
    ];
    if ["queryParams", "url"].contains(&values.get(&["addtokento", "tokenplacement"])) {
        config.push(Pair::new("addTokenTo", "query"));
    }
    config.extend(values.rows(&[("headerPrefix", &["headerprefix", "tokenprefix", "tokenheaderprefix"])]));
    for row in values.rows(&[("audience", &["audience"]), ("resource", &["resource"])]) {
        config.push(Pair::new(format!("{CUSTOM}{}", row.key.value), row.value.value));
    }
    config
}
