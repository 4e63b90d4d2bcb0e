//! A whole new section, from plain values.

use crate::compose::{self, new_uid, quoted, scalar};
use serde_json::{Value, json};

pub type Pairs = Vec<(String, String)>;

#[derive(Debug, Default, PartialEq)]
pub struct Draft {
    pub label: String,
    pub method: String,
    pub url: String,
    pub query: Pairs,
    pub headers: Pairs,
    pub cookies: Pairs,
    pub options: Pairs,
    /// The `authType`, and its rows.
    pub auth: Option<(&'static str, Pairs)>,
    pub body: Body,
    /// Each name with its expression.
    pub captures: Pairs,
    /// Each field with its operator and expected value.
    pub assertions: Vec<[String; 3]>,
}

#[derive(Debug, Default, PartialEq)]
pub enum Body {
    #[default]
    None,
    /// JSON, unless a `Content-Type` header says otherwise.
    Text(String),
    Form(Pairs),
    Multipart(Vec<(String, Field)>),
    File(String),
}

#[derive(Debug, PartialEq)]
pub enum Field {
    Text(String),
    File(String),
}

impl Draft {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Its blocks with new uids, and without a final line end.
    pub fn text(&self) -> String {
        let request = format!(
            "content:\n  - type: method\n    content: {}\n  - type: url\n    content: {}\n",
            scalar(&self.method),
            quoted(&self.url)
        );
        let auth = self
            .auth
            .as_ref()
            .map(|(name, rows)| compose::table("auth", json!({ "uid": null, "authType": name }), &pair_rows(rows)));
        let assertions: Vec<String> = self.assertions.iter().map(assertion_row).collect();
        let blocks = [
            Some(compose::separator(&self.label)),
            Some(compose::fence_with("request", &json!({ "uid": new_uid() }), &request)),
            table("query-table", &pair_rows(&self.query)),
            table("headers-table", &pair_rows(&self.headers)),
            table("cookies-table", &pair_rows(&self.cookies)),
            auth,
            table("options-table", &pair_rows(&self.options)),
            self.body_block(),
            table("runtime-variables", &pair_rows(&self.captures)),
            table("assertions-table", &assertions),
        ];
        blocks.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    fn body_block(&self) -> Option<String> {
        match &self.body {
            Body::None => None,
            Body::Text(text) => {
                let is_xml = self.header("content-type").is_some_and(|it| it.contains("xml"));
                let kind = if is_xml { "xml_body" } else { "json_body" };
                Some(compose::fence(kind, &json!({ "uid": new_uid(), "body": text })))
            }
            Body::Form(fields) => table("url-table", &pair_rows(fields)),
            Body::Multipart(fields) => {
                let row = |(name, field): &(String, Field)| match field {
                    Field::Text(value) => compose::row([scalar(name), scalar(value)]),
                    Field::File(path) => compose::row([scalar(name), format!("[{}]", file_link(path))]),
                };
                table("multipart-table", &fields.iter().map(row).collect::<Vec<_>>())
            }
            Body::File(path) => {
                let content = format!("content:\n  - {}\n", file_link(path));
                Some(compose::fence_with("restFile", &json!({ "uid": new_uid() }), &content))
            }
        }
    }
}

/// A row for a field, an operator and an expected value, with no description.
pub fn assertion_row(cells: &[String; 3]) -> String {
    compose::row([String::new()].iter().chain(cells).map(|cell| scalar(cell)))
}

fn pair_rows(pairs: &Pairs) -> Vec<String> {
    pairs.iter().map(|(name, value)| compose::row([scalar(name), scalar(value)])).collect()
}

fn table(kind: &str, rows: &[String]) -> Option<String> {
    (!rows.is_empty()).then(|| compose::table(kind, Value::Null, rows))
}

fn file_link(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    format!("{{ type: fileLink, attrs: {{ filePath: {}, filename: {} }} }}", quoted(path), quoted(name))
}

/// The path of a URL as it is written: without its query, and without its host or the variable that stands for that.
pub fn path_of(url: &str) -> &str {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let from_host = url.split_once("://").map_or(url, |(_, rest)| rest);
    from_host.find('/').map_or(url, |slash| &from_host[slash..])
}
