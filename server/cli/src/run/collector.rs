//! Takes each result as it comes: counts it, prints it, and spools it for the reports and the history.

use super::binary_body;
use crate::output::{self, counted};
use crate::reports::{Details, Stop, Summary, TextReport};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};
use voiden_ls_format::Code;
use voiden_ls_model::Presentation;
use voiden_ls_reports::style::inert;
use voiden_ls_store::{History, SectionResult, Session, Spool, Step};

/// The codes with which the version gate stops a section.
const REFUSALS: [Code; 4] =
    [Code::PluginDisabled, Code::PluginIncompatible, Code::PluginNotInstalled, Code::PluginTooOld];

pub(super) struct Collector<'a> {
    flags: &'a super::Run,
    session: &'a Session,
    started: Instant,
    /// It draws only on a terminal.
    progress: ProgressBar,
    /// A report is still to be made from the entries.
    keeps_entries: bool,
    state: Mutex<State>,
}

struct State {
    summary: Summary,
    text: TextReport,
    spool: Spool,
    history: Option<History>,
    /// Many files share an environment, and each warning about it is given once.
    warnings: HashSet<String>,
    refused: usize,
    unrecorded: usize,
    error: Option<io::Error>,
}

pub(super) struct Collected {
    pub(super) summary: Summary,
    pub(super) spool: Spool,
    /// The sections that the version gate stopped.
    pub(super) refused: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(flags: &'a super::Run, session: &'a Session, files: usize, is_mailed: bool) -> Self {
        let progress = ProgressBar::new(files as u64);
        if !progress.is_hidden() {
            let style = ProgressStyle::with_template("{spinner} {bar:24} {pos}/{len} files · {msg}{elapsed}{prefix}");
            progress.set_style(style.expect("the template is well formed"));
            progress.enable_steady_tick(Duration::from_millis(120));
        }
        let state = State {
            summary: Summary { reveals_secrets: flags.show_secrets, ..Summary::new(session.root()) },
            text: TextReport::new(
                Details { show_req: flags.details.show_req || flags.dry_run, ..flags.details }.into(),
            ),
            spool: Spool::default(),
            history: (!flags.dry_run && !session.settings().no_session).then(History::default),
            warnings: HashSet::new(),
            refused: 0,
            unrecorded: 0,
            error: None,
        };
        let keeps_entries = flags.json || is_mailed || !flags.exports.is_empty();
        Self { flags, session, started: Instant::now(), progress, keeps_entries, state: Mutex::new(state) }
    }

    /// Counts a result and adds it to the history. What comes back is for [`Collector::show`].
    pub(super) fn count(&self, step: Step<'_>) -> SectionResult {
        let Step { view, index, run, .. } = step;
        let super::Run { details, show_secrets, dry_run, compare, .. } = *self.flags;
        let is_whole = self.keeps_entries || show_secrets || dry_run || details.is_any();
        let whole = Presentation { reveal_secrets: show_secrets, body_limit: None };
        let mut entry = SectionResult::new(step, if is_whole { whole } else { History::PRESENTATION });
        let body_file = binary_body::save(&self.session.store.state, view, index, &run.outcome);
        entry.body_file = body_file.map(|path| path.display().to_string());

        let mut state = self.state.lock();
        if let Some(history) = &mut state.history {
            let cut = is_whole.then(|| SectionResult::new(step, History::PRESENTATION));
            history.add((view.project().root.clone(), view.environment().key()), cut.as_ref().unwrap_or(&entry));
        }
        state.summary.active_plugins.get_or_insert_with(|| view.gate().active_plugins());

        if run.outcome.problems.iter().any(|it| it.is_error() && REFUSALS.contains(&it.code)) {
            state.refused += 1;
        }
        if compare && run.outcome.response.is_some() && view.recorded(&view.sections[index]).is_none() {
            state.unrecorded += 1;
        }
        self.tally(&mut state.summary, &entry);
        entry
    }

    pub(super) fn count_failed_file(&self, file: &Path, error: String) -> SectionResult {
        let entry = SectionResult::of_failed_file(file, error);
        let mut state = self.state.lock();
        if let Some((history, folder)) = state.history.as_mut().zip(file.parent()) {
            let project = self.session.project_in(folder);
            let environment = self.session.environment_in(&project, folder).key();
            history.add((project.root, environment), &entry);
        }
        self.tally(&mut state.summary, &entry);
        entry
    }

    fn tally(&self, summary: &mut Summary, entry: &SectionResult) {
        summary.count(entry);
        self.progress.set_prefix("");
        self.progress.set_message(format!("{} passed · {} failed · ", summary.passed, summary.failed));
    }

    pub(super) fn show(&self, entry: &SectionResult) {
        let State { summary, text, spool, error, .. } = &mut *self.state.lock();
        if !self.flags.json {
            self.progress.suspend(|| output::line(text.render(summary, entry)));
        }
        if self.keeps_entries && error.is_none() {
            *error = spool.push(entry).err();
        }
    }

    pub(super) fn warn(&self, message: &str) {
        if self.state.lock().warnings.insert(message.to_owned()) {
            self.progress.suspend(|| output::warning(message));
        }
    }

    pub(super) fn keep_error(&self, result: io::Result<()>) {
        let mut state = self.state.lock();
        state.error = state.error.take().or(result.err());
    }

    /// Shows what the section in hand is waiting for.
    pub(super) fn show_progress(&self, line: &str) {
        self.progress.set_prefix(format!(" · {}", inert(line)));
    }

    pub(super) fn file_done(&self) {
        self.progress.inc(1);
    }

    pub(super) fn has_bailed(&self) -> bool {
        self.flags.bail && self.state.lock().summary.failed > 0
    }

    pub(super) fn finish(self, stop: Option<Stop>) -> anyhow::Result<Collected> {
        self.progress.finish_and_clear();
        let State { mut summary, spool, history, refused, unrecorded, error, .. } = self.state.into_inner();
        (summary.duration, summary.stop) = (self.started.elapsed(), stop);
        summary.active_plugins.get_or_insert_default();
        for warning in history.map(|history| history.save(&self.session.store.state)).unwrap_or_default() {
            output::warning(warning);
        }
        if unrecorded > 0 {
            output::warning(format!(
                "{} had no record to compare with; `--record` adds one",
                counted(unrecorded, "response")
            ));
        }
        error.map_or(Ok(()), Err).context("the results cannot be kept in the temporary folder")?;
        Ok(Collected { summary, spool, refused })
    }
}
