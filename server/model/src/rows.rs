//! Pools the rows of a section's tables, as Voiden's desktop app does.

use voiden_ls_format::{Code, Problem, Row, Text, template};
use voiden_ls_project::Section;

/// An enabled row of a two-column table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pair {
    pub key: Text,
    pub value: Text,
    /// The paths of the files in the value cell.
    pub files: Vec<Text>,
    pub omit_if_unresolved: bool,
}

impl Pair {
    pub fn read(row: &Row, problems: &mut Vec<Problem>) -> Option<Self> {
        let key = row.text(0);
        if key.is_empty() {
            let problem =
                Problem::warning(Code::IgnoredContent, row.cells_span(), "this row has no name, so it is skipped");
            problems.push(problem.with_help("fill in its first cell, or disable it"));
            return None;
        }
        let files = row.cells.get(1).map(|cell| cell.files.clone()).unwrap_or_default();
        Some(Self { key, value: row.text(1), files, omit_if_unresolved: row.omit_if_unresolved })
    }

    pub fn is_empty(&self) -> bool {
        self.value.is_empty() && self.files.is_empty()
    }
}

/// The rows of all tables of one kind. For each key, local rows with a value replace the imported ones.
pub(crate) fn pooled(section: &Section, kind: &str, problems: &mut Vec<Problem>) -> Vec<Pair> {
    let rows = section.blocks_of(kind).flat_map(|block| block.node.enabled_rows().map(|row| (block.is_imported, row)));
    let all: Vec<(bool, Pair)> =
        rows.filter_map(|(is_imported, row)| Some((is_imported, Pair::read(row, problems)?))).collect();
    if kind != "multipart-table" {
        problems.extend(all.iter().flat_map(|(_, pair)| &pair.files).map(|file| {
            Problem::error(Code::InvalidBlock, file.span, format!("a `{kind}` cannot send a file"))
                .with_help("upload it in a `multipart-table` or a `restFile`")
        }));
    }
    if all.iter().all(|(is_imported, _)| !is_imported) {
        return all.into_iter().map(|(_, pair)| pair).collect();
    }

    let same_key = |a: &Pair, b: &Pair| match kind {
        "headers-table" => a.key.value.eq_ignore_ascii_case(&b.key.value),
        _ => a.key.value == b.key.value,
    };
    let is_kept = |(is_imported, pair): &&(bool, Pair)| {
        let mut rivals = all.iter().filter(|(other_side, other)| other_side != is_imported && same_key(pair, other));
        if *is_imported {
            rivals.all(|(_, local)| local.is_empty())
        } else {
            !pair.is_empty() || rivals.next().is_none()
        }
    };
    all.iter().filter(is_kept).map(|(_, pair)| pair.clone()).collect()
}

/// Whether a text holds a `{{...}}` reference.
pub(crate) fn has_references(text: &Text) -> bool {
    template::references(&text.value).next().is_some()
}
