//! What can be typed at the cursor. The editor filters the list by what is there already.

mod blocks;
mod cells;
mod http;
mod links;
mod members;
mod rows;
mod script_api;
mod short;
mod snippet;
mod steps;
mod variables;

pub use short::short_completions;
pub use snippet::{Piece, Snippet};
pub use variables::MAX_VARIABLES;

use crate::contract::{self, Described, Typing};
use crate::cursor::{Cursor, Place, Scalar};
use crate::facts::{self, Fact};
use crate::occurrences;
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::catalog::{self, Role};
use voiden_ls_format::{Document, Kind, Span, TextEdit, compose, verification};
use voiden_ls_model::auth::{AUTH_TYPES, WITHOUT_ROWS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompletionKind {
    Snippet,
    Variable,
    Function,
    Field,
    File,
    #[default]
    Value,
}

#[derive(Debug, Default)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A few words, or the value.
    pub detail: String,
    /// What it replaces.
    pub span: Span,
    pub insertion: Snippet,
    /// What stands in `span` ahead of the word that the label is matched against.
    pub lead: String,
    pub other_edits: Vec<TextEdit>,
}

/// A value that fits the place, before it is written as YAML.
struct Choice {
    value: String,
    detail: String,
    kind: CompletionKind,
    /// What to list it as, where the value itself says nothing.
    label: Option<String>,
}

impl Choice {
    fn new(value: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { value: value.into(), detail: detail.into(), kind: CompletionKind::Value, label: None }
    }

    fn bare(values: &[&str]) -> Vec<Self> {
        values.iter().map(|value| Self::new(*value, "")).collect()
    }

    fn at(self, scalar: &Scalar<'_>) -> Completion {
        let quoted = compose::quoted(&self.value);
        let mut text = match scalar.quote {
            Some('"') => quoted[1..quoted.len() - 1].to_owned(),
            Some(_) => self.value.replace('\'', "''"),
            None => compose::scalar(&self.value),
        };
        text.extend(scalar.quote.filter(|_| !scalar.is_closed));
        let Self { value, detail, kind, label } = self;
        let label = label.unwrap_or(value);
        Completion { label, kind, detail, span: scalar.span, insertion: Snippet::fixed(text), ..Completion::default() }
    }
}

/// Where completion was asked for.
struct Site<'a> {
    snapshot: &'a Snapshot,
    /// The view of the cursor's chunk.
    view: &'a View,
    cursor: Cursor<'a>,
    /// The place in the snapshot's document. In a short form, the cursor counts in another text.
    offset: usize,
    described: Option<Described<'a>>,
}

/// In the order in which they are most likely wanted.
pub fn completions(snapshot: &Snapshot, offset: usize) -> Vec<Completion> {
    if let Some(found) = script_members(snapshot, offset, &snapshot.document, offset) {
        return found;
    }
    let Some(cursor) = Cursor::at(&snapshot.document, offset) else { return blocks::in_prose(snapshot, offset) };
    let site = Site::new(snapshot, cursor, offset);
    if let Some(found) = steps::complete(&site)
        .or_else(|| members::complete(&site))
        .or_else(|| variables::complete(&site))
        .or_else(|| site.described_text())
        .or_else(|| blocks::in_empty_fence(&site))
    {
        return found;
    }
    let Some(scalar) = &site.cursor.scalar else { return Vec::new() };
    let choices = match &site.cursor.place {
        Place::Value(key) => site.values(key),
        Place::Cell(column, earlier) => cells::choices(&site, *column, earlier),
        Place::NewRow(typed) => return rows::complete(&site, *typed),
        Place::Attribute => return site.attributes(scalar.span),
        Place::Elsewhere => Vec::new(),
    };
    choices.into_iter().map(|choice| choice.at(scalar)).collect()
}

/// The cursor is at `offset` in the source, and at `shown_at` in the text that the editor has.
fn script_members(snapshot: &Snapshot, offset: usize, shown: &Document, shown_at: usize) -> Option<Vec<Completion>> {
    snapshot.document.block_at(offset).filter(|block| occurrences::is_script(block))?;
    script_api::complete(shown, shown_at)
}

impl<'a> Site<'a> {
    fn new(snapshot: &'a Snapshot, cursor: Cursor<'a>, offset: usize) -> Self {
        let view = snapshot.chunk_at(offset).view();
        Self { snapshot, view, cursor, offset, described: Described::at(view, offset) }
    }

    /// What a description has for a URL, a body or a query.
    fn described_text(&self) -> Option<Vec<Completion>> {
        let typing = Typing { shown: self.cursor.document, shown_at: self.cursor.offset, form: None };
        contract::completions(self.described.as_ref()?, typing)
    }

    fn values(&self, key: &str) -> Vec<Choice> {
        match key {
            "type" => self.types(),
            "content" | "method" if self.cursor.node_kind() == Kind::Method => Choice::bare(&http::METHODS),
            "authType" => {
                let types = AUTH_TYPES.iter().map(|it| Choice::new(it.name, it.help));
                types.chain(Choice::bare(&WITHOUT_ROWS)).collect()
            }
            "language" => Choice::bare(&["javascript", "python", "shell"]),
            "uid" if self.cursor.text().is_empty() => vec![Choice::new(compose::new_uid(), "a new uid")],
            "originalFile" => links::void_files(self),
            "blockUid" => links::targets(self, |role| role != Role::Separator && role != Role::Link),
            "sectionUid" => links::targets(self, |role| role == Role::Separator),
            "filePath" => links::uploads(self),
            _ => Vec::new(),
        }
    }

    fn types(&self) -> Vec<Choice> {
        let children = self.cursor.block_kind().block_type().map(|it| it.children).unwrap_or_default();
        let is_in_child = self.cursor.is_in_child();
        let fitting = catalog::BLOCK_TYPES.iter().filter(|it| match is_in_child {
            true => children.contains(&it.name),
            false => it.snippet.is_some(),
        });
        fitting.map(|it| Choice::new(it.name, it.help)).collect()
    }

    fn attributes(&self, span: Span) -> Vec<Completion> {
        let known = self.cursor.node_kind().block_type().map(|it| it.attrs).unwrap_or_default();
        let is_kept_by_app = |name: &&&str| !["onFailure", verification::ATTRIBUTE].contains(name);
        let missing =
            ["uid"].iter().chain(known).filter(is_kept_by_app).filter(|name| self.cursor.value_of(name).is_none());
        let complete = |name: &&str| {
            let value = if *name == "uid" { compose::new_uid() } else { String::new() };
            let insertion = Snippet::fixed(format!("{name}: {value}"));
            Completion {
                label: (*name).to_owned(),
                kind: CompletionKind::Field,
                span,
                insertion,
                ..Completion::default()
            }
        };
        missing.map(complete).collect()
    }

    /// What the last response of this section held, or else what any response holds, and what its description adds.
    fn facts(&self) -> Vec<Fact> {
        let runs = self.snapshot.latest_runs();
        let run = self.snapshot.sections_at(self.offset).find_map(|section| runs.get(&section.index));
        let mut found = run.and_then(|run| facts::of(&run.outcome)).unwrap_or_else(facts::of_any_response);
        if let Some(shape) = self.described.as_ref().and_then(|it| it.operation()?.success_shape()) {
            let mut described = facts::of_shape(shape);
            described.retain(|fact| found.iter().all(|known| known.field != fact.field));
            found.extend(described);
        }
        found
    }
}
