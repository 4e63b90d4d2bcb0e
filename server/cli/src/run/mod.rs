//! `voiden-ls run`.

mod binary_body;
mod json_report;
mod text_report;

use crate::flags::{self, ProjectFlags, VariableFlags};
use crate::{Verdict, block_on, output, paths};
use anyhow::{bail, ensure};
use clap::Args;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use voiden_ls_engine::plan::parse_duration;
use voiden_ls_workspace::{Batch, BatchOptions, Session, Settings, View};

#[derive(Args, Default)]
pub(crate) struct Run {
    /// Files, or folders to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    variables: VariableFlags,
    /// Neither read nor store captured variables, and start each file with none
    #[arg(long)]
    no_session: bool,
    /// The time allowed for each request that sets none itself, such as 30s or 500ms [default: 300s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Draw the same fake values as any other run with this number
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print each request as it was sent
    #[arg(long)]
    show_req: bool,
    /// Print each response's headers and body
    #[arg(long)]
    show_res: bool,
    /// Do not mask secrets
    #[arg(long)]
    show_secrets: bool,
    /// Print passed assertions, and what scripts log
    #[arg(long)]
    verbose: bool,
}

/// Hears of each result as soon as there is one.
trait Report {
    fn section(&mut self, file: &Path, view: &View, run: &voiden_ls_workspace::Run, body_file: Option<&Path>);
    fn unreadable(&mut self, file: &Path, error: String);
    fn finish(&mut self, totals: &Totals) -> anyhow::Result<()>;
}

#[derive(Default)]
struct Totals {
    passed: usize,
    failed: usize,
    duration: Duration,
}

impl Run {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let files = paths::expand(&self.paths, false)?;
        let settings = Settings { no_session: self.no_session, ..self.project.settings() };
        let session = flags::session(&self.paths, settings)?;
        paths::check_selection(&session, &files)?;
        let options =
            BatchOptions { timeout: self.timeout, seed: self.seed, ..self.variables.batch_options(&session)? };
        block_on(async {
            tokio::select! {
                verdict = self.run_files(&session, options, &files) => verdict,
                // Dropping the run also ends a script's processes, which the terminal's signal does not reach.
                Ok(()) = tokio::signal::ctrl_c() => bail!("interrupted"),
            }
        })
    }

    pub(crate) async fn run_files(
        &self,
        session: &Session,
        options: BatchOptions,
        files: &[PathBuf],
    ) -> anyhow::Result<Verdict> {
        let mut report: Box<dyn Report> = match self.json {
            true => Box::new(json_report::JsonReport::new(self.show_secrets)),
            false => Box::new(text_report::TextReport::new(self)),
        };
        let started = Instant::now();
        let mut totals = Totals::default();
        let mut doubts = Doubts::default();
        doubts.warn(&options.overrides.doubts);
        let mut batch = session.batch(options);
        for file in files {
            match session.view(file) {
                Ok(view) => {
                    doubts.warn(&view.environment.doubts);
                    run_file(session, &mut batch, file, &view, &mut *report, &mut totals).await;
                }
                Err(error) => {
                    totals.failed += 1;
                    report.unreadable(file, error.to_string());
                }
            }
            if self.no_session {
                batch.forget_captures();
            }
        }
        ensure!(totals.passed + totals.failed > 0, "these files hold no request; `voiden-ls check` may say why");
        totals.duration = started.elapsed();
        report.finish(&totals)?;
        Ok(Verdict::passed_if(totals.failed == 0))
    }
}

async fn run_file(
    session: &Session,
    batch: &mut Batch<'_>,
    file: &Path,
    view: &View,
    report: &mut dyn Report,
    totals: &mut Totals,
) {
    for (index, _) in view.runnable() {
        let run = batch.run(view, index).await;
        *(if run.outcome.is_success() { &mut totals.passed } else { &mut totals.failed }) += 1;
        let body_file = binary_body::save(&session.workspace.state, view, index, &run.outcome);
        report.section(file, view, &run, body_file.as_deref());
    }
}

/// Many files share an environment, and each doubt about it is worth one warning.
#[derive(Default)]
struct Doubts(HashSet<String>);

impl Doubts {
    fn warn(&mut self, doubts: &[String]) {
        doubts.iter().filter(|doubt| self.0.insert((*doubt).clone())).for_each(output::warning);
    }
}
