//! A document as an agent reads and edits it: with `\n` line ends, a version, and its secrets stood in for.

mod edit;

pub use edit::{EditError, Replacement, Rewrite};

use crate::diagnostics::credentials;
use std::hash::{DefaultHasher, Hash, Hasher};
use voiden_ls_engine::Secrets;
use voiden_ls_format::{Block, Document, Span, TextEdit};
use voiden_ls_workspace::View;

/// Changes with the text, and not with its line ends or where it is held.
pub fn version(document: &Document) -> String {
    let mut hasher = DefaultHasher::new();
    document.text().trim_start_matches('\u{feff}').lines().for_each(|line| line.hash(&mut hasher));
    format!("{:012x}", hasher.finish() >> 16)
}

/// How often a text holds what an agent has been shown in place of a secret. Written into a file, that would be sent.
pub fn stand_ins_in(text: &str) -> usize {
    ["<secret-", "Bearer ***", "Basic ***"].iter().map(|mark| text.matches(mark).count()).sum()
}

pub struct AgentText<'a> {
    document: &'a Document,
    /// Each secret as it is written, longest first, with what stands in for it.
    stand_ins: Vec<(String, String)>,
}

impl<'a> AgentText<'a> {
    pub fn of(view: &'a View) -> Self {
        let document = &**view.document();
        let text = document.text();
        let has_rows = |block: &&Block| block.node.as_ref().is_none_or(|node| node.table_rows().next().is_some());
        let tables = document.blocks().iter().filter(has_rows);
        let literals =
            tables.flat_map(|block| credentials::written_in(document.slice(block.content))).map(str::to_owned);
        let known = Secrets::of(&view.environment, &view.captured());
        let mut secrets: Vec<String> = known.values().map(str::to_owned).chain(literals).collect();
        secrets.retain(|secret| text.contains(secret));
        secrets.sort_by_key(|secret| (std::cmp::Reverse(secret.len()), text.find(secret)));
        secrets.dedup();
        let unused = (1..).map(|number| format!("<secret-{number}>")).filter(|stand_in| !text.contains(stand_in));
        Self { document, stand_ins: secrets.into_iter().zip(unused).collect() }
    }

    pub fn whole(&self) -> String {
        self.shown(self.document.text())
    }

    /// A piece of the document, or a message that may quote one.
    pub fn shown(&self, text: &str) -> String {
        let hidden =
            self.stand_ins.iter().fold(text.to_owned(), |text, (secret, stand_in)| text.replace(secret, stand_in));
        hidden.trim_start_matches('\u{feff}').replace("\r\n", "\n")
    }

    /// The reverse of [`AgentText::shown`], but for line ends.
    fn restored(&self, text: &str) -> String {
        self.stand_ins.iter().fold(text.to_owned(), |text, (secret, stand_in)| text.replace(stand_in, secret))
    }

    /// A fix as replacements of whole lines, last first, so that each leaves the lines of the next where they are.
    pub fn replacements(&self, edits: &[TextEdit]) -> Vec<Replacement> {
        let document = self.document;
        let mut edits = edits.to_vec();
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.span));
        let replacement = |TextEdit { span, new_text }: TextEdit| {
            // An empty text cannot be looked for.
            let before = document.text()[..span.start].trim_end().len();
            let is_bare = span.range().is_empty() && document.line_at(span.start).start == span.start && before > 0;
            let start = document.line_at(if is_bare { before } else { span.start }).start;
            let end = if is_bare { span.end } else { document.line_at(span.end).end.max(span.end) };
            let old_text = document.slice(Span::new(start, end));
            let new_text =
                TextEdit::replace(Span::new(span.start - start, span.end - start), new_text).applied_to(old_text);
            Replacement {
                old_text: self.shown(old_text),
                new_text: self.shown(&new_text),
                line: Some(document.line_number(start)),
            }
        };
        edits.into_iter().map(replacement).collect()
    }
}
