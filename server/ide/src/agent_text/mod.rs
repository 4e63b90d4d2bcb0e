//! A document as an agent reads and edits it: with `\n` line ends, a version, and its secrets stood in for.

mod edit;

pub use edit::{EditError, Replacement, Rewrite};

use crate::diagnostics::{credentials, records};
use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_convert::short::ShortForm;
use voiden_ls_format::{Document, Kind, Span, TextEdit};
use voiden_ls_model::{CredentialPlace, Secrets, credential_places, find_secrets};

/// Changes with the text, and not with its line ends or where it is held.
pub fn version(document: &Document) -> String {
    let mut hasher = DefaultHasher::new();
    for line in document.text().trim_start_matches('\u{feff}').lines() {
        line.hash(&mut hasher);
    }
    format!("{:012x}", hasher.finish() >> 16)
}

/// How often a text holds what an agent has been shown in place of a secret. Written into a file, that would be sent.
pub fn stand_ins_in(text: &str) -> usize {
    ["<secret-", "Bearer ***", "Basic ***"].iter().map(|mark| text.matches(mark).count()).sum()
}

/// The notation that an agent reads and edits a file in.
#[derive(Clone, Copy)]
pub enum Notation<'a> {
    Source,
    /// With the text that the agent has typed, if this version is its own work.
    Short(Option<&'a str>),
}

/// One version of a file, as an agent sees it. The spans that it is given are those of the source.
pub struct AgentText {
    source: Arc<Document>,
    form: Option<ShortForm>,
    /// Each secret as it is written, with what stands in for it.
    stand_ins: Vec<(String, String)>,
}

/// Whole lines of an [`AgentText`].
pub struct Excerpt {
    pub first_line: usize,
    pub text: String,
}

impl AgentText {
    /// `number_of` gives each secret a number of its own, which is the same in every version and file.
    pub fn of(snapshot: &Snapshot, notation: Notation<'_>, number_of: impl Fn(&str) -> usize) -> Self {
        let source = Arc::clone(&snapshot.document);
        let form = match notation {
            Notation::Source => None,
            Notation::Short(typed) => {
                let usual = ShortForm::of(&source);
                let typed = typed.map(|text| usual.edited(Document::plain(text.to_owned())));
                Some(typed.filter(|form| *form.source() == source).unwrap_or(usual))
            }
        };
        let mut secrets = Vec::new();
        for secret in secrets_with_literals(snapshot).values() {
            // Line by line, so that the agent's line numbers hold and indentation does not matter.
            for line in secret.lines().map(str::trim).filter(|line| Secrets::is_long_enough(line)) {
                let escaped = line.replace('\\', "\\\\").replace('"', "\\\"");
                secrets.extend([line.to_owned(), line.replace('\'', "''"), escaped]);
            }
        }
        let (text, view) = (source.text(), form.as_ref().map_or("", |form| form.view().text()));
        secrets.retain(|secret| text.contains(secret) || view.contains(secret));
        secrets.sort_by_cached_key(|it| (Reverse(it.len()), text.find(it), view.find(it)));
        secrets.dedup();
        // The file itself may hold text that looks like a stand-in.
        let unused = |number: usize| {
            let mut stand_in = format!("<secret-{number}>");
            while text.contains(&stand_in) {
                stand_in.insert("<secret-".len(), '0');
            }
            stand_in
        };
        let stand_ins = secrets.into_iter().map(|secret| (secret.clone(), unused(number_of(&secret)))).collect();
        Self { source, form, stand_ins }
    }

    /// The text in the agent's notation, with its secrets.
    fn document(&self) -> &Document {
        self.form.as_ref().map_or(&self.source, |form| form.view())
    }

