//! `voiden-ls run`.

pub(crate) mod binary_body;
mod collector;
mod lane;
mod relay;
mod selection;
mod stitches;
mod suite;

use crate::flags::{self, ProjectFlags, VariableFlags};
use crate::output::counted;
use crate::reports::{self, Details, Exports, MailFlags, Stop};
use crate::{Verdict, block_on, interrupt, output, paths};
use anyhow::{bail, ensure};
use clap::Args;
use collector::{Collected, Collector};
use selection::{Selection, Shard};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use suite::Suite;
use voiden_ls_model::plan::parse_duration;
use voiden_ls_runner::{BatchOptions, Retry, Runner};
use voiden_ls_store::{Session, Settings, real_path};

const DEFAULT_RETRY_DELAY: Duration = Duration::from_secs(1);
const EXAMPLES: &str = "\
Examples:
  voiden-ls run api/ --environment staging
  voiden-ls run orders.void --section 'Create order' --show-res
  voiden-ls run 'api/**/*.void' --jobs 4 --junit junit.xml --html report.html
  voiden-ls run api/ --shard 2/3 --retry 2
  voiden-ls run api/ --compare

The exit code is 0 if all passed, 1 if a request failed, and 2 if the run could not be done as asked.";

#[derive(Args, Default)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Files, folders to search for them, or patterns such as 'api/**/*.void'
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run only the section with this label, request uid or index; may be repeated
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Run only part I of the files, split N ways
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run this many files at once. A file waits for the earlier ones whose captured variables it uses [default: 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Send nothing after the first failure
    #[arg(long, visible_alias = "stop-on-failure", overrides_with = "bail")]
    bail: bool,
    /// Accepted for voiden-runner's sake; a failure always fails the run
    #[arg(long = "fail-on-error")]
    _fail_on_error: bool,
    /// Print each request as it would be sent; send nothing and run no script
    #[arg(long, conflicts_with_all = ["record", "compare", "mail", "mail_to", "junit"])]
    dry_run: bool,
    /// The time allowed for each request that sets none itself, such as 30s or 500ms [default: 300s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Send a failed idempotent request again, up to N times
    #[arg(long, value_name = "N")]
    retry: Option<u32>,
    /// The pause before a retry, unless Retry-After asks for more [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "retry")]
    retry_delay: Option<Duration>,
    /// Also retry POST and PATCH, which may then take effect twice
    #[arg(long, requires = "retry")]
    retry_any_method: bool,
    /// Write each response that passes into its file
    #[arg(long)]
    record: bool,
    /// Fail a response whose status or JSON shape differs from its recorded one
    #[arg(long, conflicts_with = "record")]
    compare: bool,
    /// Neither read nor store captured variables, cookies, tokens and results, and start each file with none
    #[arg(long)]
    no_session: bool,
    /// Draw the same fake values as any other run with this number
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    /// Log in, in a browser, to MCP servers that answer 401. The token is kept for later runs
    #[arg(long)]
    login: bool,
    #[command(flatten, next_help_heading = "Environment")]
    project: ProjectFlags,
    #[command(flatten)]
    variables: VariableFlags,
    #[command(flatten, next_help_heading = "Output")]
    details: Details,
    /// Print the JSON report, and nothing else
    #[arg(long)]
    json: bool,
    /// Do not mask secrets, on the terminal or in reports
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    exports: Exports,
    #[command(flatten, next_help_heading = "Mail")]
    mail: MailFlags,
}

impl Run {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let files = paths::expand(&self.paths, false)?;
        let settings = Settings { no_session: self.no_session, ..self.project.settings() };
        let runner = flags::runner(&self.paths, settings)?;
        let session = &runner.session;
        session.expect_many_files();
        check_environments(session, &files)?;
        let options = BatchOptions {
            timeout: self.timeout,
            seed: self.seed,
            login: self.login,
            dry_run: self.dry_run,
            retry: Retry {
                times: self.retry.unwrap_or(0),
                delay: self.retry_delay.unwrap_or(DEFAULT_RETRY_DELAY),
                any_method: self.retry_any_method,
            },
            compare: self.compare,
            record: self.record,
            unlisted: true,
            ..self.variables.batch_options(session)?
        };
        block_on(self.run_files(&runner, options, &files))
    }

    pub(crate) async fn run_files(
        &self,
        runner: &Runner,
        options: BatchOptions,
        files: &[PathBuf],
    ) -> anyhow::Result<Verdict> {
        let session = &*runner.session;
        let mail = self.mail.settle(|| {
            let first = real_path(&session.root().join(&files[0]));
            let folder = first.parent().unwrap_or(&first);
            Ok(session.environment_in(&session.project_in(folder), folder).beneath(&options.overrides))
        })?;
        let selection = Selection::new(self, session, files)?;
        let collector = Collector::new(self, session, selection.targets.len(), mail.is_some());
        options.overrides.warnings.iter().chain(&selection.warnings).for_each(|warning| collector.warn(warning));
        let suite = Suite::new(self, runner, &selection, &collector, options);
        let unstored = |error| collector.warn(&format!("what was captured lasts only for this run: {error}"));
        let interruption = session.batching_captures(interrupt::unless_signalled(suite.run()), unstored).await.err();
        runner.workspace.close().await;

        let stop = interruption.map(|_| Stop::Interrupt).or(collector.has_bailed().then_some(Stop::Bail));
        let Collected { summary, mut spool, refused } = collector.finish(stop)?;
        ensure!(
            summary.total() > 0 || stop.is_some() || selection.other_shards_have_request(session),
            "these files hold no request; `voiden-ls check` may say why"
        );
        if self.json {
            reports::print_json(&summary, &mut spool)?;
        } else {
            reports::print_summary(&summary);
        }
        let mail = mail.filter(|_| interruption.is_none());
        if let Some(verdict) = reports::deliver(&self.exports, mail, &summary, &mut spool).await?.or(interruption) {
            return Ok(verdict);
        }
        if refused > 0 {
            bail!("{} could not start for want of a plugin; see `voiden-ls plugin list`", counted(refused, "section"));
        }
        if self.dry_run && !self.json {
            output::line("This was a dry run, so nothing was sent.");
        }
        Ok(Verdict::passed_if(summary.failed == 0))
    }
}

/// An environment that is unknown or broken has to stop the run before it sends anything.
fn check_environments(session: &Session, files: &[PathBuf]) -> anyhow::Result<()> {
    for folder in paths::folders_of(files) {
        if let Some(error) = session.environment_in(&session.project_in(&folder), &folder).errors.pop() {
            bail!(error);
        }
    }
    Ok(())
}
