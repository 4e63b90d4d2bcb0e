//! The auth that an operation's `security` asks for, with a variable for each credential.

use super::Example;
use crate::{Node, Operation};
use voiden_ls_format::template::escaped;
use voiden_ls_model::auth::Auth;
use voiden_ls_model::plan::Pair;

/// Each flow by its names in OpenAPI 3 and Swagger, and our name for it. Those that need no person come first.
const FLOWS: [(&str, &str, &str); 4] = [
    ("clientCredentials", "application", "client_credentials"),
    ("password", "password", "password"),
    ("authorizationCode", "accessCode", "authorization_code"),
    ("implicit", "implicit", "implicit"),
];

impl Example {
    /// Takes the first of the alternatives, which may ask for several schemes at once, or for none.
    pub(super) fn set_security(&mut self, operation: Operation<'_>) {
        let root = operation.node.description.root();
        let Some(required) = operation.node.get("security").or(root.get("security")).and_then(|it| it.items().next())
        else {
            return;
        };
        let schemes =
            root.get("components").and_then(|it| it.get("securitySchemes")).or(root.get("securityDefinitions"));
        for (name, scopes) in required.entries() {
            let scheme = schemes.and_then(|it| it.get(name)?.resolved());
            if scheme.and_then(|scheme| self.add_scheme(scheme, scopes)).is_none() {
                self.gaps.push(format!("the security scheme `{name}`"));
            }
        }
    }

    fn variable(&mut self, row: &str, name: &str) -> Pair {
        self.secrets.push(name.to_owned());
        Pair::new(row, format!("{{{{{name}}}}}"))
    }

    fn login(&mut self) -> Vec<Pair> {
        vec![self.variable("username", "API_USERNAME"), self.variable("password", "API_PASSWORD")]
    }

    fn add_scheme(&mut self, scheme: Node<'_>, scopes: Node<'_>) -> Option<()> {
        let kind = scheme
            .text("scheme")
            .filter(|_| scheme.text("type") == Some("http"))
            .or(scheme.text("type"))?
            .to_lowercase();
        let auth = match kind.as_str() {
            "apikey" => return self.add_key(scheme),
            _ if self.plan.auth.is_some() => return None,
            "basic" | "digest" => Auth::new(&kind, self.login()).ok()?,
            "oauth2" => self.oauth2(scheme, scopes).or_else(|| self.bearer())?,
            "bearer" | "openidconnect" => self.bearer()?,
            _ => return None,
        };
        self.plan.auth = Some(auth);
        Some(())
    }

    fn bearer(&mut self) -> Option<Auth> {
        Auth::new("bearer", vec![self.variable("token", "API_TOKEN")]).ok()
    }

    /// A key that goes along with another scheme is a plain row.
    fn add_key(&mut self, scheme: Node<'_>) -> Option<()> {
        let (name, place) = (scheme.text("name")?, scheme.text("in")?);
        let word = name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let variable = if word.ends_with("KEY") || word.ends_with("TOKEN") {
            word.trim_start_matches("X_").to_owned()
        } else {
            format!("{word}_KEY")
        };
        let row = self.variable(&escaped(name), &variable);
        let table = match place {
            "cookie" => &mut self.plan.cookies,
            "query" => &mut self.plan.query,
            _ => &mut self.plan.headers,
        };
        table.retain(|other| !other.key.value.eq_ignore_ascii_case(name));
        if place == "cookie" || self.plan.auth.is_some() {
            table.push(row);
        } else {
            let rows =
                vec![Pair::new("key", row.key.value), Pair::new("value", row.value.value), Pair::new("add_to", place)];
            self.plan.auth = Some(Auth::new("apiKey", rows).ok()?);
        }
        Some(())
    }

    /// Gives nothing for a flow whose addresses are not whole URLs.
    fn oauth2(&mut self, scheme: Node<'_>, scopes: Node<'_>) -> Option<Auth> {
        let (flow, grant) = FLOWS.into_iter().find_map(|(name, old_name, grant)| {
            let flow = scheme
                .get("flows")
                .and_then(|it| it.get(name))
                .or(Some(scheme).filter(|it| it.text("flow") == Some(old_name)));
            Some((flow?, grant))
        })?;
        let addresses = [("auth_url", "authorizationUrl"), ("token_url", "tokenUrl")];
        let mut rows: Vec<Pair> =
            addresses.into_iter().filter_map(|(row, key)| Some(Pair::new(row, escaped(flow.text(key)?)))).collect();
        if rows.is_empty() || !rows.iter().all(|row| row.value.value.starts_with("http")) {
            return None;
        }
        rows.push(self.variable("client_id", "CLIENT_ID"));
        if grant != "implicit" {
            rows.push(self.variable("client_secret", "CLIENT_SECRET"));
        }
        if grant == "password" {
            rows.extend(self.login());
        }
        let scope = Vec::from_iter(scopes.items().filter_map(|it| it.value.as_str())).join(" ");
        rows.extend(Some(Pair::new("scope", escaped(&scope))).filter(|row| !row.is_empty()));
        Some(Auth { config: vec![Pair::new("grantType", grant)], ..Auth::new("oauth2", rows).ok()? })
            .filter(|it| it.certain_error().is_none())
    }
}
