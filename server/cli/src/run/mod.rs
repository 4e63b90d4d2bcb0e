//! `voiden-ls run`.

pub(crate) mod binary_body;
mod collector;
mod reporter;

use crate::flags::{self, ProjectFlags, VariableFlags};
use crate::output::counted;
use crate::reports::{self, Details, Exports, MailFlags, Stop};
use crate::{Verdict, block_on, interrupt, output, paths};
use anyhow::{bail, ensure};
use clap::Args;
use collector::{Collected, Collector};
use reporter::Reporter;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;
use voiden_ls_model::plan::parse_duration;
use voiden_ls_runner::{BatchOptions, Choice, Filter, Retry, Runner, Shard, Suite};
use voiden_ls_store::{Session, Settings, real_path};

const EXAMPLES: &str = "\
Examples:
  voiden-ls run api/ --environment staging
  voiden-ls run orders.void --section 'Create order' --show-res
  voiden-ls run 'api/**/*.void' --jobs 4 --junit junit.xml --html report.html
  voiden-ls run api/ --tag smoke --with-needed --bail
  voiden-ls run api/ --shard 2/3 --retry 2
  voiden-ls run api/ --compare

The exit code is 0 if all passed, 1 if a request failed, and 2 if the run could not be done as asked.";

#[derive(Args, Default)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// Files, folders to search for them, or patterns such as 'api/**/*.void'
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run only the section with this label, request uid or index, or those that fit a pattern such as 'Create *'; may be repeated
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Run only the sections that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    tag: Vec<String>,
    /// Leave out the sections that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    skip_tag: Vec<String>,
    /// Leave out a file, a folder or what fits a pattern; may be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<String>,
    /// Also run the sections that capture what the chosen ones need
    #[arg(long)]
    with_needed: bool,
    /// Run only part I of the files, split N ways, and the sections that capture what those need
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run this many files at once. A file waits for the earlier ones whose captured variables it uses [default: 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// After the first failure, run only the sections that have the option `always`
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
        let filter = Filter::new(&self.tag, &self.skip_tag, &self.exclude, session.root());
        check_environments(session, &files)?;
        let options = BatchOptions {
            timeout: self.timeout,
            seed: self.seed,
            login: self.login,
            dry_run: self.dry_run,
            retry: Retry { times: self.retry.unwrap_or(0), delay: self.retry_delay, any_method: self.retry_any_method },
            jobs: self.jobs.map_or(1, usize::from),
            bail: self.bail,
            filter,
            compare: self.compare,
            record: self.record,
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
        let choice = Choice {
            files,
            arguments: &self.paths,
            sections: &self.section,
            shard: self.shard,
            with_needed: self.with_needed,
        };
        let suite = Suite::choose(session, &choice, &options)?;
        let mut collector = Collector::new(self, &runner.session, suite.file_count(), mail.is_some());
        for warning in options.overrides.warnings.iter().chain(&suite.warnings) {
            collector.warn(warning);
        }
        let reporter = Reporter::start(collector, &runner.session)?;
        let interruption = run_suite(runner, &suite, options, &reporter).await;
        runner.workspace.close().await;

        let Collected { mut summary, mut spool, refused } = reporter.finish(interruption.map(|_| Stop::Interrupt))?;
        ensure!(
            summary.total() > 0 || summary.stop.is_some() || suite.other_shards_have_request(session),
            "these files hold no request; `voiden-ls check` may say why"
        );
        if self.json {
            reports::print_json(&summary, &mut spool)?;
        } else {
            reports::print_summary(&summary);
        }
        if self.exports.has_page() {
            summary.coverage = crate::coverage::report_on(session, files);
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

/// Gives the verdict for the first signal that came, if one did.
async fn run_suite(runner: &Runner, suite: &Suite, options: BatchOptions, reporter: &Reporter) -> Option<Verdict> {
    let (progress, mut lines) = tokio::sync::watch::channel(String::new());
    let options = BatchOptions { progress: Some(progress), unlisted: true, ..options };
    let (cancellation, output) = (options.cancellation.clone(), reporter.output());
    let mut work = pin!(runner.run(suite, options, &output));
    let (mut signals, mut interruption) = (interrupt::Signals::new(), None);
    loop {
        tokio::select! {
            biased;
            verdict = signals.next() => {
                interruption.get_or_insert(verdict);
                cancellation.request();
                reporter.show_progress("cleaning up; press Ctrl-C again to stop at once");
            }
            _ = &mut work => return interruption,
            Ok(()) = lines.changed() => reporter.show_progress(&lines.borrow_and_update()),
        }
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