    fn place_of(&self, span: Span) -> Span {
        self.form.as_ref().map_or(span, |form| form.in_view(span))
    }

    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        self.document().line_and_column(self.place_of(span).start)
    }

    /// Where the agent's text has the section that starts at `offset`, with the blank lines behind it. Without an offset
    /// it is all the text.
    fn extent(&self, section: Option<usize>) -> Span {
        let whole = self.document().text();
        let Some(offset) = section else {
            return Span::new(whole.len() - whole.trim_start_matches('\u{feff}').len(), whole.len());
        };
        if let Some(form) = &self.form {
            return form.section_in_view(offset);
        }
        let chunk = self.source.chunk_at(offset);
        let separator = chunk.blocks().first().filter(|block| block.is_separator);
        Span::new(separator.map_or(self.source.content_start(), |block| block.span.start), chunk.span.end)
    }

    /// The section that starts at this offset, or else all the text.
    pub fn excerpt(&self, section: Option<usize>) -> Excerpt {
        self.excerpt_at(self.extent(section))
    }

    /// The lines that show `span`.
    pub fn lines_at(&self, span: Span) -> Excerpt {
        let (document, place) = (self.document(), self.place_of(span));
        let last = document.line_at(place.start + document.slice(place).trim_end().len());
        self.excerpt_at(Span::new(document.line_at(place.start).start, last.end))
    }

    fn excerpt_at(&self, place: Span) -> Excerpt {
        let document = self.document();
        Excerpt { first_line: document.line_number(place.start), text: self.shown(document.slice(place)) }
    }

    /// A piece of the document, or a message that may quote one.
    pub fn shown(&self, text: &str) -> String {
        let mut found = Vec::new();
        for (secret, stand_in) in &self.stand_ins {
            found.extend(text.match_indices(secret).map(|(start, _)| (start, start + secret.len(), stand_in)));
        }
        found.sort_by_key(|(start, end, _)| (*start, Reverse(*end)));
        let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
        for (start, end, stand_in) in found {
            if start >= done {
                hidden.extend([&text[done..start], stand_in]);
                done = end;
            }
        }
        hidden.push_str(&text[done..]);
        hidden.trim_start_matches('\u{feff}').replace("\r\n", "\n")
    }

    /// The reverse of [`AgentText::shown`], but for line ends.
    fn restored(&self, text: &str) -> String {
        self.stand_ins.iter().fold(text.to_owned(), |text, (secret, stand_in)| text.replace(stand_in, secret))
    }

    /// A fix as replacements of whole lines, last first. There are none if the agent's notation would not show it.
    pub fn replacements(&self, edits: &[TextEdit]) -> Vec<Replacement> {
        let document = self.document();
        let mut edits = match &self.form {
            Some(form) => Vec::from_iter(form.edit_in_view(edits.to_vec())),
            None => edits.to_vec(),
        };
        edits.sort_by_key(|edit| Reverse(edit.span));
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
                replaces_all: false,
            }
        };
        edits.into_iter().map(replacement).collect()
    }
}

/// Those of the file's variables, and those that its text spells out.
pub fn secrets_with_literals(snapshot: &Snapshot) -> Secrets {
    let mut secrets = snapshot.values().secrets.clone();
    for secret in spelt_out_in(&snapshot.document) {
        secrets.add_credential(&secret);
    }
    secrets
}

/// The secrets that the text itself shows to be such, in requests, scripts, records and prose.
fn spelt_out_in(document: &Document) -> Vec<String> {
    let mut secrets = Vec::new();
    for block in document.blocks() {
        match block.node.as_deref() {
            Some(node) if node.is(Kind::Response) => {
                secrets.extend(records::secrets_in(node).values().map(str::to_owned));
            }
            Some(node) => {
                let places = credential_places(node).into_iter().filter(CredentialPlace::is_literal);
                secrets.extend(places.map(|place| place.value().to_owned()));
            }
            None => {
                secrets.extend(credentials::written_in(document.slice(block.content)).into_iter().map(str::to_owned));
            }
        }
    }
    for found in find_secrets(document.text()) {
        // Prose is full of examples, such as `token=YOUR_TOKEN`.
        let is_prose = document.block_at(found.range.start).is_none();
        let value = &document.text()[found.range];
        if !is_prose || value.contains(|c: char| c.is_ascii_digit()) {
            secrets.push(value.to_owned());
        }
    }
    // A shell's variable is no secret.
    secrets.retain(|secret| !secret.starts_with('$') || secret.contains(|c: char| c.is_ascii_digit()));
    secrets
}
