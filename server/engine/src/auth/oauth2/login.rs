//! The grants in which a person logs in through a browser.

use super::callback::Callback;
use super::provider::Provider;
use super::reply::refusal;
use crate::auth::{failed, signing};
use crate::failure::address;
use crate::http::Wire;
use crate::tokens::Token;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};
use serde_json::{Map, Value};
use std::time::Duration;
use url::Url;
use voiden_ls_format::Problem;
use voiden_ls_model::auth::oauth2::{Grant, endpoint};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// The authorization server from which the reply to a login has to come (RFC 9207).
pub(super) struct Issuer {
    pub(super) name: String,
    /// Whether its metadata says that each reply has an `iss`.
    pub(super) always_names_itself: bool,
}

pub(super) async fn log_in(
    provider: &Provider,
    issuer: Option<&Issuer>,
    wire: &mut Wire<'_>,
) -> Result<Token, Problem> {
    for row in provider.flow.grant.endpoints() {
        wire.context
            .allowed_hosts
            .check(&endpoint(&provider.settings, row)?)
            .map_err(|it| it.at(provider.settings.place(row).span))?;
    }
    let (page, place) = (endpoint(&provider.settings, "auth_url")?, provider.settings.place("auth_url"));
    let host = address(&page);
    let no_login = |reason: &str| failed(place, format!("the login at {host} {reason}"));
    let needs_person = |remedy: String| {
        failed(place, format!("a person must log in at {host} before this request can be sent")).with_help(remedy)
    };
    wire.context.caller.allow_login(&provider.key()).map_err(needs_person)?;

    let verifier = URL_SAFE_NO_PAD.encode(signing::random::<32>());
    let state = provider.settings.get("state").map_or_else(signing::nonce, |it| it.value.clone());
    let visit = async {
        let callback = Callback::listen(&provider.settings).await?;
        let page = login_page(provider, page, &callback.uri, &state, &verifier);
        tokio::select! {
            biased;
            reply = callback.reply() => Ok((reply, callback.uri.clone())),
            Err(remedy) = wire.context.caller.open_login_page(page.as_str()) => Err(needs_person(remedy)),
            () = tokio::time::sleep(TIME_LIMIT) => {
                let help = format!("run it again; the provider has to allow the redirect to `{}`", callback.uri);
                Err(no_login(&format!("was not finished within {TIME_LIMIT:?}")).with_help(help))
            }
        }
    };
    let visited = wire.token_locks.only_login(visit).await;
    let (reply, redirect_uri): (Map<String, Value>, _) =
        visited.unwrap_or_else(|| Err(no_login("was given up for a newer one")))?;

    // This comes first, since even the error in another server's reply must not be shown.
    if let Some(Issuer { name, always_names_itself }) = issuer {
        let reason = match reply.get("iss") {
            Some(named) if named != name => Some("another issuer in `iss` than"),
            None if *always_names_itself => Some("no `iss`, against the metadata of its issuer"),
            _ => None,
        };
        if let Some(reason) = reason {
            let help = "the reply may be another server's, so it is not used; tell whoever runs the MCP server";
            return Err(no_login(&format!("came back with {reason} `{name}`")).with_help(help));
        }
    }
    if let Some(reason) = refusal(&reply) {
        return Err(no_login(&format!("was refused: {reason}")).with_help("check `client_id` and `scope`"));
    }
    if reply.get("state").is_none_or(|returned| *returned != state) {
        return Err(no_login("came back with another `state`").with_help("close older login pages, and run it again"));
    }
    let incomplete = |member| no_login(&format!("came back with no `{member}`")).with_help("check `grantType`");
    if provider.flow.grant == Grant::Implicit {
        return Token::issued(reply).ok_or_else(|| incomplete("access_token"));
    }
    let code = reply.get("code").and_then(Value::as_str).ok_or_else(|| incomplete("code"))?;
    for secret in [code, &verifier] {
        wire.secrets.add_credential(secret);
    }
    let fields = [("code", code), ("redirect_uri", &redirect_uri), ("code_verifier", &verifier)];
    provider.grant_by("authorization_code", &fields, wire).await
}

/// The address at which the person logs in. `page` keeps its own parameters, such as an `audience`, unless they are set
/// here.
fn login_page(provider: &Provider, mut page: Url, redirect_uri: &str, state: &str, verifier: &str) -> Url {
    let challenge = code_challenge(verifier);
    let mut ours = match provider.flow.grant {
        Grant::Implicit => vec![("response_type", "token")],
        _ => vec![("response_type", "code"), ("code_challenge", &challenge), ("code_challenge_method", "S256")],
    };
    ours.extend(["client_id", "scope"].map(|row| (row, provider.settings.text(row))));
    ours.extend([("redirect_uri", redirect_uri), ("state", state)]);
    ours.retain(|(_, value)| !value.is_empty());
    let own: Vec<_> = page.query_pairs().into_owned().filter(|(key, _)| ours.iter().all(|it| it.0 != key)).collect();
    page.query_pairs_mut().clear().extend_pairs(own).extend_pairs(ours);
    page
}

fn code_challenge(verifier: &str) -> String {
    URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn rfc_7636_appendix_b() {
        let challenge = super::code_challenge("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk");
        assert_eq!(challenge, "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM");
    }
}
