//! A value that is sent as text: in the URL, a header, a cookie or a form.

use crate::description::Version;
use crate::{Direction, Node, Shape, Violation, violations};
use voiden_ls_format::Span;
use voiden_ls_format::yaml::{Value, Yaml};

/// OpenAPI says that a parameter of these names is ignored.
const RESERVED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Path,
    Query,
    Header,
    Cookie,
    Form,
}

impl Location {
    /// What a parameter here is called in a message.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Path => "path parameter",
            Self::Query => "query parameter",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Form => "form field",
        }
    }
}

/// One parameter of an operation, or one field of its form.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub location: Location,
    pub is_required: bool,
    pub node: Node<'a>,
    /// Absent where the value is a document of its own type.
    schema: Option<Node<'a>>,
}

impl<'a> Parameter<'a> {
    pub(crate) fn read(node: Node<'a>) -> Option<Self> {
        let name = node.text("name")?;
        let location = match node.text("in")? {
            "path" => Location::Path,
            "query" => Location::Query,
            "header" if !RESERVED_HEADERS.contains(&name.to_ascii_lowercase().as_str()) => Location::Header,
            "cookie" => Location::Cookie,
            "formData" => Location::Form,
            _ => return None,
        };
        let schema = if node.description.version == Version::Swagger { Some(node) } else { node.get("schema") };
        Some(Self { name, location, is_required: node.has_flag("required"), node, schema })
    }

    pub(crate) fn of_field(name: &'a str, field: &Shape<'a>, form: &Shape<'a>) -> Self {
        let is_required = form.requires(name) && !field.is_read_only();
        Self { name, location: Location::Form, is_required, node: field.node(), schema: field.sole_schema() }
    }

    pub fn shape(&self) -> Option<Shape<'a>> {
        self.schema.map(Shape::of)
    }

    pub fn is_deprecated(&self) -> bool {
        self.node.has_flag("deprecated")
    }

    /// `tags[]` and `filter[name]` are `tags` and `filter`.
    pub fn is_named(&self, name: &str) -> bool {
        match self.location {
            Location::Header => self.name.eq_ignore_ascii_case(name),
            _ => name.strip_prefix(self.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('[')),
        }
    }

    /// Whether it is an object whose members are sent under their own names.
    pub(crate) fn is_spread(&self) -> bool {
        self.node.text("style").is_none_or(|style| style == "form")
            && self.node.flag("explode") != Some(false)
            && self.shape().is_some_and(|shape| shape.types().contains(&"object") || !shape.members().is_empty())
    }

    /// What stands between the items of a list. Without one, each item is a row of its own.
    pub(crate) fn delimiter(&self) -> Option<&'static str> {
        // Only Swagger 2 has the type in the parameter itself, and joins by default.
        let explodes = self.node.flag("explode").unwrap_or(self.node.text("type").is_none());
        match self.node.text("style").or(self.node.text("collectionFormat")).unwrap_or_default() {
            "spaceDelimited" | "ssv" => Some(" "),
            "pipeDelimited" | "pipes" => Some("|"),
            "tsv" => Some("\t"),
            "multi" => None,
            _ if explodes && self.location == Location::Query => None,
            _ => Some(","),
        }
    }

    /// What is wrong with `text`, if no way to read it fits the schema.
    pub(crate) fn violation(&self, text: &str) -> Option<Violation> {
        let (schema, shape) = (self.schema?, self.shape()?);
        let style = self.node.text("style").or(self.node.text("collectionFormat")).unwrap_or_default();
        if ["label", "matrix", "deepObject"].contains(&style) || shape.types().contains(&"object") {
            return None;
        }
        let first = |value: &Yaml, schema| violations(value, schema, Direction::Request)?.into_iter().next();
        let of_item = |text: &str, schema| first(&scalar(text, false), schema).and(first(&typed(text, schema), schema));
        let as_whole = of_item(text, schema)?;
        if !shape.types().contains(&"array") {
            return Some(as_whole);
        }
        // A list may be spread over several rows, so only its items can be judged.
        let items = shape.item()?.sole_schema()?;
        of_item(text, items)?;
        text.split(self.delimiter().unwrap_or(",")).find_map(|item| of_item(item.trim(), items))
    }
}

fn scalar(text: &str, plain: bool) -> Yaml {
    Yaml { span: Span::default(), value: Value::Scalar { text: text.to_owned(), plain } }
}

/// The boolean or the number that a text stands for, if any.
fn typed(text: &str, schema: Node<'_>) -> Yaml {
    let takes_boolean = Shape::of(schema).types().contains(&"boolean");
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" if takes_boolean => scalar("true", true),
        "false" | "0" if takes_boolean => scalar("false", true),
        _ => {
            let is_string_only = Shape::of(schema).types() == ["string"];
            scalar(text, !is_string_only && scalar(text, true).is_number_or_bool())
        }
    }
}
