//! Takes each result as it comes: counts it, prints it, and spools it for the reports and the history.

use crate::output::{self, counted};
use crate::reports::{Details, Stop, Summary, TextReport};
use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_analysis::Context;
use voiden_ls_format::Code;
use voiden_ls_model::Presentation;
use voiden_ls_store::{FinishedSection, History, SectionResult, Session, Spool};

/// The codes with which the version gate stops a section.
const REFUSALS: [Code; 4] =
    [Code::PluginDisabled, Code::PluginIncompatible, Code::PluginNotInstalled, Code::PluginTooOld];

/// The number of a file that runs alongside others. Its results are held until it ends, so that files do not mix.
pub(super) type Group = Option<usize>;

pub(super) enum Event {
    Ran(Ran, Group),
    FileFailed(PathBuf, String, Group),
    FileDone,
    GroupEnded(usize),
    Warning(String),
}

pub(super) struct Ran {
    pub(super) section: FinishedSection,
    pub(super) context: Arc<Context>,
    pub(super) body_file: Option<PathBuf>,
    pub(super) has_record: bool,
}

pub(super) struct Collector {
    session: Arc<Session>,
    started: Instant,
    /// It draws only on a terminal.
    pub(super) progress: ProgressBar,
    /// How results are shown, if the history's short form of them will not do.
    whole: Option<Presentation>,
    compares: bool,
    bails: bool,
    summary: Summary,
    text: Option<TextReport>,
    /// The entries that a report is still to be made from.
    spool: Option<Spool>,
    held: HashMap<usize, Spool>,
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

impl Collector {
    pub(super) fn new(flags: &super::Run, session: &Arc<Session>, files: usize, is_mailed: bool) -> Self {
        let progress = ProgressBar::new(files as u64);
        if !progress.is_hidden() {
            let style = ProgressStyle::with_template("{spinner} {bar:24} {pos}/{len} files · {msg}{elapsed}{prefix}");
            progress.set_style(style.expect("the template is well formed"));
            progress.enable_steady_tick(Duration::from_millis(120));
        }
        let keeps_entries = flags.json || is_mailed || !flags.exports.is_empty();
        let is_whole = keeps_entries || flags.show_secrets || flags.dry_run || flags.details.is_any();
        let details = Details { show_req: flags.details.show_req || flags.dry_run, ..flags.details };
        Self {
            session: Arc::clone(session),
            started: Instant::now(),
            progress,
            whole: is_whole.then_some(Presentation { reveal_secrets: flags.show_secrets, body_limit: None }),
            compares: flags.compare,
            bails: flags.bail,
            summary: Summary { reveals_secrets: flags.show_secrets, ..Summary::new(session.root()) },
            text: (!flags.json).then(|| TextReport::new(details.into())),
            spool: keeps_entries.then(Spool::default),
            held: HashMap::new(),
            history: (!flags.dry_run && !session.settings().no_session).then(History::default),
            warnings: HashSet::new(),
            refused: 0,
            unrecorded: 0,
            error: None,
        }
    }

    pub(super) fn take(&mut self, event: Event) {
        let kept = match event {
            Event::Ran(ran, group) => {
                let entry = self.entry_of(&ran);
                self.pass_on(&entry, group)
            }
            Event::FileFailed(file, error, group) => {
                let entry = self.entry_of_failed_file(&file, error);
                self.pass_on(&entry, group)
            }
            Event::FileDone => return self.progress.inc(1),
            Event::GroupEnded(group) => self.show_group(group),
            Event::Warning(message) => return self.warn(&message),
        };
        self.error = self.error.take().or(kept.err());
    }

    pub(super) fn warn(&mut self, message: &str) {
        if self.warnings.insert(message.to_owned()) {
            self.progress.suspend(|| output::warning(message));
        }
    }

    /// Makes the entry for a section, and adds it to the history.
    fn entry_of(&mut self, Ran { section, context, body_file, has_record }: &Ran) -> SectionResult {
        let mut entry = SectionResult::new(section, self.whole.unwrap_or(History::PRESENTATION));
        entry.body_file = body_file.as_ref().map(|path| path.display().to_string());
        if let Some(history) = &mut self.history {
            let cut = self.whole.map(|_| SectionResult::new(section, History::PRESENTATION));
            history.add((context.project.root.clone(), context.environment.key()), cut.as_ref().unwrap_or(&entry));
        }
        self.summary.active_plugins.get_or_insert_with(|| context.gate.active_plugins());

        let outcome = &section.run.outcome;
        if outcome.problems.iter().any(|it| it.is_error() && REFUSALS.contains(&it.code)) {
            self.refused += 1;
        }
        if self.compares && outcome.response.is_some() && !has_record {
            self.unrecorded += 1;
        }
        entry
    }

    fn entry_of_failed_file(&mut self, file: &Path, error: String) -> SectionResult {
        let entry = SectionResult::of_failed_file(file, error);
        if let Some((history, folder)) = self.history.as_mut().zip(file.parent()) {
            let project = self.session.project_in(folder);
            let environment = self.session.environment_in(&project, folder).key();
            history.add((project.root, environment), &entry);
        }
        entry
    }

    fn pass_on(&mut self, entry: &SectionResult, group: Group) -> io::Result<()> {
        self.summary.count(entry);
        self.progress.set_message(format!("{} passed · {} failed · ", self.summary.passed, self.summary.failed));
        match group {
            Some(group) => self.held.entry(group).or_default().push(entry),
            None => self.show(entry),
        }
    }

    fn show_group(&mut self, group: usize) -> io::Result<()> {
        let mut spool = self.held.remove(&group).unwrap_or_default();
        for entry in spool.entries()? {
            self.show(&entry?)?;
        }
        Ok(())
    }

    fn show(&mut self, entry: &SectionResult) -> io::Result<()> {
        if let Some(text) = &mut self.text {
            self.progress.suspend(|| output::line(text.render(&self.summary, entry)));
        }
        match &mut self.spool {
            Some(spool) if self.error.is_none() => spool.push(entry),
            _ => Ok(()),
        }
    }

    /// `interruption` is set if a signal has ended the run.
    pub(super) fn finish(self, interruption: Option<Stop>) -> anyhow::Result<Collected> {
        self.progress.finish_and_clear();
        let Self { mut summary, spool, history, refused, unrecorded, error, .. } = self;
        summary.duration = self.started.elapsed();
        summary.stop = interruption.or((self.bails && summary.failed > 0).then_some(Stop::Bail));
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
        Ok(Collected { summary, spool: spool.unwrap_or_default(), refused })
    }
}
