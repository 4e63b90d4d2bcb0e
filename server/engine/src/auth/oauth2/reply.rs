//! What a token endpoint answers.

use crate::tokens::Token;
use serde_json::{Map, Value};
use std::fmt;
use voiden_ls_model::{Response, json_text};

/// The answer of a token endpoint.
pub(super) struct Reply {
    /// The provider's host and port.
    pub(super) address: String,
    status: u16,
    members: Map<String, Value>,
    /// Why the provider refused the same request with the client's credentials in another spelling.
    earlier_reason: Option<String>,
}

impl Reply {
    /// The standard has JSON. Some providers send a form, and not always under that content type.
    pub(super) fn read(response: &Response, address: String) -> Self {
        let members = match response.value() {
            Value::Object(members) => members,
            Value::String(text) if !text.trim_start().starts_with(['<', '{']) => form_members(text.trim()),
            _ => Map::new(),
        };
        Self { address, status: response.status, members, earlier_reason: None }
    }

    /// Marks it as the reply to a second try.
    pub(super) fn after(self, first: &Self) -> Self {
        Self { earlier_reason: refusal(&first.members), ..self }
    }

    pub(super) fn token(&self) -> Option<Token> {
        if refusal(&self.members).is_some() {
            return None;
        }
        Token::issued(self.members.clone())
    }

    /// Whether the provider has said no, so that asking again in the same way is pointless.
    pub(super) fn is_refusal(&self) -> bool {
        match self.status {
            400 | 401 | 403 => true,
            429 | 500.. => false,
            _ => refusal(&self.members).is_some(),
        }
    }

    /// Whether the refusal may be about the client's credentials. A refused password or code must not be sent again.
    pub(super) fn may_refuse_client(&self) -> bool {
        match self.members.get("error").and_then(Value::as_str) {
            Some("invalid_client" | "invalid_request" | "unauthorized_client") => self.is_refusal(),
            Some("invalid_grant" | "invalid_scope") => false,
            _ => self.status == 401,
        }
    }
}

/// Why it holds no token.
impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = refusal(&self.members);
        let text = reason.as_deref().unwrap_or("its reply is not JSON with an `access_token`, nor a form with one");
        write!(f, "(status {}): {text}", self.status)?;
        match &self.earlier_reason {
            Some(earlier) if earlier != text => {
                write!(f, " (before the client's credentials were form-encoded: {earlier})")
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn form_members(form: &str) -> Map<String, Value> {
    url::form_urlencoded::parse(form.as_bytes()).map(|(name, value)| (name.into_owned(), value.into())).collect()
}

/// The `error` of a reply, with its description.
pub(super) fn refusal(members: &Map<String, Value>) -> Option<String> {
    let text = |name| members.get(name).filter(|it| !it.is_null() && **it != false).map(json_text::plain);
    let error = text("error").filter(|it| !it.is_empty())?;
    Some(text("error_description").map_or_else(|| error.clone(), |description| format!("{error}: {description}")))
}
