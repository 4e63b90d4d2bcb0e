use super::{AuthType, Credential};

pub(super) static TYPE: AuthType = AuthType {
    name: "bearer",
    help: "Sends `Authorization: Bearer <token>`.",
    rows: &["token"],
    secret_rows: &["token"],
    aliases: &[],
    build: |settings| {
        settings.require(&["token"])?;
        Ok(Box::new(Credential::authorization("Bearer", settings.text("token"))))
    },
};
