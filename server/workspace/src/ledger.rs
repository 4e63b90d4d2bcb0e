//! The recent runs, in memory. A recorded response can only come from here.

use crate::View;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::{Code, Problem, Shift, compose};
use voiden_ls_model::{Outcome, Presentation, RunResult};
use voiden_ls_project::Section;

const MAX_RUNS: usize = 1000;
/// The newest run stays whatever its size.
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub struct Run {
    pub id: String,
    pub file: PathBuf,
    pub label: Option<String>,
    pub request_uid: Option<String>,
    pub title: String,
    pub finished_at: Timestamp,
    pub outcome: Outcome,
    /// How many attempts failed before this one.
    pub retries: u32,
    pub(crate) environment: String,
    session_id: u64,
    twin_number: usize,
    fingerprint: u64,
    /// What only the run could find out: the text of a block, and a problem counted from its start.
    findings: Vec<(String, Problem)>,
}

impl Run {
    pub(crate) fn new(view: &View, index: usize, outcome: Outcome, session_id: u64) -> Self {
        let section = &view.sections[index];
        let finding = |mut problem: Problem| {
            let block = view.document().block_at(problem.span.start)?.span;
            problem.shift(-block.start.cast_signed());
            Some((view.document().slice(block).to_owned(), problem))
        };
        let is_finding = |it: &Problem| {
            matches!(it.code, Code::AssertionFailed | Code::CaptureFailed | Code::RequestFailed | Code::ScriptFailed)
        };
        Self {
            id: compose::new_uid(),
            file: view.path().to_owned(),
            label: section.label.clone(),
            request_uid: section.request_uid().map(str::to_owned),
            title: section.title(),
            finished_at: Timestamp::now(),
            environment: view.environment.key(),
            twin_number: section.twin_number,
            fingerprint: section.fingerprint(),
            findings: outcome.problems(false).into_iter().filter(is_finding).filter_map(finding).collect(),
            outcome,
            session_id,
            retries: 0,
        }
    }

    pub fn report(&self, presentation: Presentation) -> RunResult {
        RunResult {
            run_id: (!self.outcome.is_dry_run).then(|| self.id.clone()),
            request_uid: self.request_uid.clone(),
            ..self.outcome.report(presentation)
        }
    }

    /// Whether `section` still sends and checks what it did for this run.
    pub fn describes(&self, section: &Section) -> bool {
        section.fingerprint() == self.fingerprint
    }

    /// The index of this run's section in the file as it is now.
    pub fn section_in(&self, view: &View) -> Option<usize> {
        let is_unchanged = |index: &usize| self.describes(&view.sections[*index]);
        let same_names =
            |section: &Section| [section.label == self.label, section.request_uid() == self.request_uid.as_deref()];
        let with = |is_it: fn([bool; 2]) -> bool| {
            view.runnable().filter(move |(_, it)| is_it(same_names(it))).map(|(index, _)| index)
        };

        let twins: Vec<usize> = with(|[label, uid]| label && uid).collect();
        match (&twins[..], twins.get(self.twin_number).copied()) {
            ([only], Some(_)) => Some(*only),
            // It has a new label or a new uid.
            ([], _) => only(with(|[label, uid]| label || uid).filter(is_unchanged)),
            (_, in_place) => {
                in_place.filter(is_unchanged).or_else(|| only(twins.iter().copied().filter(is_unchanged))).or(in_place)
            }
        }
    }

    /// Failed assertions and the like, where they stand now. Each goes once its block is edited.
    pub fn findings_in<'a>(&'a self, view: &'a View, section: &'a Section) -> impl Iterator<Item = Problem> + 'a {
        let document = view.document();
        self.findings.iter().filter_map(|(text, problem)| {
            let mut blocks = document.blocks().iter().filter(|block| section.extent.touches(block.span.start));
            let mut problem = problem.clone();
            problem.shift(blocks.find(|block| document.slice(block.span) == text)?.span.start.cast_signed());
            Some(problem)
        })
    }

    fn size(&self) -> usize {
        self.outcome.held_bytes() + self.findings.iter().map(|(block, _)| block.len()).sum::<usize>()
    }
}

fn only(mut indexes: impl Iterator<Item = usize>) -> Option<usize> {
    indexes.next().filter(|_| indexes.next().is_none())
}

#[derive(Default)]
pub(crate) struct Ledger {
    /// Oldest first, each with its size.
    runs: Mutex<VecDeque<(Arc<Run>, usize)>>,
}

impl Ledger {
    pub(crate) fn add(&self, run: Arc<Run>) {
        let (size, mut runs) = (run.size(), self.runs.lock());
        runs.push_back((run, size));
        let mut bytes: usize = runs.iter().map(|(_, size)| size).sum();
        while runs.len() > MAX_RUNS || (bytes > MAX_BYTES && runs.len() > 1) {
            bytes -= runs.pop_front().map_or(0, |(_, size)| size);
        }
    }

    pub(crate) fn get(&self, id: &str) -> Option<Arc<Run>> {
        self.runs.lock().iter().map(|(run, _)| run).rfind(|run| run.id == id).cloned()
    }

    /// For each section of the file, by its index, the latest run in the view's environment, of one session or of any.
    pub(crate) fn latest_in(&self, view: &View, session_id: Option<u64>) -> HashMap<usize, Arc<Run>> {
        let mut seen = std::collections::HashSet::new();
        let mut latest = HashMap::new();
        let mut runs = self.of_file(view.path(), &view.environment.key());
        runs.retain(|run| session_id.is_none_or(|id| run.session_id == id));
        for run in runs.iter().filter(|run| seen.insert((&run.label, &run.request_uid, run.twin_number))) {
            if let Some(index) = run.section_in(view) {
                latest.entry(index).or_insert_with(|| Arc::clone(run));
            }
        }
        latest
    }

    /// Newest first.
    fn of_file(&self, file: &Path, environment: &str) -> Vec<Arc<Run>> {
        self.runs
            .lock()
            .iter()
            .rev()
            .map(|(run, _)| run)
            .filter(|run| run.file == file && run.environment == environment)
            .cloned()
            .collect()
    }
}
