use super::{AuthType, Credential};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub(super) static TYPE: AuthType = AuthType {
    name: "basic",
    help: "Sends the user name and password in an `Authorization: Basic` header.",
    rows: &["username", "password"],
    secret_rows: &["password"],
    aliases: &[],
    build: |settings| {
        // Some APIs take a key as the user name, and some as the password.
        if settings.get("password").is_none() {
            settings.require(&["username"])?;
        }
        Ok(Box::new(credential(settings.text("username"), settings.text("password"))))
    },
};

pub(super) fn credential(username: &str, password: &str) -> Credential {
    Credential::authorization("Basic", &STANDARD.encode(format!("{username}:{password}")))
}
