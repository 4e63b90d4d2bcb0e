//! Writes a run from the ledger into its file, as Voiden's `response` block.

mod queue;

pub(crate) use queue::RecordQueue;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_analysis::record::{new_uid_start, uid_end};
use voiden_ls_analysis::{ChoiceError, Run, SectionChoice, Source, View};
use voiden_ls_format::catalog::RECORD_HEADING;
use voiden_ls_format::{Change, Document, Kind, Span, TextEdit, compose};
use voiden_ls_model::{Plan, RunResult};
use voiden_ls_project::Section;
use voiden_ls_store::{Buffer, ChangeError, OpenError, Session, WriteError};

const MAX_SAMPLE_MIB: usize = 1;
/// The keys of a result that are recorded, in Voiden's order.
const RECORDED_KEYS: [&str; 11] = [
    "success",
    "status",
    "statusText",
    "durationMs",
    "size",
    "requestHeaders",
    "requestBody",
    "responseHeaders",
    "body",
    "truncated",
    "error",
];

#[derive(Debug, Default)]
pub struct RecordRequest {
    /// Without one, the section's latest run in the caller's environment.
    pub run_id: Option<String>,
    pub section: SectionChoice,
    /// What the caller believes the status was. It is only compared, never written.
    pub claimed_status: Option<Value>,
}

#[derive(Debug)]
pub struct Recorded {
    pub run: Arc<Run>,
    pub source: Source,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    #[error("there is no run `{0}` of this file; only recent runs are kept, so run the section again and record that")]
    UnknownRun(String),
    #[error("this section has not been run in the selected environment, and only real runs are recorded; run it first")]
    NotRun,
    #[error("that section was skipped, so there is no response to record")]
    Skipped,
    #[error("that request is in no file; keep it with add_request, run it there, and record that")]
    Unsaved,
    #[error("a section has one record, and the run `{0}` is of the same one; leave one out")]
    SameSection(String),
    #[error(transparent)]
    Unreadable(#[from] OpenError),
    #[error("that run is of another section, \"{0}\"; name the run or the section, not both")]
    OtherSection(String),
    #[error(
        "the result says status {claimed}, but the run got {actual}; only real runs are recorded, so leave the result out"
    )]
    Contradicted { claimed: Value, actual: String },
    #[error("the request has been edited since it ran, so the result no longer describes it; run it again")]
    Stale,
    #[error("the body has so many different members that a sample of them passes the limit of {MAX_SAMPLE_MIB} MiB")]
    TooVaried,
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl From<ChangeError<Self>> for RecordError {
    fn from(error: ChangeError<Self>) -> Self {
        match error {
            ChangeError::Declined(error) => error,
            ChangeError::Write(error) => error.into(),
        }
    }
}

/// `buffer` is the editor's own, for an editor's command.
pub async fn record(
    session: &Session,
    view: &View,
    request: &RecordRequest,
    buffer: Option<&Arc<Buffer>>,
) -> Result<Recorded, RecordError> {
    let run = run_to_record(session, view, request)?;
    let status = run.outcome.response.as_ref().map(|response| response.status.to_string());
    let contradicts = |claimed: &&Value| Some(claimed.to_string().trim_matches('"')) != status.as_deref();
    if let Some(claimed) = request.claimed_status.as_ref().filter(contradicts) {
        return Err(RecordError::Contradicted {
            claimed: claimed.clone(),
            actual: status.unwrap_or_else(|| "no response".to_owned()),
        });
    }

    let source = record_run(session, &run, buffer).await?;
    Ok(Recorded { run, source })
}

/// Records runs of any files, with one edit for each file. Nothing is written unless each of them can be recorded.
pub async fn record_all(session: &Session, ids: &[String]) -> Result<Vec<Recorded>, (String, RecordError)> {
    let mut by_file: IndexMap<PathBuf, Vec<(Arc<Run>, Record)>> = IndexMap::new();
    for id in ids {
        let refusal = |error| (id.clone(), error);
        let run = session.run_by_id(id).ok_or_else(|| refusal(RecordError::UnknownRun(id.clone())))?;
        let (record, of_file) = (Record::of(&run).map_err(refusal)?, by_file.entry(run.file.clone()).or_default());
        if let Some((other, _)) = of_file.iter().find(|(other, _)| other.section == run.section) {
            return Err(refusal(RecordError::SameSection(other.id.clone())));
        }
        of_file.push((run, record));
    }
    for (file, records) in &by_file {
        let view = session.view(file).map_err(|error| (records[0].0.id.clone(), error.into()))?;
        for (run, record) in records {
            record.edit(run, &view).map_err(|error| (run.id.clone(), error))?;
        }
    }
    let mut recorded = Vec::new();
    for (file, records) in &by_file {
        let recording = Recording { session, records: records.iter().map(|(run, record)| (&**run, record)).collect() };
        let source =
            session.write(file, None, &recording).await.map_err(|error| (records[0].0.id.clone(), error.into()))?;
        recorded.extend(records.iter().map(|(run, _)| Recorded { run: Arc::clone(run), source }));
    }
    Ok(recorded)
}

