//! Inputs for the tests against published vectors.

use voiden_ls_format::{Span, Text};
use voiden_ls_model::Request;
use voiden_ls_model::auth::{AUTH_TYPES, Settings};
use voiden_ls_model::options::Options;
use voiden_ls_model::plan::Pair;
use voiden_ls_model::request::payload::Payload;

pub(super) fn settings(type_name: &str, rows: &[(&str, &str)]) -> Settings {
    let auth_type = AUTH_TYPES.iter().find(|it| it.name == type_name).unwrap();
    let text = |value: &str| Text::new(value, Span::default());
    let rows = rows.iter().map(|(key, value)| Pair { key: text(key), value: text(value), ..Pair::default() });
    Settings::new(auth_type, &text(auth_type.name), rows)
}

pub(super) fn request(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Request {
    Request {
        method: method.parse().unwrap(),
        url: url.parse().unwrap(),
        headers: headers.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect(),
        payload: Payload::text(body.to_owned()),
        options: Options::default(),
        path_parameters: Vec::new(),
        form_fields: Vec::new(),
    }
}
