//! The envelope that every block and child shares: `type`, `attrs` and `content`.

use crate::catalog::{BlockType, Role, Table};
use crate::yaml::{Value, Yaml};
use crate::{Code, Kind, Problem, Row, Shift, Span, Text, app_text, table};

/// The desktop app's stand-in for an empty paragraph, which also turns up inside values.
const EMPTY_LINE_MARKER: &str = "%%EMPTY_LINE%%";
/// These are read, but no completion offers them, since the Voiden app drops them.
const DROPPED_ATTRS: [&str; 2] = ["contentType", "operationName"];
const KEYS: [&str; 6] = ["type", "attrs", "content", "text", "marks", "rows"];

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: Kind,
    /// The `type` as it is written.
    pub type_name: Text,
    pub block_type: Option<&'static BlockType>,
    pub span: Span,
    pub attrs: Yaml,
    /// A string `content`, or the `text` of a text node.
    pub text: Option<Text>,
    pub children: Vec<Node>,
    /// The rows that this node holds itself. Readers want [`Node::table_rows`].
    pub rows: Vec<Row>,
}

impl Node {
    /// Reads as much as makes sense, and adds the rest to `problems`.
    pub(crate) fn read(yaml: &Yaml, problems: &mut Vec<Problem>) -> Option<Self> {
        let Some(type_name) = yaml.get("type").and_then(Yaml::to_text) else {
            let span = yaml.entries().first().map_or(yaml.span, |(key, _)| key.span);
            problems.push(invalid(span, "this block has no `type`", "start it with a line such as `type: request`"));
            return None;
        };
        let kind = Kind::named(&type_name.value);
        let mut node = Self {
            block_type: kind.block_type(),
            kind,
            type_name,
            span: yaml.span,
            attrs: yaml
                .get("attrs")
                .cloned()
                .unwrap_or(Yaml { span: Span::empty(yaml.span.start), value: Value::Null }),
            text: yaml.get("text").and_then(Yaml::to_text),
            children: Vec::new(),
            rows: Vec::new(),
        };
        if !node.attrs.is_null() && !node.attrs.is_map() {
            problems.push(invalid(node.attrs.span, "`attrs` is not a map", "write one `name: value` on each line"));
        }
        if node.is(Kind::Response) {
            restore_recorded(&mut node.attrs);
        }
        if let Some(content) = yaml.get("content") {
            node.read_content(content, problems);
        }
        node.rows = table::read_rows(&node, yaml, problems);
        if node.role().is_some_and(Role::affects_request) {
            problems.extend(node.stray_keys(yaml));
        }
        Some(node)
    }

    fn read_content(&mut self, content: &Yaml, problems: &mut Vec<Problem>) {
        match &content.value {
            Value::List(items) => {
                self.children = items.iter().filter_map(|it| Self::read_inline(it, problems)).collect();
            }
            Value::Map(_) => problems.push(invalid(
                content.span,
                "`content` is a map, not text or a list of nodes",
                "start each child with `- type:`",
            )),
            Value::Scalar { .. } | Value::Null => self.text = content.to_text(),
        }
    }

    /// Reads a list item, where a bare string is short for a text node.
    pub(crate) fn read_inline(yaml: &Yaml, problems: &mut Vec<Problem>) -> Option<Self> {
        match &yaml.value {
            Value::Null => None,
            Value::Scalar { .. } => Some(Self {
                kind: Kind::Text,
                type_name: Text::new(Kind::Text.name(), yaml.span),
                block_type: Kind::Text.block_type(),
                span: yaml.span,
                attrs: Yaml { span: yaml.span, value: Value::Null },
                text: yaml.to_text(),
                children: Vec::new(),
                rows: Vec::new(),
            }),
            _ => Self::read(yaml, problems),
        }
    }

    fn stray_keys(&self, yaml: &Yaml) -> Vec<Problem> {
        let known_attrs = self.block_type.map(|it| it.attrs).unwrap_or_default();
        let in_envelope = yaml.entries().iter().filter_map(|(key, _)| {
            let name = key.value.as_str();
            if known_attrs.contains(&name) || DROPPED_ATTRS.contains(&name) {
                let message = format!("`{name}` is only read under `attrs`");
                Some(invalid(key.span, message, "indent it under `attrs:`"))
            } else if name == "rows" && !self.is(Kind::Table) {
                Some(invalid(
                    key.span,
                    "`rows` belongs to a `table` child",
                    "put `content:` and `- type: table` above it",
                ))
            } else if KEYS.contains(&name) {
                None
            } else {
                let message = format!("`{name}` is not a key of a block, so it has no effect");
                Some(
                    Problem::warning(Code::IgnoredContent, key.span, message)
                        .with_choices(key, KEYS.into_iter().take(3)),
                )
            }
        });
        let in_attrs = self.attrs.entries().iter().filter(|(key, _)| key.value == "content").map(|(key, _)| {
            Problem::error(Code::NestedBlock, key.span, "`content` is not read under `attrs`")
                .with_help("move it left, in line with `attrs`")
        });
        in_envelope.chain(in_attrs).collect()
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind
    }

