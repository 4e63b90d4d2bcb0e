//! OAuth 2 tokens, which outlast a run and are shared between runs.

mod locks;

pub(crate) use locks::TokenLocks;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use voiden_ls_model::json_text;

/// A token is renewed this much before it expires, or by a tenth of its life if that is less.
const MARGIN: SignedDuration = SignedDuration::from_secs(30);

/// What a provider has issued.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    /// The provider's reply.
    members: Map<String, Value>,
    expires_at: Option<Timestamp>,
    renew_at: Option<Timestamp>,
    /// The registration that it was issued to, where no `auth` block holds one.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub(crate) client: Value,
}

impl Token {
    /// The token in a provider's reply, or nothing if the reply has no access token that could be sent.
    pub(crate) fn issued(members: Map<String, Value>) -> Option<Self> {
        let seconds = members.get("expires_in").and_then(|it| json_text::plain(it).parse::<f64>().ok());
        let life = seconds.filter(|it| *it != 0.0).and_then(|it| SignedDuration::try_from_secs_f64(it).ok());
        let after = |time: SignedDuration| Timestamp::now().checked_add(time).ok();
        let renew_at = life.and_then(|life| after(life - MARGIN.min(life / 10)));
        let token = Self { members, expires_at: life.and_then(after), renew_at, client: Value::Null };
        if token.access_token().is_empty() || token.access_token().contains(char::is_control) {
            return None;
        }
        Some(token)
    }

    fn member(&self, name: &str) -> Option<&str> {
        self.members.get(name)?.as_str().filter(|it| !it.is_empty())
    }

    pub(crate) fn access_token(&self) -> &str {
        self.member("access_token").unwrap_or_default()
    }

    pub(crate) fn refresh_token(&self) -> Option<&str> {
        self.member("refresh_token")
    }

    /// The scope that was granted, if the provider has named it.
    pub(crate) fn scope(&self) -> Option<&str> {
        self.member("scope")
    }

    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        let tokens = ["access_token", "refresh_token", "id_token"].into_iter().filter_map(|name| self.member(name));
        tokens.chain(self.client["client_secret"].as_str())
    }

    pub(crate) fn is_current(&self) -> bool {
        self.renew_at.is_none_or(|time| Timestamp::now() < time)
    }

    /// Whether there is any point in keeping it.
    pub fn is_of_use(&self) -> bool {
        self.is_current() || self.refresh_token().is_some()
    }

    pub(crate) fn of_client(self, client: Value) -> Self {
        Self { client, ..self }
    }

    pub(crate) fn spent(self) -> Self {
        Self { renew_at: Some(Timestamp::UNIX_EPOCH), ..self }
    }

    /// Takes from the token that it replaces what the reply to a refresh may leave out.
    pub(crate) fn succeeding(mut self, earlier: &Self) -> Self {
        for name in ["refresh_token", "scope"] {
            if let (None, Some(value)) = (self.member(name), earlier.member(name)) {
                self.members.insert(name.to_owned(), value.into());
            }
        }
        self.of_client(earlier.client.clone())
    }

    pub(crate) fn variable_members(&self) -> Map<String, Value> {
        let mut members = self.members.clone();
        members.retain(|name, value| {
            !matches!(name.as_str(), "scope" | "expires_in" | "state") && !value.is_null() && *value != ""
        });
        members.entry("token_type").or_insert_with(|| "Bearer".into());
        members.extend(self.expires_at.map(|time| ("expires_at".to_owned(), time.as_millisecond().into())));
        members
    }
}
