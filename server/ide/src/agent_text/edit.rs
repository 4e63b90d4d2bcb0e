//! What an agent's edit makes of the version that the agent has read.

use super::{AgentText, stand_ins_in};
use crate::actions::is_request_line;
use std::sync::Arc;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Document, Span, TextEdit};

/// How many places an error lists.
const MAX_LISTED: usize = 20;

#[derive(Debug)]
pub struct Replacement {
    pub old_text: String,
    pub new_text: String,
    /// Where `old_text` starts in the text that was read, counted from one. Needed only if it occurs several times.
    pub line: Option<usize>,
    pub replaces_all: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("that version is stale, so nothing was written; call read_document, and make the edit on what it gives")]
    Stale,
    #[error("edit {0}: its oldText is not in the {1}, or not at that line; nothing was written")]
    NotFound(usize, &'static str),
    #[error(
        "edit {0}: its oldText is at lines {1:?}; add one of those as `line`, more text around it, or `replaceAll`"
    )]
    Ambiguous(usize, Vec<usize>),
    #[error("nothing was written, because of line {line} of the new text, `{text}`: {reason}")]
    Unapplied { line: usize, text: String, reason: String },
    #[error("a section has to start with its `###` line or `request-separator` block; nothing was written")]
    NoSeparator,
    #[error("that is the short form, so pass form: \"short\"; nothing was written")]
    IsShortForm,
    #[error("a `response` block can be removed, but only write_result adds or changes one")]
    InventedRecord,
    #[error(
        "`<secret-N>` and `***` only stand in for a secret, and would be sent as they are; write a `{{{{VARIABLE}}}}`"
    )]
    StandIn,
}

/// The text that an edit leads to.
pub struct Rewrite {
    pub source: Arc<Document>,
    /// Its short form as it was typed, if the edit was made in that.
    pub typed: Option<String>,
}

/// The agent's text while edits are made in it.
struct Draft<'a> {
    read: &'a Document,
    text: String,
    /// The edits so far, each as the span that it has replaced and its new length.
    edits: Vec<(Span, usize)>,
}

impl Draft<'_> {
    /// The place in the text that was read for an offset in the present one. All that an edit has added is at its start.
    fn origin_of(&self, mut offset: usize) -> usize {
        for (span, length) in self.edits.iter().rev() {
            if offset >= span.start + length {
                offset = offset - length + span.range().len();
            } else if offset > span.start {
                offset = span.start;
            }
        }
        offset
    }

    fn line_of(&self, offset: usize) -> usize {
        self.read.line_number(self.origin_of(offset))
    }

    /// `starts` are in order, and each is that of `length` bytes.
    fn replace(&mut self, starts: &[usize], length: usize, new_text: &str) {
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for start in starts {
            text.push_str(&self.text[done..*start]);
            self.edits.push((Span::new(0, length).after(text.len()), new_text.len()));
            text.push_str(new_text);
            done = start + length;
        }
        self.text = text + &self.text[done..];
    }
}

