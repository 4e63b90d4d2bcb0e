use super::{AuthType, Credential};

pub(super) static TYPE: AuthType = AuthType {
    name: "bearer",
    help: "Sends `Authorization: Bearer <token>`.",
    rows: &["token"],
    secret_rows: &["token"],
    build: |settings| {
        let token = &settings.required("token")?.value;
        Ok(Box::new(Credential::Header("Authorization".to_owned(), format!("Bearer {token}"))))
    },
};
