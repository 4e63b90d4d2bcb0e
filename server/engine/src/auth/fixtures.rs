//! Inputs for the tests against published vectors.

use super::{AuthType, Settings};
use crate::payload::Payload;
use crate::plan::{Options, Pair};
use crate::request::Request;
use voiden_ls_format::{Span, Text};

pub(super) fn settings(auth_type: &AuthType, rows: &[(&str, &str)]) -> Settings {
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
