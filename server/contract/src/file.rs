//! One file of a description, parsed.

use crate::{graphql, json};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use voiden_ls_format::yaml::{self, Value, Yaml, YamlError};
use voiden_ls_format::{Document, Span, Text};

/// The keys under which a description has data, and a `$ref` means nothing.
const DATA_KEYS: [&str; 5] = ["example", "examples", "default", "enum", "const"];
/// The keys under which the author chooses the names.
const NAMING_KEYS: [&str; 7] = ["properties", "responses", "schemas", "definitions", "$defs", "parameters", "headers"];

/// A text, with what it is as OpenAPI and as GraphQL. Each of those is worked out when it is first asked for.
pub struct File {
    /// Where the text is. For a URL, that is the copy.
    pub path: PathBuf,
    pub document: Arc<Document>,
    tree: OnceLock<Tree>,
    graphql: OnceLock<Result<graphql::Schema, String>>,
}

pub(crate) struct Tree {
    pub(crate) root: Yaml,
    pub(crate) error: Option<YamlError>,
    /// Each `$ref` and each target of a discriminator, where it is first written.
    pub(crate) references: Vec<Text>,
}

impl File {
    pub fn new(path: PathBuf, document: Arc<Document>) -> Arc<Self> {
        Arc::new(Self { path, document, tree: OnceLock::new(), graphql: OnceLock::new() })
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let text = self.document.text();
            let looks_like_json = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
            match if looks_like_json { json::parse(text) } else { yaml::parse(text) } {
                Ok(root) => {
                    let mut references = Vec::new();
                    collect_references(&root, "", &mut HashSet::new(), &mut references);
                    Tree { root, error: None, references }
                }
                Err(error) => {
                    let root = Yaml { span: Span::default(), value: Value::Null };
                    Tree { root, error: Some(error), references: Vec::new() }
                }
            }
        })
    }

    /// An error continues a sentence that starts with the file's name.
    pub fn graphql(&self) -> Result<&graphql::Schema, &str> {
        self.graphql.get_or_init(|| graphql::Schema::read(&self.document)).as_ref().map_err(String::as_str)
    }
}

/// Two are equal if they are one, which is how an analysis notices a new text.
impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// `own_key` is the key that `value` stands under.
fn collect_references<'a>(value: &'a Yaml, own_key: &str, seen: &mut HashSet<&'a str>, found: &mut Vec<Text>) {
    for item in value.as_list().unwrap_or_default() {
        collect_references(item, "", seen, found);
    }
    let has_names = NAMING_KEYS.contains(&own_key);
    for (key, member) in value.entries() {
        let key = key.value.as_str();
        match member.as_str() {
            Some(target) if key == "$ref" || (own_key == "mapping" && target.contains(['/', '#'])) => {
                if seen.insert(target) {
                    found.push(Text::new(target, member.span));
                }
            }
            _ if has_names => collect_references(member, "", seen, found),
            _ if DATA_KEYS.contains(&key) || key.starts_with("x-") => {}
            _ => collect_references(member, key, seen, found),
        }
    }
}