    /// Like [`Node::is`], for a type that the catalog does not have.
    pub fn is_named(&self, name: &str) -> bool {
        self.type_name.value == name
    }

    pub fn role(&self) -> Option<Role> {
        self.block_type.map(|it| it.role)
    }

    /// Which table this block holds, if any.
    pub fn table(&self) -> Option<Table> {
        self.block_type?.table
    }

    /// A scalar attribute that is not empty.
    pub fn attr(&self, name: &str) -> Option<Text> {
        let mut text = self.attrs.get(name)?.to_text()?;
        remove_markers(&mut text.value);
        Some(text).filter(|text| !text.is_empty())
    }

    /// Whether it is a table whose rows are joined with those of the section's other tables of its type.
    pub fn is_pooled_table(&self) -> bool {
        self.block_type.is_some_and(|it| !it.columns.is_empty()) && !self.is(Kind::Auth)
    }

    pub fn uid(&self) -> Option<&str> {
        self.attrs.get("uid")?.as_str().filter(|uid| !uid.is_empty())
    }

    pub fn child(&self, kind: Kind) -> Option<&Node> {
        self.children.iter().find(|child| child.is(kind))
    }

    /// This node and all below it, depth first.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The path or URL of the first `openapispecLink` at or below this node. The Voiden app may wrap one in a paragraph.
    pub fn description_path(&self) -> Option<Text> {
        match self.role() {
            _ if self.is(Kind::OpenApiLink) => self.attr("filePath").filter(|path| !path.is_empty()),
            Some(Role::Prose) => self.children.iter().find_map(Self::description_path),
            _ => None,
        }
    }

    /// All the text at and below this node, joined and trimmed.
    pub fn plain_text(&self) -> Text {
        joined_text(std::slice::from_ref(self), self.type_name.span)
    }

    /// The paths of the files that are linked at and below this node.
    pub fn file_paths(&self) -> impl Iterator<Item = Text> {
        self.descendants().filter_map(|node| match node.type_name.value.as_str() {
            "fileLink" => node.attr("filePath"),
            "file" => node.attr("filePath").or_else(|| node.attr("actualFile")),
            "table-file" | "tableCell" => {
                node.attr("file").or_else(|| node.attrs.get("file")?.get("filePath")?.to_text())
            }
            _ => None,
        })
    }

    /// Every row of a table block, whatever shape it is written in.
    pub fn table_rows(&self) -> impl Iterator<Item = &Row> {
        let tables = self.children.iter().filter(|child| child.is(Kind::Table) && self.rows.is_empty());
        self.rows.iter().chain(tables.flat_map(|table| &table.rows))
    }

    /// The rows that take part in a request: not disabled, and not blank.
    pub fn enabled_rows(&self) -> impl Iterator<Item = &Row> {
        self.table_rows().filter(|row| !row.disabled && !row.is_blank())
    }
}

/// The text of `nodes`, placed at `fallback` if there is none.
pub(crate) fn joined_text(nodes: &[Node], fallback: Span) -> Text {
    let mut value = String::new();
    let mut span: Option<Span> = None;
    for node in nodes.iter().flat_map(Node::descendants) {
        if node.is_named("hardBreak") || (node.is(Kind::Paragraph) && !value.is_empty()) {
            value.push('\n');
        }
        if let Some(text) = &node.text {
            value.push_str(&text.value);
            span = Some(span.map_or(text.span, |so_far| Span::new(so_far.start, text.span.end.max(so_far.end))));
        }
    }
    remove_markers(&mut value);
    Text::new(value.trim(), span.unwrap_or(fallback))
}

fn restore_recorded(yaml: &mut Yaml) {
    match &mut yaml.value {
        Value::Scalar { text, .. } if text.contains("```") => *text = app_text::from_recorded(text),
        Value::List(items) => items.iter_mut().for_each(restore_recorded),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| restore_recorded(value)),
        Value::Scalar { .. } | Value::Null => {}
    }
}

pub(crate) fn remove_markers(value: &mut String) {
    if value.contains(EMPTY_LINE_MARKER) {
        *value = value.replace(EMPTY_LINE_MARKER, "");
    }
}

pub(crate) fn invalid(span: Span, message: impl Into<String>, help: &str) -> Problem {
    Problem::error(Code::InvalidBlock, span, message).with_help(help)
}

impl Shift for Node {
    fn shift(&mut self, by: isize) {
        self.type_name.shift(by);
        self.span.shift(by);
        self.attrs.shift(by);
        self.text.shift(by);
        self.children.shift(by);
        self.rows.shift(by);
    }
}
