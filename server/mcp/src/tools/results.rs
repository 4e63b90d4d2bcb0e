//! The results of a run as one reply has room for them. The room goes to failures first.

use super::brief::{BODY_START, brief};
use super::{path_from_root, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_analysis::{BODY_LIMIT, Run, View};
use voiden_ls_format::{Document, Span};
use voiden_ls_model::{Presentation, ReportEntry, RunResult};
use voiden_ls_store::Session;

/// The most that a whole result takes without its bodies.
const FRAME_BYTES: usize = 24_000;
const ENTRIES_BYTES: usize = 21_000;
/// The keys of a result whose texts share the room that is left.
const BODIES: [&str; 2] = ["body", "requestBody"];

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Detail {
    Brief,
    Full,
}

/// The results so far, in their order.
pub(super) struct Results<'a> {
    session: &'a Session,
    detail: Detail,
    /// Whether each result names its file.
    pub(super) names_files: bool,
    /// How much of its body a brief result has, whether or not it has failed.
    pub(super) body_limit: Option<usize>,
    entries: Vec<Entry>,
    places: Vec<Places>,
    passed: usize,
    skipped: usize,
}

/// Where the failures of one entry were when it ran, each with the JSON pointer of what it is the place of.
struct Places {
    entry: usize,
    file: PathBuf,
    document: Arc<Document>,
    spans: Vec<(String, Span)>,
}

