//! A method on a path, with what it takes and gives, alike for every version of OpenAPI.

use crate::description::Version;
use crate::{Description, Location, Node, Parameter, Shape};
use voiden_ls_model::place::essence;

const METHODS: [&str; 9] = ["get", "post", "put", "patch", "delete", "head", "options", "trace", "query"];
const FORM_TYPES: [&str; 2] = ["application/x-www-form-urlencoded", "multipart/form-data"];

/// A method on a path.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    /// In lower case.
    pub method: &'a str,
    pub path: &'a str,
    pub node: Node<'a>,
    /// What all methods of the path share.
    pub(crate) item: Node<'a>,
}

/// One type that a body may have.
#[derive(Clone, Copy)]
pub struct Media<'a> {
    pub media_type: &'a str,
    pub schema: Option<Node<'a>>,
}

impl Description {
    pub fn operations(&self) -> impl Iterator<Item = Operation<'_>> {
        self.paths().flat_map(|(path, item)| operations_of(path, item))
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.root().map("paths").filter(|(path, _)| path.starts_with('/'))
    }

    /// The names of the parameters that carry an API key.
    pub(crate) fn key_names(&self) -> impl Iterator<Item = &str> {
        let root = self.root();
        let schemes = root.get("components").into_iter().flat_map(|it| it.map("securitySchemes"));
        schemes.chain(root.map("securityDefinitions")).filter_map(|(_, scheme)| scheme.resolved()?.text("name"))
    }
}

pub(crate) fn operations_of<'a>(path: &'a str, item: Node<'a>) -> impl Iterator<Item = Operation<'a>> {
    item.resolved().into_iter().flat_map(move |item| {
        let methods = item.entries().filter(|(method, _)| METHODS.contains(method));
        methods.map(move |(method, node)| Operation { method, path, node: node.resolved().unwrap_or(node), item })
    })
}

pub(crate) fn is_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json")
}

impl<'a> Operation<'a> {
    /// `GET /pets/{id}`
    pub fn name(self) -> String {
        format!("{} {}", self.method.to_uppercase(), self.path)
    }

    pub fn id(self) -> Option<&'a str> {
        self.node.text("operationId")
    }

    /// One line about it.
    pub fn summary(self) -> &'a str {
        let text = self.node.text("summary").or(self.node.text("description")).unwrap_or_default();
        text.trim().lines().next().unwrap_or_default()
    }

    pub fn tags(self) -> impl Iterator<Item = &'a str> {
        self.node.list("tags").filter_map(|tag| tag.value.as_str())
    }

    pub fn is_deprecated(self) -> bool {
        self.node.has_flag("deprecated")
    }

    fn is_swagger(self) -> bool {
        self.node.description.version == Version::Swagger
    }

    /// Its own come first, and override those of its path.
    fn parameter_nodes(self) -> impl Iterator<Item = Option<Node<'a>>> {
        self.node.list("parameters").chain(self.item.list("parameters")).map(Node::resolved)
    }

    /// Whether it may have parameters that a broken reference hides.
    pub(crate) fn has_unread_parameters(self) -> bool {
        self.parameter_nodes().any(|node| node.is_none())
    }

    /// The fields of a form are among them.
    pub fn parameters(self) -> Vec<Parameter<'a>> {
        let mut parameters: Vec<Parameter<'a>> = Vec::new();
        for parameter in self.parameter_nodes().flatten().filter_map(Parameter::read) {
            if !parameters.iter().any(|it| it.location == parameter.location && it.is_named(parameter.name)) {
                parameters.push(parameter);
            }
        }
        if let Some(form) = self.form_shape() {
            parameters.extend(form.members().into_iter().map(|(name, field)| Parameter::of_field(name, &field, &form)));
        }
        parameters
    }

    pub(crate) fn form_shape(self) -> Option<Shape<'a>> {
        let is_form = |media: &Media<'_>| FORM_TYPES.contains(&essence(media.media_type).as_str());
        Some(Shape::of(self.bodies().into_iter().filter(is_form).find_map(|media| media.schema)?))
    }

    pub(crate) fn body_node(self) -> Option<Node<'a>> {
        match self.is_swagger() {
            true => self.parameter_nodes().flatten().find(|node| node.text("in") == Some("body")),
            false => self.node.get("requestBody")?.resolved(),
        }
    }

    pub(crate) fn needs_body(self) -> bool {
        self.body_node().is_some_and(|body| body.has_flag("required"))
    }

    /// The types that the request's body may have.
    pub fn bodies(self) -> Vec<Media<'a>> {
        self.body_node().map(media_of).unwrap_or_default()
    }

    pub fn json_body(self) -> Option<Media<'a>> {
        Media::choose(&self.bodies(), "application/json")
    }

    pub(crate) fn takes_form(self) -> bool {
        self.parameters().iter().any(|it| it.location == Location::Form)
    }

    /// Each response by its key: a status, a range such as `2XX`, or `default`.
    pub fn responses(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.node.map("responses").filter(|(key, _)| !key.starts_with("x-"))
    }

    pub(crate) fn response(self, status: u16) -> Option<Node<'a>> {
        let keys = [status.to_string(), format!("{}XX", status / 100), "default".to_owned()];
        keys.iter().find_map(|wanted| self.responses().find(|(key, _)| key.eq_ignore_ascii_case(wanted))).map(|it| it.1)
    }

    /// What the JSON body of a success can be. Absent if any of them leaves that open.
    pub fn success_shape(self) -> Option<Shape<'a>> {
        let has_success = self.responses().any(|(key, _)| key.starts_with('2'));
        let mut schemas = Vec::new();
        for (_, response) in
            self.responses().filter(|(key, _)| key.starts_with(if has_success { "2" } else { "default" }))
        {
            for media in media_of(response.resolved()?).into_iter().filter(|it| it.may_be_json()) {
                schemas.push(media.schema?);
            }
        }
        (!schemas.is_empty()).then(|| Shape::of_any(&schemas))
    }
}

/// The types of a request body or a response. Swagger has one schema for them all.
pub(crate) fn media_of(holder: Node<'_>) -> Vec<Media<'_>> {
    if let Some(schema) = holder.get("schema").filter(|_| holder.description.version == Version::Swagger) {
        return vec![Media { media_type: "*/*", schema: Some(schema) }];
    }
    holder.map("content").map(|(media_type, node)| Media { media_type, schema: node.get("schema") }).collect()
}

impl<'a> Media<'a> {
    fn may_be_json(&self) -> bool {
        is_json(self.media_type) || ["*/*", "application/*"].contains(&self.media_type)
    }

    /// The one that holds for a body of this type. One kind of JSON may stand in for another.
    pub(crate) fn choose(all: &[Self], media_type: &str) -> Option<Self> {
        let wanted = essence(media_type);
        let range = format!("{}/*", wanted.split('/').next().unwrap_or_default());
        let named = |name: &str| all.iter().find(|media| essence(media.media_type) == name);
        let other_json = || all.iter().find(|media| is_json(&wanted) && is_json(media.media_type));
        named(&wanted).or_else(other_json).or_else(|| named(&range)).or_else(|| named("*/*")).copied()
    }
}
