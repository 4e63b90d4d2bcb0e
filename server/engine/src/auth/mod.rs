//! Applies `auth` blocks. A type that signs or negotiates has a file of its own.

mod asap;
mod aws;
mod digest;
#[cfg(test)]
mod fixtures;
mod hawk;
mod netrc;
mod ntlm;
mod oauth1;
mod oauth2;
mod signing;

use crate::http::{Credential, Scheme};
pub use crate::tokens::Token;
pub(crate) use oauth2::discovered;
pub use oauth2::{is_loopback, is_private};

use voiden_ls_format::{Code, Problem, Text};
use voiden_ls_model::auth::{Auth, AuthMethod, CUSTOM, Settings, invalid};
use voiden_ls_model::plan::Pair;
use voiden_ls_model::{Interpolator, Request, request};
use voiden_ls_project::has_secret_name;

/// Fills in an `auth` block, and makes the scheme that applies it. It reads and sends nothing.
pub(crate) fn scheme(
    auth: &Auth,
    interpolator: &mut Interpolator<'_>,
    problems: &mut Vec<Problem>,
) -> Option<Box<dyn Scheme>> {
    let earlier = problems.len();
    let filled = auth.known_rows().filter_map(|row| fill(row, interpolator, problems));
    let settings = Settings::new(auth.auth_type, &auth.name, filled);
    for row in auth.auth_type.secret_rows {
        interpolator.secrets.add_credential(settings.text(row));
    }
    for (name, value) in settings.under(CUSTOM) {
        if has_secret_name(name) {
            interpolator.secrets.add_credential(value);
        }
    }
    if problems.len() > earlier {
        return None;
    }
    let scheme = match (auth.auth_type.read)(&settings) {
        Ok(method) => scheme_for(method, settings),
        Err(problem) => {
            problems.push(problem);
            return None;
        }
    };
    if let Credential::Header(name, value) = scheme.outline() {
        if !is_header(&name, &value) {
            let problem = invalid(&auth.name, format!("this credential cannot be sent as the header `{name}`"));
            problems.push(problem.with_help("a header's name has no spaces, and its value no line break"));
            return None;
        }
        interpolator.secrets.add_credential_header(&name);
    }
    Some(scheme)
}

fn scheme_for(method: AuthMethod, settings: Settings) -> Box<dyn Scheme> {
    let owned = |row| settings.text(row).to_owned();
    match method {
        AuthMethod::Bearer => Box::new(Credential::authorization("Bearer", settings.text("token"))),
        AuthMethod::Basic => Box::new(Credential::basic(settings.text("username"), settings.text("password"))),
        AuthMethod::ApiKey { in_query: false } => Box::new(Credential::Header(owned("key"), owned("value"))),
        AuthMethod::ApiKey { in_query: true } => Box::new(Credential::Query(owned("key"), owned("value"))),
        AuthMethod::OAuth2(flow) => Box::new(oauth2::OAuth2::new(settings, flow)),
        AuthMethod::OAuth1(method) => Box::new(oauth1::OAuth1::new(settings, method)),
        AuthMethod::Digest => Box::new(digest::Digest::new(settings)),
        AuthMethod::Ntlm => Box::new(ntlm::Ntlm::new(settings)),
        AuthMethod::Aws => Box::new(aws::Aws::new(settings)),
        AuthMethod::Hawk(algorithm) => Box::new(hawk::Hawk::new(settings, algorithm)),
        AuthMethod::Asap => Box::new(asap::Asap::new(settings)),
        AuthMethod::Netrc => Box::new(netrc::Netrc::new(settings)),
    }
}

/// The warning for a built request in which a row has the scheme's header, with another value.
pub(crate) fn header_conflict(auth: &Auth, scheme: &dyn Scheme, request: &Request) -> Option<Problem> {
    let Credential::Header(name, own) = scheme.outline() else { return None };
    request.header(&name).filter(|sent| *sent != own)?;
    let fate = if scheme.yields_to_row() { "sent in place of" } else { "replaced by" };
    let message = format!("the `{name}` header row is {fate} this `{}` auth", auth.auth_type.name);
    Some(warning(&auth.name, message).with_help("remove the row, or set `authType: none`"))
}

/// Nothing for a row that drops out when it cannot be filled in.
fn fill(row: &Pair, interpolator: &mut Interpolator<'_>, problems: &mut Vec<Problem>) -> Option<Pair> {
    let mut unfilled = Vec::new();
    let value = Text::new(interpolator.fill_name(&row.value, &mut unfilled), row.value.span);
    if row.omit_if_unresolved && !unfilled.is_empty() && unfilled.iter().all(|it| it.code == Code::UndefinedVariable) {
        return None;
    }
    problems.append(&mut unfilled);
    Some(Pair { key: row.key.clone(), value, ..Pair::default() })
}

fn is_header(name: &str, value: &str) -> bool {
    http::HeaderName::from_bytes(name.as_bytes()).is_ok() && request::header_value(value).is_some()
}

/// For a block that may well be right, but did not get its credential.
fn failed(place: &Text, message: impl Into<String>) -> Problem {
    Problem::error(Code::RequestFailed, place.span, message)
}

fn warning(place: &Text, message: impl Into<String>) -> Problem {
    Problem::warning(Code::InvalidAuth, place.span, message)
}