impl AgentText {
    /// Each replacement applies to what the ones before it have left, within the section that starts at this offset.
    pub fn with_replacements(
        &self,
        replacements: &[Replacement],
        section: Option<usize>,
    ) -> Result<Rewrite, EditError> {
        let (read, extent) = (self.document(), self.extent(section));
        let mut draft = Draft { read, text: read.text().to_owned(), edits: Vec::new() };
        let searched = match (section, &self.form) {
            (Some(_), _) => "section",
            (None, Some(_)) => "short form",
            (None, None) => "file's source (for the short form, pass form: \"short\")",
        };
        for (number, Replacement { old_text, new_text, line, replaces_all }) in (1..).zip(replacements) {
            let [old, new] = [old_text, new_text].map(|text| self.restored(&text.replace("\r\n", "\n")));
            let scope = &draft.text[extent.start..draft.text.len() - (read.text().len() - extent.end)];
            // A file may mix its line ends.
            let spellings = [read.with_own_line_ends(&old), old.replace('\n', "\r\n"), old];
            let old = spellings.iter().find(|it| !it.is_empty() && scope.contains(*it));
            let old = old.ok_or(EditError::NotFound(number, searched))?;
            let mut starts: Vec<usize> = scope.match_indices(old).map(|(start, _)| extent.start + start).collect();
            starts.retain(|start| line.is_none_or(|line| draft.line_of(*start) == line));
            if starts.is_empty() {
                return Err(EditError::NotFound(number, searched));
            }
            if starts.len() > 1 && !replaces_all {
                let lines = starts.iter().take(MAX_LISTED).map(|start| draft.line_of(*start));
                return Err(EditError::Ambiguous(number, lines.collect()));
            }
            draft.replace(&starts, old.len(), &read.with_own_line_ends(&new));
        }
        let changed = &draft.text[extent.start..draft.text.len() - (read.text().len() - extent.end)];
        if section.is_some() && self.has_lost_heading(read.slice(extent), changed) {
            return Err(EditError::NoSeparator);
        }
        self.rewrite_as(draft.text)
    }

    /// With `text` in the place of the section that starts at this offset, or else of everything.
    pub fn with_text(&self, text: &str, section: Option<usize>) -> Result<Rewrite, EditError> {
        let (read, extent) = (self.document(), self.extent(section));
        let mut text = self.restored(&text.replace("\r\n", "\n"));
        if self.form.is_none() && is_short_form(&text) {
            return Err(EditError::IsShortForm);
        }
        if section.is_some() && !text.trim().is_empty() {
            if self.has_lost_heading(read.slice(extent), &text) {
                let heading = read.slice(read.line_at(extent.start));
                if self.form.is_none() || text.lines().any(|line| line.trim_end() == heading.trim_end()) {
                    return Err(EditError::NoSeparator);
                }
                text = format!("{heading}\n{text}");
            }
            text = text.trim_end().to_owned() + if extent.end < read.text().len() { "\n\n" } else { "\n" };
        }
        self.rewrite_as(TextEdit::replace(extent, read.with_own_line_ends(&text)).applied_to(read.text()))
    }

    /// Whether the new text of a section would start as a part of the one above.
    fn has_lost_heading(&self, old: &str, new: &str) -> bool {
        let has_heading = |text: &str| match self.form {
            Some(_) => text.trim_start().starts_with("###"),
            None => Document::parse(text.to_owned()).blocks().first().is_some_and(|block| block.is_separator),
        };
        has_heading(old) && !has_heading(new) && !new.trim().is_empty()
    }

    fn rewrite_as(&self, text: String) -> Result<Rewrite, EditError> {
        if stand_ins_in(&text) > stand_ins_in(self.document().text()) {
            return Err(EditError::StandIn);
        }
        let rewrite = match &self.form {
            None => Rewrite { source: Arc::new(self.source.replaced(text)), typed: None },
            Some(form) => {
                let form = form.edited(Document::plain(text.clone()));
                if let Some(problem) = form.problems().first() {
                    let view = form.view();
                    return Err(EditError::Unapplied {
                        line: view.line_number(problem.span.start),
                        text: self.shown(view.slice(view.line_at(problem.span.start))),
                        reason: self.shown(&problem.message),
                    });
                }
                Rewrite { source: Arc::clone(form.source()), typed: Some(text) }
            }
        };
        let mut earlier = records_in(&self.source);
        for record in records_in(&rewrite.source) {
            earlier.swap_remove(earlier.iter().position(|it| *it == record).ok_or(EditError::InventedRecord)?);
        }
        Ok(rewrite)
    }
}

fn records_in(document: &Document) -> Vec<String> {
    let blocks = document.blocks().iter().filter(|block| block.role() == Some(Role::Record));
    blocks.map(|block| document.slice(block.span).replace('\r', "")).collect()
}

/// As a source such a text would be mere prose, with no request.
fn is_short_form(text: &str) -> bool {
    !text.contains("```") && text.lines().any(is_request_line)
}
