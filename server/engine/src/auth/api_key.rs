use super::{AuthType, Credential};

type Place = fn(String, String) -> Credential;
const PLACES: [(&str, Place); 2] = [("header", Credential::Header), ("query", Credential::Query)];

pub(super) static TYPE: AuthType = AuthType {
    name: "apiKey",
    help: "Sends `value` under the name `key`; `add_to` is `header` or `query`.",
    rows: &["key", "value", "add_to"],
    secret_rows: &["value"],
    aliases: &[],
    build: |settings| {
        settings.require(&["key", "value"])?;
        let (_, place) = settings.choice("add_to", &PLACES)?;
        Ok(Box::new(place(settings.text("key").to_owned(), settings.text("value").to_owned())))
    },
};
