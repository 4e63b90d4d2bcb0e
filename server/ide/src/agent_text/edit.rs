//! An agent's edit, which holds only for the version that the agent has read.

use super::{AgentText, stand_ins_in, version};
use std::sync::Arc;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Change, Document, Span, TextEdit};

#[derive(Debug)]
pub struct Replacement {
    pub old_text: String,
    pub new_text: String,
    /// Where `old_text` starts, counted from one. Needed only if it occurs several times.
    pub line: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("that version is stale, so nothing was written; call read_document, and make the edit on what it gives")]
    Stale,
    #[error("edit {0}: its oldText is not in the file, or not at that line; nothing was written")]
    NotFound(usize),
    #[error("edit {0}: its oldText is at lines {1:?}; add one of those as `line`, or more text around it")]
    Ambiguous(usize, Vec<usize>),
    #[error("a `response` block can be removed, but only write_result adds or changes one")]
    InventedRecord,
    #[error(
        "`<secret-N>` and `***` only stand in for a secret, and would be sent as they are; write a `{{{{VARIABLE}}}}`"
    )]
    StandIn,
}

/// A new text for one version of a document.
pub struct Rewrite {
    version: String,
    old: Arc<Document>,
    new: Arc<Document>,
}

impl AgentText<'_> {
    /// Each replacement applies to what the ones before it have left.
    pub fn with_replacements(&self, replacements: &[Replacement]) -> Result<Rewrite, EditError> {
        let mut document = self.document.clone();
        for (number, Replacement { old_text, new_text, line }) in (1..).zip(replacements) {
            let [old, new] = [old_text, new_text].map(|text| self.restored(&text.replace("\r\n", "\n")));
            // A file may mix its line ends.
            let spellings = [document.with_own_line_ends(&old), old.replace('\n', "\r\n"), old];
            let old = spellings.iter().find(|it| !it.is_empty() && document.text().contains(*it));
            let old = old.ok_or(EditError::NotFound(number))?;
            let starts = document.text().match_indices(old).map(|(start, _)| start);
            let starts: Vec<usize> =
                starts.filter(|it| line.is_none_or(|line| document.line_number(*it) == line)).collect();
            let start = match starts[..] {
                [] => return Err(EditError::NotFound(number)),
                [start] => start,
                _ => {
                    return Err(EditError::Ambiguous(
                        number,
                        starts.iter().take(20).map(|it| document.line_number(*it)).collect(),
                    ));
                }
            };
            let edit = TextEdit::replace(Span::new(start, start + old.len()), document.with_own_line_ends(&new));
            document = document.edited(&edit);
        }
        self.rewrite_as(document)
    }

    pub fn with_text(&self, text: &str) -> Result<Rewrite, EditError> {
        let mark = if self.document.text().starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let text = self.document.with_own_line_ends(&self.restored(&text.replace("\r\n", "\n")));
        self.rewrite_as(self.document.replaced(format!("{mark}{text}")))
    }

    fn rewrite_as(&self, new: Document) -> Result<Rewrite, EditError> {
        let records = |document: &Document| -> Vec<String> {
            let blocks = document.blocks().iter().filter(|block| block.role() == Some(Role::Record));
            blocks.map(|block| document.slice(block.span).replace('\r', "")).collect()
        };
        if stand_ins_in(new.text()) > stand_ins_in(self.document.text()) {
            return Err(EditError::StandIn);
        }
        let mut earlier = records(self.document);
        for record in records(&new) {
            earlier.swap_remove(earlier.iter().position(|it| *it == record).ok_or(EditError::InventedRecord)?);
        }
        Ok(Rewrite { version: version(self.document), old: Arc::new(self.document.clone()), new: Arc::new(new) })
    }
}

impl Rewrite {
    pub fn result(&self) -> &Arc<Document> {
        &self.new
    }

    pub fn changes_nothing(&self) -> bool {
        self.old.text() == self.new.text()
    }

    /// The whole lines that differ, in the old text and in the new. An editor keeps its cursor and marks elsewhere.
    fn difference(&self, old: &Document) -> (Span, &str) {
        let lines = |text| str::split_inclusive(text, '\n');
        let (old, new) = (old.text(), self.new.text());
        let shared = |(a, b): (&str, &str)| (a == b).then_some(a.len());
        let start: usize = lines(old).zip(lines(new)).map_while(shared).sum();
        let tail: usize = lines(&old[start..]).rev().zip(lines(&new[start..]).rev()).map_while(shared).sum();
        (Span::new(start, old.len() - tail), &new[start..new.len() - tail])
    }
}

impl Change for Rewrite {
    type Error = EditError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, EditError> {
        let (span, new_text) = self.difference(document);
        (version(document) == self.version).then(|| TextEdit::replace(span, new_text)).ok_or(EditError::Stale)
    }

    /// The person may have typed on since, so it looks only at the lines that it changed.
    fn is_in(&self, document: &Arc<Document>) -> bool {
        let (span, added) = self.difference(&self.old);
        let telling = if added.is_empty() { self.old.slice(span) } else { added };
        let count = |document: &Document| document.text().matches(telling).count();
        version(document) == version(&self.new)
            || (count(document) == count(&self.new) && count(document) != count(&self.old))
    }
}
