//! The places in a block that hold a credential, be it spelt out or a reference.

use super::{Secrets, headers, json_scalars, scan};
use crate::auth::AUTH_TYPES;
use crate::operators;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use voiden_ls_format::catalog::Table;
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Kind, Node, Row, Text};
use voiden_ls_project::{Environment, Secrecy, dotenv, has_secret_name, looks_random};

/// A place in a block that holds a credential.
#[derive(Clone, Debug)]
pub struct CredentialPlace {
    /// The cell, URL or body.
    pub text: Text,
    /// Where the credential is in that text's value.
    pub range: Range<usize>,
    /// What the credential is called there.
    pub name: String,
}

impl CredentialPlace {
    pub fn value(&self) -> &str {
        &self.text.value[self.range.clone()]
    }

    pub fn is_literal(&self) -> bool {
        scan::is_literal(self.value())
    }

    /// Whether it only stands for a credential, as in an example or in a test of a refusal.
    pub fn is_placeholder(&self) -> bool {
        const WORDS: [&str; 9] =
            ["invalid", "wrong", "expired", "fake", "dummy", "placeholder", "your", "example", "xxx"];
        let value = self.value().to_ascii_lowercase();
        let first_word = value.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        (value.starts_with('<') && value.ends_with('>')) || (WORDS.contains(&first_word) && !looks_random(&value))
    }
}

/// Disabled rows count too, since they are shared with the file.
pub fn credential_places(block: &Node) -> Vec<CredentialPlace> {
    let mut places = Vec::new();
    let mut add = |text: &Text, found: Vec<(Range<usize>, &str)>| {
        for (range, name) in found {
            places.push(CredentialPlace { text: text.clone(), range, name: name.to_owned() });
        }
    };
    for row in block.table_rows() {
        for (column, cell) in row.cells.iter().enumerate() {
            let (name, value) = (&row.cells[0].text.value, &cell.text.value);
            let by_row = match column {
                _ if block.table() == Some(Table::Assertions) => in_assertion(row, column),
                1 => in_row(block, name, value),
                _ => Vec::new(),
            };
            add(&cell.text, if by_row.is_empty() { in_text(value) } else { by_row });
        }
    }
    for text in free_texts(block) {
        let mut found = in_text(&text.value);
        if block.is(Kind::YamlBody) {
            let is_new = |range: &Range<usize>| found.iter().all(|(known, _)| !range.contains(&known.start));
            let phrases: Vec<_> = yaml_phrases(&text.value).into_iter().filter(|(range, _)| is_new(range)).collect();
            found.extend(phrases);
        }
        add(&text, found);
    }
    places
}

/// Every text that [`credential_places`] searches.
pub fn searched_texts(block: &Node) -> Vec<Text> {
    let cells = block.table_rows().flat_map(|row| &row.cells).map(|cell| cell.text.clone());
    cells.chain(free_texts(block)).collect()
}

fn free_texts(block: &Node) -> Vec<Text> {
    let mut texts = Vec::new();
    for node in block.descendants() {
        let is_address = [Kind::Url, Kind::GraphQlUrl, Kind::SocketUrl, Kind::McpUrl].contains(&node.kind);
        texts.extend(["body", "args", "oauth2Config"].into_iter().filter_map(|name| attribute(node, name)));
        texts.extend(is_address.then(|| node.plain_text()));
    }
    texts
}

/// A JSON body may also be written as YAML.
fn attribute(node: &Node, name: &str) -> Option<Text> {
    let yaml = node.attrs.get(name)?;
    if yaml.is_map() { Some(Text::new(yaml.to_json().to_string(), yaml.span)) } else { node.attr(name) }
}

fn in_text(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut places: Vec<_> = scan::find_places(text).into_iter().map(|found| (found.range, found.name)).collect();
    // In JSON, the name that counts may also be that of a list or an object further out.
    if json_scalars::is_json(text) {
        json_scalars::each(text, |scalar| {
            let quote = if text[scalar.range.clone()].starts_with('"') { 1 } else { 0 };
            let range = scalar.range.start + quote..(scalar.range.end - quote).max(scalar.range.start + quote);
            let is_new = || places.iter().all(|(known, _)| known.end <= range.start || known.start >= range.end);
            if let Some(name) = scalar.secret_name.filter(|_| text.get(range.clone()).is_some() && is_new()) {
                places.push((range, name));
            }
        });
        places.sort_by_key(|(range, _)| range.start);
    }
    places
}