async fn record_run(session: &Session, run: &Run, buffer: Option<&Arc<Buffer>>) -> Result<Source, RecordError> {
    let record = Record::of(run)?;
    Ok(session.write(&run.file, buffer, &Recording { session, records: vec![(run, &record)] }).await?)
}

fn run_to_record(session: &Session, view: &View, request: &RecordRequest) -> Result<Arc<Run>, RecordError> {
    let Some(id) = &request.run_id else {
        return view.latest_runs().remove(&request.section.one(view)?).ok_or(RecordError::NotRun);
    };
    let run = session
        .run_by_id(id)
        .filter(|run| run.file == view.path())
        .ok_or_else(|| RecordError::UnknownRun(id.clone()))?;
    let index = view.section_of(&run).ok_or(RecordError::Stale)?;
    // Beside a run's id, an empty label is a host's way to leave it out.
    let label = request.section.section_label.clone().filter(|label| !label.is_empty());
    if !(SectionChoice { section_label: label, ..request.section.clone() }).matching(view)?.contains(&index) {
        return Err(RecordError::OtherSection(run.title.clone()));
    }
    Ok(run)
}

/// What is written for one run.
struct Record {
    result: RunResult,
    /// The same in every attempt, so that an edit which arrives late is recognised and not made twice.
    uid_start: String,
}

/// The records of one or more sections of a file, as one edit.
struct Recording<'a> {
    session: &'a Session,
    records: Vec<(&'a Run, &'a Record)>,
}

impl Change for Recording<'_> {
    type Error = RecordError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, RecordError> {
        let view = self.session.view_of(&self.records[0].0.file, document, Source::Buffer);
        let mut edits = Vec::new();
        for (run, record) in &self.records {
            edits.push(record.edit(run, &view)?);
        }
        document.merged(edits).ok_or(RecordError::Stale)
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        document.text().contains(&self.records[0].1.uid_start)
    }
}

impl Record {
    fn of(run: &Run) -> Result<Self, RecordError> {
        if run.unsaved_text.is_some() {
            return Err(RecordError::Unsaved);
        }
        let result = run.as_recorded();
        if result.skipped {
            return Err(RecordError::Skipped);
        }
        if result.body.as_ref().is_some_and(|body| body.len() > MAX_SAMPLE_MIB << 20) {
            return Err(RecordError::TooVaried);
        }
        Ok(Self { result, uid_start: new_uid_start() })
    }

    fn edit(&self, run: &Run, view: &View) -> Result<TextEdit, RecordError> {
        let section = view.section_of(run).map(|index| &view.sections[index]);
        let section = section.filter(|section| run.describes(section.fingerprint())).ok_or(RecordError::Stale)?;
        let text = format!("{RECORD_HEADING}\n\n{}", compose::fence(Kind::Response, &self.attrs(run, section)));
        let document = view.document();
        Ok(match view.recorded(section) {
            Some(earlier) => {
                TextEdit::replace(with_heading(document, earlier.span), document.with_own_line_ends(&text))
            }
            None => document.addition(section.extent.end, &text),
        })
    }

    fn attrs(&self, run: &Run, section: &Section) -> Value {
        let result = json!(self.result);
        let mut attrs =
            Map::from_iter([("uid".to_owned(), (self.uid_start.clone() + &uid_end(&Plan::read(section))).into())]);
        attrs.extend(section.request_uid().map(|uid| ("requestUid".to_owned(), uid.into())));
        attrs.insert("capturedAt".to_owned(), format!("{:.3}", run.finished_at).into());
        attrs.extend(RECORDED_KEYS.iter().filter_map(|key| Some(((*key).to_owned(), result.get(key)?.clone()))));
        attrs.into()
    }
}

/// Widens the span of a block over the heading that stands directly above it.
fn with_heading(document: &Document, block: Span) -> Span {
    let before = document.text()[..block.start].trim_end();
    let heading = document.line_at(before.len());
    Span::new(if document.slice(heading).trim_end() == RECORD_HEADING { heading.start } else { block.start }, block.end)
}
