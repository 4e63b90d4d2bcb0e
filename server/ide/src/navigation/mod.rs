//! From a name to its definition and its uses, across the project.

mod columns;
mod links;
mod search;

pub use links::{FileLink, file_links};

use crate::occurrences::{self, Occurrence, Symbol};
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::{Document, Span};
use voiden_ls_project::Origin;

#[derive(Clone, Debug)]
pub struct Target {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub span: Span,
}

pub fn definitions(snapshot: &Snapshot, offset: usize) -> Vec<Target> {
    let view = snapshot.view();
    let Some(Occurrence { symbol, .. }) = occurrences::at(view.document(), offset) else {
        let described = || crate::contract::subject_at(snapshot, offset)?.target;
        return links::target_at(view, offset).or_else(described).into_iter().collect();
    };
    let own: Vec<Occurrence> =
        occurrences::captures_in(snapshot).into_iter().filter(|it| it.symbol == symbol).collect();
    if let Some(nearest) = own.iter().rfind(|it| it.span.start <= offset).or(own.first()) {
        return vec![Target {
            path: view.path().to_owned(),
            document: Arc::clone(view.document()),
            span: nearest.span,
        }];
    }
    let in_force = view.environment().variables.get(&symbol.name).filter(|_| !symbol.is_captured);
    let found = match in_force.map(|variable| &variable.origin) {
        Some(Origin::File { path, name_span, .. }) => {
            return search::in_env_file(view, path, *name_span).into_iter().collect();
        }
        _ => search::everywhere(view).found,
    };
    found.into_iter().filter(|(_, it)| it.symbol == symbol && it.is_definition).map(|(target, _)| target).collect()
}

pub fn references(snapshot: &Snapshot, offset: usize, with_definitions: bool) -> Vec<Target> {
    let view = snapshot.view();
    let Some(Occurrence { symbol, .. }) = occurrences::at(view.document(), offset) else { return Vec::new() };
    let is_wanted = |it: &Occurrence| it.symbol == symbol && (with_definitions || !it.is_definition);
    search::everywhere(view).found.into_iter().filter(|(_, it)| is_wanted(it)).map(|(target, _)| target).collect()
}

/// The name that a rename at `offset` would change.
pub fn renamable(snapshot: &Snapshot, offset: usize) -> Option<Span> {
    occurrences::at(&snapshot.document, offset).map(|occurrence| occurrence.span)
}

/// Every place to put `new_name`. It refuses where that would change what is sent, or leave a use behind.
pub fn rename(snapshot: &Snapshot, offset: usize, new_name: &str) -> Result<Vec<Target>, String> {
    let view = snapshot.view();
    let old = occurrences::at(view.document(), offset).ok_or("only a variable can be renamed")?.symbol;
    let is_name = new_name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && new_name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        && !["true", "false", "null"].contains(&new_name.to_ascii_lowercase().as_str());
    if !is_name {
        return Err(format!("`{new_name}` cannot be a variable's name; use letters, digits, `_` and `-`"));
    }
    let search::Search { found, errors } = search::everywhere(view);
    if let Some(error) = errors.first() {
        return Err(format!("{error}, so a use there would be missed; mend that first"));
    }
    let new = Symbol { name: new_name.to_owned(), ..old };
    if let Some((Target { path, document, span }, _)) =
        found.iter().find(|(_, it)| it.symbol == new && it.is_definition && new != old)
    {
        let place = format!("{}:{}", view.project().name_of(path), document.line_number(span.start));
        return Err(format!("`{}` is defined already, at `{place}`; choose another name", new.reference()));
    }
    Ok(found.into_iter().filter(|(_, it)| it.symbol == old).map(|(target, _)| target).collect())
}
