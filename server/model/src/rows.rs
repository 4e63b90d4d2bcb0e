//! Pools the rows of a section's tables, as Voiden's desktop app does.

use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Problem, Row, Span, Text, template};
use voiden_ls_project::Section;

/// A row of a two-column table. One that has been read is enabled, and has no description.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pair {
    pub key: Text,
    pub value: Text,
    /// The paths of the files in the value cell.
    pub files: Vec<Text>,
    pub omit_if_unresolved: bool,
    pub is_disabled: bool,
    pub description: String,
}

impl Pair {
    /// A row that is yet to be written.
    pub fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self { key: unplaced(key), value: unplaced(value), ..Self::default() }
    }

    /// A row that uploads a file, and is yet to be written.
    pub fn of_file(key: impl Into<String>, path: impl Into<String>) -> Self {
        Self { key: unplaced(key), files: vec![unplaced(path)], ..Self::default() }
    }

    pub fn read(row: &Row, problems: &mut Vec<Problem>) -> Option<Self> {
        let key = row.text(0);
        if key.is_empty() {
            let problem =
                Problem::warning(Code::IgnoredContent, row.cells_span(), "this row has no name, so it is skipped");
            problems.push(problem.with_help("fill in its first cell, or disable it"));
            return None;
        }
        let files = row.cells.get(1).map(|cell| cell.files.clone()).unwrap_or_default();
        Some(Self { key, value: row.text(1), files, omit_if_unresolved: row.omit_if_unresolved, ..Self::default() })
    }

    /// Whether it is enabled and has this name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        !self.is_disabled && self.key.value.eq_ignore_ascii_case(name)
    }

    pub fn is_empty(&self) -> bool {
        self.value.is_empty() && self.files.is_empty()
    }
}

/// The rows of all tables of one kind. For each key, local rows with a value replace the imported ones.
pub(crate) fn pooled(section: &Section, table: Table, problems: &mut Vec<Problem>) -> Vec<Pair> {
    let mut all: Vec<(bool, Pair)> = Vec::new();
    for block in section.blocks_of(table.block()) {
        for row in block.node.enabled_rows() {
            if let Some(pair) = Pair::read(row, problems) {
                all.push((block.is_imported, pair));
            }
        }
    }
    if !table.rules().takes_files {
        for file in all.iter().flat_map(|(_, pair)| &pair.files) {
            let message = format!("a `{}` cannot send a file", table.block());
            let problem = Problem::error(Code::InvalidBlock, file.span, message);
            problems.push(problem.with_help("upload it in a `multipart-table` or a `restFile`"));
        }
    }
    if all.iter().all(|(is_imported, _)| !is_imported) {
        return all.into_iter().map(|(_, pair)| pair).collect();
    }

    let mut kept = Vec::new();
    for (is_imported, pair) in &all {
        let mut counterparts = all.iter().filter(|(other_is_imported, other)| {
            other_is_imported != is_imported && table.is_same_name(&pair.key.value, &other.key.value)
        });
        let is_kept = if *is_imported {
            counterparts.all(|(_, local)| local.is_empty())
        } else {
            !pair.is_empty() || counterparts.next().is_none()
        };
        if is_kept {
            kept.push(pair.clone());
        }
    }
    kept
}

/// A text that is not written in any file yet.
pub(crate) fn unplaced(value: impl Into<String>) -> Text {
    Text::new(value, Span::default())
}

/// Whether a text holds a `{{...}}` reference.
pub(crate) fn has_references(text: &Text) -> bool {
    template::references(&text.value).next().is_some()
}
