//! All that a description says about how to call an operation, for an import.

mod security;

use crate::operation::is_json;
use crate::{Description, Location, Node, Operation, Parameter, Shape, sample_plan, sample_value};
use serde_json::Value;
use voiden_ls_format::template::escaped;
use voiden_ls_format::{Span, Text};
use voiden_ls_model::plan::{Body, Pair};
use voiden_ls_model::{Plan, json_text};

/// A request with the description's examples, its auth, and its optional parameters as disabled rows.
pub struct Example {
    pub plan: Plan,
    /// The variables of its auth, which have no value yet.
    pub secrets: Vec<String>,
    /// What it needs and has not got.
    pub gaps: Vec<String>,
}

pub fn title(description: &Description) -> Option<&str> {
    description.root().get("info")?.text("title")
}

pub fn has_webhooks(description: &Description) -> bool {
    description.root().map("webhooks").next().is_some()
}

/// The URLs of the servers that a node names, with the defaults of their variables. One may be only a path.
pub fn servers(holder: Node<'_>) -> Vec<String> {
    let mut urls = Vec::new();
    for server in holder.list("servers") {
        let mut url = server.text("url").unwrap_or_default().to_owned();
        for (name, variable) in server.map("variables") {
            url = url.replace(&format!("{{{name}}}"), variable.text("default").unwrap_or_default());
        }
        urls.push(url);
    }
    let base_path = holder.text("basePath").unwrap_or_default();
    if let Some(host) = holder.text("host") {
        let schemes: Vec<&str> = holder.list("schemes").filter_map(|it| it.value.as_str()).collect();
        urls.push(format!("{}://{host}{base_path}", if schemes == ["http"] { "http" } else { "https" }));
    } else if !base_path.is_empty() {
        urls.push(base_path.to_owned());
    }
    let whole = |url: &String| match url.trim_end_matches('/') {
        url if url.starts_with("//") => format!("https:{url}"),
        url if url.contains("://") || url.starts_with('/') || url.is_empty() => escaped(url),
        path => format!("/{}", escaped(path.trim_start_matches("./"))),
    };
    urls.iter().map(whole).collect()
}

/// The server that an operation has in place of the description's.
pub fn own_server(operation: Operation<'_>) -> Option<String> {
    servers(operation.node).into_iter().chain(servers(operation.item)).find(|it| it.contains("://"))
}

impl Example {
    /// `base` goes ahead of the path.
    pub fn of(operation: Operation<'_>, base: &str) -> Self {
        let plan = Plan { assertions: Vec::new(), ..sample_plan(operation, base) };
        let mut example = Self { plan, secrets: Vec::new(), gaps: Vec::new() };
        for parameter in operation.parameters() {
            example.set_parameter(&parameter);
        }
        example.set_body(operation);
        example.set_security(operation);
        example
    }

    fn set_parameter(&mut self, parameter: &Parameter<'_>) {
        let (name, shape) = (escaped(parameter.name), parameter.shape());
        let is_file = parameter.node.text("type") == Some("file") || parameter.node.text("format") == Some("binary");
        let is_sent = parameter.is_required || parameter.location == Location::Path;
        let style = parameter.node.text("style").unwrap_or_default();
        let object =
            shape.filter(|shape| !shape.members().is_empty()).map(|shape| sample_value(&shape, parameter.name));
        let mut rows = match (example_of(parameter.node).or(object), parameter.location) {
            _ if is_file => vec![Pair::new(&name, "")],
            (Some(Value::Object(members)), Location::Query) if style == "deepObject" || parameter.is_spread() => {
                let key =
                    |member: &str| if style == "deepObject" { format!("{name}[{member}]") } else { member.to_owned() };
                members.iter().map(|(member, value)| Pair::new(escaped(&key(member)), cell(value))).collect()
            }
            (Some(Value::Array(items)), _) if !items.is_empty() => match parameter.delimiter() {
                Some(delimiter) => vec![Pair::new(&name, Vec::from_iter(items.iter().map(cell)).join(delimiter))],
                None => items.iter().map(|item| Pair::new(&name, cell(item))).collect(),
            },
            (Some(value), _) if value != "" && !value.is_array() && !value.is_null() => {
                vec![Pair::new(&name, cell(&value))]
            }
            _ => vec![Pair::new(&name, parameter.sample())],
        };
        for row in &mut rows {
            row.is_disabled = !is_sent || is_file;
            parameter.node.text("description").unwrap_or_default().trim().clone_into(&mut row.description);
        }
        let table = match (parameter.location, &mut self.plan.body) {
            (Location::Path, _) => &mut self.plan.path,
            (Location::Query, _) => &mut self.plan.query,
            (Location::Header, _) => &mut self.plan.headers,
            (Location::Cookie, _) => &mut self.plan.cookies,
            (Location::Form, Body::Form(fields) | Body::Multipart(fields)) => fields,
            // The operation takes JSON too, and gets that.
            (Location::Form, _) => return,
        };
        table.retain(|row| row.key.value != name);
        table.extend(rows);
        if is_file && is_sent {
            self.gaps.push(format!("a file to send as `{}`", parameter.name));
        }
        let prefix = match style {
            "label" => ".".to_owned(),
            "matrix" => format!(";{name}="),
            _ => return,
        };
        self.plan.url.value = self.plan.url.value.replace(&format!("{{{name}}}"), &format!("{prefix}{{{name}}}"));
    }

    fn set_body(&mut self, operation: Operation<'_>) {
        let Some(media) =
            operation.json_body().or(operation.bodies().first().copied().filter(|_| !operation.takes_form()))
        else {
            return;
        };
        let holder = operation.body_node().and_then(|body| body.get("content")?.get(media.media_type));
        let in_schema = || {
            let shape = Shape::of(media.schema?);
            Some(shape.keyword("example").or_else(|| shape.keyword("examples")?.items().next())?.value.to_json())
        };
        let takes_json = is_json(media.media_type) || media.media_type.ends_with('*');
        let text = match holder.and_then(example_of).or_else(in_schema) {
            // An example may be the JSON text, in place of the value.
            Some(Value::String(text)) if !takes_json || text.trim_start().starts_with(['{', '[']) => text,
            Some(value) if takes_json => format!("{value:#}"),
            _ if takes_json => return,
            _ => {
                if operation.needs_body() {
                    self.gaps.push(format!("a body of the type `{}`, for which there is no example", media.media_type));
                }
                return;
            }
        };
        let content_type = if takes_json { "application/json" } else { media.media_type };
        self.plan.body =
            Body::Text { text: Text::new(escaped(&text), Span::default()), content_type: escaped(content_type) };
    }
}

/// The `example` of a parameter or a type of body, or else the first of its `examples`.
fn example_of(holder: Node<'_>) -> Option<Value> {
    let named = || holder.map("examples").find_map(|(_, example)| example.resolved()?.get("value"));
    holder.get("example").or_else(|| holder.get("x-example")).or_else(named).map(|example| example.value.to_json())
}

fn cell(value: &Value) -> String {
    escaped(&json_text::plain(value))
}