/// Values of several words, and the lines of a `|` or `>` value. Only in a request are those sure to be no message.
fn yaml_phrases(yaml: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    let mut open_value: Option<(usize, &str)> = None;
    for line in yaml.split_inclusive('\n') {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        let range_of = |part: &str| at + indent + content.len() - part.len()..at + indent + content.len();
        open_value = open_value.filter(|(outer, _)| indent > *outer || content.is_empty());
        if let Some((_, name)) = open_value {
            found.push((range_of(content), name));
        } else if let Some((name, value)) = content.split_once(": ").filter(|(name, _)| has_secret_name(name)) {
            let (name, value) = (name.trim_start_matches("- "), value.trim_start());
            if value.starts_with(['|', '>']) {
                open_value = Some((indent, name));
            } else if value.contains(' ') && value.starts_with(char::is_alphanumeric) {
                let range = range_of(value);
                found.push((range.start..range.start + value.split(" #").next().unwrap_or(value).len(), name));
            }
        }
        at += line.len();
    }
    found
}

/// The expected value of a row such as `body.refresh_token equals ...`.
fn in_assertion(row: &Row, column: usize) -> Vec<(Range<usize>, &str)> {
    let [.., field, operator, expected] = &row.cells[..=column] else { return Vec::new() };
    let is_equality = operators::operator(&operator.text.value).is_some_and(|it| it.name.ends_with("equals"));
    let name = field.text.value.rsplit('.').next().unwrap_or_default();
    let is_secret = is_equality && Secrecy::of(name).hides(&expected.text.value);
    if is_secret {
        vec![(scan::scheme_length(&expected.text.value)..expected.text.value.len(), name)]
    } else {
        Vec::new()
    }
}

fn in_row<'a>(block: &Node, name: &'a str, value: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let Some(table) = block.table() else { return Vec::new() };
    let is_credential = match table {
        Table::Headers if Secrets::default().is_credential(name, value) => {
            let slots = headers::slots(name, value).into_iter().filter(|slot| !slot.is_ordinary);
            return slots.map(|slot| (slot.range, slot.name)).collect();
        }
        Table::Auth => is_secret_auth_row(block, name),
        Table::Cookies => headers::is_secret_cookie(name, value),
        Table::Query | Table::Path | Table::Form | Table::Multipart => Secrecy::of(name).hides(value),
        Table::Headers | Table::Options | Table::Assertions | Table::Captures => false,
    };
    if is_credential { vec![(0..value.len(), name)] } else { Vec::new() }
}

fn is_secret_auth_row(block: &Node, name: &str) -> bool {
    let written = block.attr("authType").unwrap_or_default();
    let Some(auth_type) = AUTH_TYPES.iter().find(|it| it.name.eq_ignore_ascii_case(&written.value)) else {
        return Secrecy::of(name) == Secrecy::Secret;
    };
    let has_password = || {
        block.table_rows().any(|row| auth_type.row(&row.text(0).value) == Some("password") && !row.text(1).is_empty())
    };
    match auth_type.row(name) {
        // Some APIs take their key as the user name, and no password.
        Some("username") if auth_type.name == "basic" => !has_password(),
        Some(row) => auth_type.secret_rows.contains(&row),
        None => Secrecy::of(name) == Secrecy::Secret,
    }
}

/// What is secret by its use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credentials {
    /// Each variable as it is written between braces.
    references: BTreeSet<String>,
    /// The values that are spelt out.
    literals: Arc<BTreeSet<String>>,
}

impl Credentials {
    pub fn used_in<'a>(blocks: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut credentials = Self::default();
        let sent = blocks.into_iter().filter(|node| node.role().is_some_and(|role| role.affects_request()));
        for place in sent.flat_map(credential_places) {
            credentials.references.extend(template::references(place.value()).map(|it| it.name.to_owned()));
            if place.is_literal() && !place.is_placeholder() {
                Arc::make_mut(&mut credentials.literals).insert(place.value().to_owned());
            }
        }
        credentials
    }

    pub fn insert(&mut self, reference: String) {
        self.references.insert(reference);
    }

    /// Takes the variables of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.references.extend(other.references.iter().cloned());
    }

    /// Takes the variables of `other`, and the values that it spells out.
    pub fn merge(&mut self, other: &Self) {
        self.extend(other);
        if !other.literals.is_empty() {
            Arc::make_mut(&mut self.literals).extend(other.literals.iter().cloned());
        }
    }

    pub fn contains(&self, reference: &str) -> bool {
        self.references.contains(reference)
    }

    /// Adds what the environment values among them are put together from.
    pub fn follow(&mut self, environment: &Environment) {
        let mut pending: Vec<String> = self.references.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            let Some(variable) = environment.variables.get(&name) else { continue };
            for reference in template::references(&variable.value) {
                let (inner, _) = dotenv::split_default(reference.name);
                if self.references.insert(inner.to_owned()) {
                    pending.push(inner.to_owned());
                }
            }
        }
    }

    /// The paths of the captured variables among them, as they are written.
    pub fn captured_paths(&self) -> impl Iterator<Item = &str> {
        self.references.iter().filter_map(|reference| reference.strip_prefix("process."))
    }

    pub(super) fn literals(&self) -> impl Iterator<Item = &str> {
        self.literals.iter().map(String::as_str)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        self.references.iter().map(|name| template::Reference { span: Default::default(), name }.source())
    }
}
