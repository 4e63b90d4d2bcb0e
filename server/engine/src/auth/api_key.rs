use super::{AuthType, Credential, invalid};

pub(super) static TYPE: AuthType = AuthType {
    name: "apiKey",
    help: "Sends `value` under the name `key`; `add_to` is `header` or `query`.",
    rows: &["key", "value", "add_to"],
    secret_rows: &["value"],
    build: |settings| {
        let (name, value) = (settings.required("key")?.value.clone(), settings.required("value")?.value.clone());
        Ok(Box::new(match settings.get("add_to") {
            Some(place) if place.value.eq_ignore_ascii_case("query") => Credential::Query(name, value),
            Some(place) if !place.value.eq_ignore_ascii_case("header") => {
                return Err(invalid(place, format!("a key cannot be added to `{}`", place.value))
                    .with_choices(place, ["header", "query"]));
            }
            _ => Credential::Header(name, value),
        }))
    },
};
