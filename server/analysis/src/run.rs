//! A section that has run.

use crate::View;
use jiff::Timestamp;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use voiden_ls_format::{Code, Document, Problem, Shift, compose};
use voiden_ls_model::response::milliseconds;
use voiden_ls_model::{Outcome, Presentation, RunResult};

/// What tells a section from the others of its file, also after edits.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SectionId {
    pub label: Option<String>,
    pub request_uid: Option<String>,
    /// How many earlier sections have the same label and uid.
    pub(crate) twin_number: usize,
}

/// An outcome, with what it takes to find its section again.
#[derive(Debug)]
pub struct Run {
    pub id: String,
    pub file: PathBuf,
    pub section: Arc<SectionId>,
    /// The index that the section had in its view.
    pub index: usize,
    pub title: String,
    pub finished_at: Timestamp,
    pub outcome: Outcome,
    /// How many attempts failed before this one.
    pub retries: u32,
    /// The time of all attempts, with the pauses between them.
    pub elapsed: Duration,
    /// The name of the row of data that it ran with, masked.
    pub row: Option<String>,
    /// The key of the environment that it ran in.
    pub environment: String,
    /// The text of its section, if that is in no file.
    pub unsaved_text: Option<String>,
    fingerprint: u64,
    /// What only the run could find out: the text of a block, and a problem counted from its start.
    findings: Vec<(String, Problem)>,
    summary: OnceLock<String>,
}

impl Run {
    pub fn new(view: &View, index: usize, outcome: Outcome) -> Self {
        let (section, document) = (&view.sections[index], view.document());
        let mut findings = Vec::new();
        for mut problem in outcome.problems(false) {
            if let Code::AssertionFailed | Code::CaptureFailed | Code::RequestFailed | Code::ScriptFailed = problem.code
                && let Some(block) = document.block_at(problem.span.start)
            {
                problem.shift(-block.span.start.cast_signed());
                findings.push((document.slice(block.span).to_owned(), problem));
            }
        }
        let (label, request_uid) = (section.label.clone(), section.request_uid().map(str::to_owned));
        Self {
            id: new_id(),
            file: view.path().to_owned(),
            section: Arc::new(SectionId { label, request_uid, twin_number: view.twin_number(index) }),
            index,
            title: section.title(),
            finished_at: Timestamp::now(),
            elapsed: outcome.duration,
            outcome,
            retries: 0,
            row: None,
            environment: view.environment().key(),
            unsaved_text: view.sources.is_unsaved().then(|| document.slice(section.extent).to_owned()),
            fingerprint: section.fingerprint(),
            findings,
            summary: OnceLock::new(),
        }
    }

    pub fn report(&self, presentation: Presentation) -> RunResult {
        let was_retried = self.retries > 0;
        RunResult {
            run_id: (!self.outcome.is_dry_run).then(|| self.id.clone()),
            request_uid: self.section.request_uid.clone(),
            row: self.row.clone(),
            attempts: was_retried.then_some(self.retries + 1),
            total_duration_ms: was_retried.then(|| milliseconds(self.elapsed)),
            ..self.outcome.report(presentation)
        }
    }

    /// The outcome in a few words. Lenses ask for it after each keystroke.
    pub fn summary(&self) -> &str {
        self.summary.get_or_init(|| {
            let mut summary = self.outcome.summary();
            if self.retries > 0 {
                summary += &format!(" · {} attempts in {:.1} s", self.retries + 1, self.elapsed.as_secs_f64());
            }
            if let Some(row) = &self.row {
                summary += &format!(" · [{row}]");
            }
            summary
        })
    }

    /// Whether a section with this fingerprint still sends and checks what it did for this run.
    pub fn describes(&self, fingerprint: u64) -> bool {
        fingerprint == self.fingerprint
    }

    pub(crate) fn has_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    /// Failed assertions and the like, where they stand now in the section at `offset`. Each goes once its block is
    /// edited.
    pub(crate) fn findings_in(&self, document: &Document, offset: usize) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (text, problem) in &self.findings {
            if let Some(block) = document.chunk_at(offset).block_spans().find(|span| document.slice(*span) == text) {
                let mut problem = problem.clone();
                problem.shift(block.start.cast_signed());
                problems.push(problem);
            }
        }
        problems
    }

    /// About how much memory it holds.
    pub fn held_bytes(&self) -> usize {
        self.outcome.held_bytes()
            + self.unsaved_text.as_ref().map_or(0, String::len)
            + self.findings.iter().map(|(block, _)| block.len()).sum::<usize>()
    }
}

/// Agents read and repeat many of these, so it is only the random end of a UUID.
fn new_id() -> String {
    compose::new_uid().rsplit('-').next().unwrap_or_default().to_owned()
}
