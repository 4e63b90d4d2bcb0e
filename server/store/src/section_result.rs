//! A result as reports and the history hold it: masked, and readable without the file that it came from.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use tempfile::SpooledTempFile;
use voiden_ls_analysis::{Run, View};
use voiden_ls_format::{Document, Problem, Span};
use voiden_ls_model::{Mask, Presentation, ReportEntry, RunResult, Secrets};

/// One section that has run.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub view: &'a View,
    pub index: usize,
    pub run: &'a Arc<Run>,
    pub scenario: Option<&'a str>,
}

/// What a report needs of a [`Step`], which can be handed to another thread.
pub struct FinishedSection {
    pub run: Arc<Run>,
    document: Arc<Document>,
    head: Span,
    scenario: Option<String>,
}

impl From<Step<'_>> for FinishedSection {
    fn from(Step { view, index, run, scenario }: Step<'_>) -> Self {
        let (document, head) = (Arc::clone(view.document()), view.sections[index].head);
        Self { run: Arc::clone(run), document, head, scenario: scenario.map(str::to_owned) }
    }
}

/// How much of a [`Spool`] stays in memory.
const SPOOL_BYTES: usize = 256 << 10;

/// One line of a report, or of the history.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SectionResult {
    /// Absolute.
    pub file: String,
    pub line: usize,
    pub label: Option<String>,
    /// The label, or else the method and URL as they are written.
    pub title: String,
    pub scenario: Option<String>,
    /// The name of the selected environment, if there is one.
    #[serde(default)]
    pub environment: Option<String>,
    pub finished_at: Timestamp,
    /// `200 OK · 18 ms · 3/3`
    pub summary: String,
    pub retries: u32,
    pub has_unexpected_status: bool,
    /// Where a body that cannot be printed was saved.
    pub body_file: Option<String>,
    pub result: RunResult,
    pub findings: Vec<Finding>,
}

/// A problem with the lines that it is about.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub severity: String,
    pub code: String,
    pub message: String,
    pub help: Option<String>,
    pub first_line: usize,
    pub source: String,
    /// Within `source`.
    pub span: Range<usize>,
}

impl SectionResult {
    pub fn new(section: &FinishedSection, presentation: Presentation) -> Self {
        let FinishedSection { run, document, head, scenario } = section;
        let outcome = &run.outcome;
        let mask = outcome.mask(presentation.reveal_secrets);
        let finding = |problem: &Problem| Finding::new(problem, document).masked(&mask);
        Self {
            file: run.file.display().to_string(),
            line: document.line_number(head.start),
            label: run.section.label.clone(),
            title: run.section.label.clone().unwrap_or_else(|| mask.text(&run.title)),
            scenario: scenario.clone(),
            environment: Some(run.environment.clone()).filter(|name| !name.is_empty()),
            finished_at: run.finished_at,
            summary: outcome.summary(),
            retries: run.retries,
            has_unexpected_status: outcome.has_unexpected_status(),
            body_file: None,
            result: run.report(presentation),
            findings: outcome.problems(presentation.reveal_secrets).iter().map(finding).collect(),
        }
    }

    /// For a stored entry, which may hold what was not taken for a secret when it was written.
    pub(crate) fn masked_anew(mut self) -> Self {
        let RunResult { url, request_body, body, error, request_headers, response_headers, report_entries, .. } =
            &mut self.result;
        let mut texts: Vec<&mut String> = [request_body, body, error].into_iter().flatten().chain([url]).collect();
        let headers: Vec<_> = request_headers.iter_mut().chain(response_headers).collect();
        let mut secrets = Secrets::default();
        let header_pairs = headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        secrets.learn_received(&texts.iter().map(|text| text.as_str()).collect::<Vec<_>>(), header_pairs);

        let mask = secrets.mask();
        for entry in report_entries {
            match entry {
                ReportEntry::Log { message, .. } => texts.push(message),
                ReportEntry::Assertion { actual, expected, .. } => {
                    for value in [actual, expected].into_iter().flatten() {
                        *value = mask.value(value);
                    }
                }
            }
        }
        texts.extend(self.findings.iter_mut().map(|finding| &mut finding.message));
        for text in texts.into_iter().chain([&mut self.title]) {
            *text = mask.text(text);
        }
        for (name, value) in headers {
            *value = mask.header(name, value);
        }
        self.findings = self.findings.into_iter().map(|finding| finding.masked(&mask)).collect();
        self
    }

    /// The entry for a file that could not be read, or whose records could not be written.
    pub fn of_failed_file(file: &Path, error: String) -> Self {
        Self {
            file: file.display().to_string(),
            line: 1,
            title: "the whole file".to_owned(),
            finished_at: Timestamp::now(),
            summary: error.clone(),
            result: RunResult::file_failure(error),
            ..Self::default()
        }
    }
}

impl Finding {
    pub fn new(problem: &Problem, document: &Document) -> Self {
        let (first, last) = (document.line_at(problem.span.start), document.line_at(problem.span.end));
        let within = |offset: usize| offset.min(last.end) - first.start;
        Self {
            severity: problem.severity.name().to_owned(),
            code: problem.code.name().to_owned(),
            message: problem.message.clone(),
            help: problem.help.clone(),
            first_line: document.line_number(first.start),
            source: document.text()[first.start..last.end].to_owned(),
            span: within(problem.span.start)..within(problem.span.end),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    /// A credential may be written into the very line that failed.
    #[must_use]
    pub fn masked(self, mask: &Mask<'_>) -> Self {
        match mask.text(&self.source) {
            source if source == self.source => self,
            source => Self { span: source.len() - source.trim_start().len()..source.len(), source, ..self },
        }
    }
}

/// Any number of entries, one on each line of a nameless temporary file.
pub struct Spool {
    file: BufWriter<SpooledTempFile>,
    bytes: u64,
}

impl Default for Spool {
    fn default() -> Self {
        Self { file: BufWriter::new(SpooledTempFile::new(SPOOL_BYTES)), bytes: 0 }
    }
}

impl Spool {
    /// All entries are added before the first is read.
    pub fn push(&mut self, entry: &SectionResult) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        self.bytes += line.len() as u64;
        self.file.write_all(&line)
    }

    /// From the first, each time.
    pub fn entries(&mut self) -> io::Result<impl Iterator<Item = io::Result<SectionResult>> + '_> {
        Ok(read_entries(BufReader::new(self.content()?)))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn content(&mut self) -> io::Result<impl Read + '_> {
        self.file.rewind().map(|()| self.file.get_mut())
    }
}

pub(crate) fn read_entries(reader: impl BufRead) -> impl Iterator<Item = io::Result<SectionResult>> {
    reader.lines().map(|line| {
        // An `actual` value may nest as deeply as the parser allows, and sits a few levels down here.
        let line = line?;
        let mut parser = serde_json::Deserializer::from_str(&line);
        parser.disable_recursion_limit();
        Ok(SectionResult::deserialize(&mut parser)?)
    })
}