struct Entry {
    has_failed: bool,
    /// At first its brief form. It is null once it has been left out.
    shown: Value,
    /// What it becomes if there is room, without its bodies, and those by their keys.
    longer: Option<(Value, Vec<(&'static str, String)>)>,
}

impl<'a> Results<'a> {
    pub(super) fn new(session: &'a Session, detail: Detail) -> Self {
        Self {
            session,
            detail,
            names_files: false,
            body_limit: None,
            entries: Vec::new(),
            places: Vec::new(),
            passed: 0,
            skipped: 0,
        }
    }

    /// Adds a run with as much as `detail` says. With its `view`, its failures have places.
    pub(super) fn add_run(&mut self, run: &Run, view: Option<&View>) {
        let limit = if self.detail == Detail::Full { BODY_LIMIT } else { self.body_limit.unwrap_or(BODY_START) };
        let result = run.report(Presentation { reveal_secrets: false, body_limit: Some(limit) });
        let view = view.filter(|view| result.has_failed() && view.path() == run.file && !view.sources.is_unsaved());
        let head = view.and_then(|view| Some(view.sections[view.section_of(run)?].head));
        let (brief, places) = brief(&result, &run.outcome.problems(false), head);
        if let Some(view) = view {
            let (entry, file, document) = (self.entries.len(), run.file.clone(), Arc::clone(view.document()));
            self.places.push(Places { entry, file, document, spans: places });
        }
        self.add(run.section.label.as_deref(), &run.file, result, brief);
    }

    /// Fills in the places as they are now, since the run may have added records above them.
    fn fill_in_places(&mut self) {
        let mut present: HashMap<PathBuf, Option<Arc<Document>>> = HashMap::new();
        for Places { entry, file, document, spans } in std::mem::take(&mut self.places) {
            let now = present.entry(file.clone()).or_insert_with(|| Some(self.session.read(&file).ok()?.1));
            for (pointer, span) in spans {
                let moved = || {
                    let (now, block) =
                        (now.as_ref().filter(|now| **now != document)?, document.block_at(span.start)?.span);
                    Some(now.line_number(now.text().find(document.slice(block))? + span.start - block.start))
                };
                let line = moved().unwrap_or_else(|| document.line_number(span.start));
                if let Some(owner) = self.entries[entry].shown["result"].pointer_mut(&pointer) {
                    owner["place"] = format!("{}:{line}", path_from_root(self.session, &file)).into();
                }
            }
        }
    }

    /// For a file that cannot be read or recorded in, or has no such section.
    pub(super) fn add_failed_file(&mut self, file: &Path, error: &str) {
        let error = budget::shortened(error, FRAME_BYTES / 2);
        let brief = json!({ "success": false, "error": error });
        self.add(None, file, RunResult::file_failure(error), brief);
    }

    fn add(&mut self, label: Option<&str>, file: &Path, mut result: RunResult, brief: Value) {
        let file = self.names_files.then(|| path_from_root(self.session, file));
        let labelled = |result: Value| without_nulls(json!({ "filePath": file, "label": label, "result": result }));
        self.passed += usize::from(result.has_passed());
        self.skipped += usize::from(result.skipped);
        let has_failed = result.has_failed();
        let texts = [result.body.take(), result.request_body.take().filter(|_| self.detail == Detail::Full)];
        let bodies = BODIES.into_iter().zip(texts).filter_map(|(key, text)| Some((key, text?))).collect();
        let longer = match self.detail {
            Detail::Full => Some((labelled(frame_of(result)), bodies)),
            Detail::Brief if self.body_limit.is_some() => {
                let mut frame = brief.clone();
                frame["truncated"] = result.truncated.then_some(true).into();
                Some((labelled(without_nulls(frame)), bodies))
            }
            Detail::Brief => None,
        };
        self.entries.push(Entry { has_failed, shown: labelled(brief), longer });
    }

    pub(super) fn has_failure(&self) -> bool {
        self.entries.iter().any(|entry| entry.has_failed)
    }

    pub(super) fn summary(&self) -> Value {
        let (total, Self { passed, skipped, .. }) = (self.entries.len(), self);
        json!({ "total": total, "passed": passed, "failed": total - passed - skipped, "skipped": skipped })
    }

    /// The results that fit, and how many do not.
    pub(super) fn within_budget(mut self) -> (Vec<Value>, usize) {
        self.fill_in_places();
        let mut entries = self.entries;
        let (mut failures, mut others): (Vec<&mut Entry>, Vec<&mut Entry>) =
            entries.iter_mut().partition(|it| it.has_failed);
        let mut room = admit(&mut failures, CONTENT_BYTES);
        // The other results get their lines before a failure's body has taken all.
        let wanted: usize = others.iter().map(|entry| budget::size(&entry.shown) + ",".len()).sum();
        let kept_back = wanted.min(room / 4);
        room = lengthen(&mut failures, room - kept_back) + kept_back;
        room = admit(&mut others, room);
        lengthen(&mut others, room);
        let total = entries.len();
        let shown: Vec<Value> = entries.into_iter().map(|entry| entry.shown).filter(|shown| !shown.is_null()).collect();
        let omitted = total - shown.len();
        (shown, omitted)
    }
}

/// Drops the entries that there is no room for, and gives the room that is left.
fn admit(entries: &mut Vec<&mut Entry>, mut room: usize) -> usize {
    entries.retain_mut(|entry| {
        match room.checked_sub(budget::size(&entry.shown) + ",".len()) {
            Some(left) => room = left,
            None => entry.shown = Value::Null,
        }
        !entry.shown.is_null()
    });
    room
}

/// Gives as many entries as it can their longer form, shares the rest among their bodies, and gives what is left.
fn lengthen(entries: &mut [&mut Entry], mut room: usize) -> usize {
    let (mut bodies, mut promised) = (Vec::new(), 0);
    for (index, entry) in entries.iter_mut().enumerate() {
        let Some((frame, texts)) = entry.longer.take() else { continue };
        let needed = budget::size(&frame) + texts.len() * r#","requestBody":"…","truncated":true"#.len();
        let least: usize = texts.iter().map(|(_, text)| text.len().min(BODY_START)).sum();
        if let Some(left) =
            (room + budget::size(&entry.shown)).checked_sub(needed).filter(|left| *left >= promised + least)
        {
            (room, promised, entry.shown) = (left, promised + least, frame);
            bodies.extend(texts.into_iter().map(|(key, text)| (index, key, text)));
        }
    }
    // What a short body leaves of its share goes to the longer ones.
    bodies.sort_by_key(|(_, _, text)| text.len());
    let count = bodies.len();
    for (position, (index, key, text)) in bodies.into_iter().enumerate() {
        let (result, start) = (&mut entries[index].shown["result"], budget::start_of(&text, room / (count - position)));
        room -= budget::size(&start.into()) - "\"\"".len();
        result[key] = start.into();
        if start.len() < text.len() && key == "body" {
            result["truncated"] = true.into();
        } else if start.len() < text.len() {
            result[key] = format!("{start}…").into();
        }
    }
    room
}

/// A whole result. Of too many entries it keeps the failed assertions.
fn frame_of(mut result: RunResult) -> Value {
    let (mut frame, count) = (json!(result), result.report_entries.len());
    if budget::size(&frame) > FRAME_BYTES && count > 0 {
        result.report_entries.sort_by_key(|entry| !matches!(entry, ReportEntry::Assertion { passed: false, .. }));
        let kept = budget::leading(result.report_entries.iter().map(|entry| json!(entry)), ENTRIES_BYTES);
        frame["omittedEntries"] = (count - kept.len()).into();
        frame["reportEntries"] = kept.into();
    }
    budget::shrink(&mut frame, FRAME_BYTES);
    frame
}
