//! Where rows of data name their columns, which are variables too.

use crate::occurrences::Occurrence;
use voiden_ls_format::{Document, Kind, Text, yaml};

/// What a file's sections and stitches take rows from: the path of a file, or a JSON list.
pub(super) fn sources_in(document: &Document) -> Vec<Text> {
    let mut sources = Vec::new();
    for node in document.blocks().iter().filter_map(|block| block.node.as_deref()) {
        if node.is(Kind::Options) {
            let rows = node.table_rows().filter(|row| row.text(0).value.eq_ignore_ascii_case("data"));
            sources.extend(rows.map(|row| row.text(1)));
        } else if node.is(Kind::Stitch) {
            sources.extend(["dataSource", "scenarios"].into_iter().filter_map(|name| node.attr(name)));
        }
    }
    sources.retain(|source| !source.is_empty());
    sources
}

/// The keys of a JSON list as a block has it, which may be with escaped quotes. A scenario has a name under `key`.
pub(super) fn in_list(written: &str, start: usize) -> Vec<Occurrence> {
    let pieces: Vec<&str> = written.split('"').collect();
    let is_colon = |index: usize| pieces.get(index).is_some_and(|piece| piece.trim_start().starts_with(':'));
    let name_at = |index: usize| pieces[index].trim_end_matches('\\');
    let has_pairs = (0..pieces.len()).any(|index| name_at(index) == "variables" && is_colon(index + 1));
    let (mut found, mut offset) = (Vec::new(), start);
    for (index, piece) in pieces.iter().enumerate() {
        let is_name = if has_pairs {
            index >= 2 && name_at(index - 2) == "key" && is_colon(index - 1)
        } else {
            is_colon(index + 1)
        };
        if is_name {
            found.push(Occurrence::bare(name_at(index), offset, false, true));
        }
        offset += piece.len() + 1;
    }
    found
}

/// The columns of a JSON, YAML or CSV file.
pub(super) fn in_file(name: &str, text: &str) -> Vec<Occurrence> {
    let mut found = Vec::new();
    let mut add = |name: &str, from: usize| {
        found.extend(
            text[from..]
                .find(name)
                .filter(|_| !name.is_empty())
                .map(|at| Occurrence::bare(name, from + at, false, true)),
        );
    };
    if ["json", "yaml", "yml"]
        .iter()
        .any(|it| name.rsplit('.').next().is_some_and(|ending| ending.eq_ignore_ascii_case(it)))
    {
        let Ok(tree) = yaml::parse(text) else { return Vec::new() };
        for row in tree.as_list().unwrap_or_default() {
            let variables = row.get("variables").unwrap_or(row);
            let in_pairs = variables.as_list().unwrap_or_default().iter().filter_map(|pair| pair.get("key")?.to_text());
            for key in variables.entries().iter().map(|(key, _)| key.clone()).chain(in_pairs) {
                add(&key.value, key.span.start);
            }
        }
    } else {
        let skipped = text.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.starts_with("sep="));
        let mut offset: usize = skipped.map(str::len).sum();
        for cell in text[offset..].lines().next().unwrap_or_default().split([',', ';', '\t', '|']) {
            add(cell.trim().trim_matches('"'), offset);
            offset += cell.len() + 1;
        }
    }
    found
}
