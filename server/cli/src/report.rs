//! `voiden-ls report`: the results of earlier runs.

use crate::output::{self, counted};
use crate::reports::{self, Details, Exports, MailFlags, Summary, TextReport};
use crate::stored::{Stored, StoredFlags};
use crate::{Verdict, block_on};
use anyhow::{anyhow, ensure};
use clap::{Args, Subcommand};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_project::{Environment, Files, Origin};
use voiden_ls_runner::BatchOptions;
use voiden_ls_store::{SectionResult, Session, Spool, StateDir};

const NO_RESULTS: &str =
    "there are no results for this project; `voiden-ls run` adds them, unless it has `--no-session`";
const EXAMPLES: &str = "\
Examples:
  voiden-ls report --show-res
  voiden-ls report generate --html report.html --csv report.csv
  voiden-ls report clear";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Report {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    stored: StoredFlags,
}

#[derive(Subcommand)]
enum Action {
    /// Write or mail the results, and keep them
    #[command(visible_alias = "gen")]
    Generate(Box<Generate>),
    /// Erase the results, and keep the captured variables
    Clear,
}

#[derive(Args)]
struct Generate {
    /// A .env or YAML file with mail settings
    #[arg(short, long, value_name = "FILE")]
    env: Option<PathBuf>,
    #[command(flatten)]
    exports: Exports,
    #[command(flatten, next_help_heading = "Mail")]
    mail: MailFlags,
}

impl Report {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let stored = self.stored.open()?;
        match self.action {
            Some(Action::Generate(generate)) => return generate.execute(&stored),
            Some(Action::Clear) => {
                stored.clear_history()?;
                output::line("Cleared the results.");
            }
            None => {
                let mut text = TextReport::new(self.details.into());
                let summary = replay(&stored, |summary, entry| {
                    output::line(text.render(summary, entry));
                    Ok(())
                })?;
                if summary.total() == 0 { output::warning(NO_RESULTS) } else { reports::print_summary(&summary) }
            }
        }
        Ok(Verdict::Passed)
    }
}

fn replay(
    stored: &Stored,
    mut each: impl FnMut(&Summary, &SectionResult) -> io::Result<()>,
) -> anyhow::Result<Summary> {
    let mut summary = Summary::new(stored.session.root());
    for file in stored.history_files() {
        StateDir::read_run(&file, |entry| {
            summary.count(&entry);
            summary.duration += Duration::try_from_secs_f64(entry.result.whole_time_ms() / 1000.0).unwrap_or_default();
            each(&summary, &entry)
        })?;
    }
    Ok(summary)
}

impl Generate {
    fn execute(&self, stored: &Stored) -> anyhow::Result<Verdict> {
        let (session, (project, _)) = (&stored.session, &stored.projects[0]);
        let mail = self.mail.settle(|| {
            let named =
                self.env.as_deref().map(|path| read_variables(&std::path::absolute(path)?, session)).transpose()?;
            Ok(session.environment_in(project, &project.root).beneath(&named.unwrap_or_default()))
        })?;
        let mut spool = Spool::default();
        let summary = replay(stored, |_, entry| spool.push(entry))?;
        ensure!(summary.total() > 0, NO_RESULTS);
        output::line(format!(
            "{} · {} passed · {} failed",
            counted(summary.total(), "result"),
            summary.passed,
            summary.failed
        ));
        Ok(block_on(reports::deliver(&self.exports, mail, &summary, &mut spool))?.unwrap_or(Verdict::Passed))
    }
}

fn read_variables(path: &Path, session: &Session) -> anyhow::Result<Environment> {
    let (mut options, shown) = (BatchOptions::default(), path.display());
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml")) {
        let text = session.text(path).map_err(|error| anyhow!("`{shown}` {error}"))?;
        let tree = yaml::parse(text.trim_start_matches('\u{feff}'));
        collect_settings(
            &tree.map_err(|error| anyhow!("`{shown}` is not YAML: {}", error.message))?,
            &mut options.overrides,
        )?;
    } else {
        options.add_env_file(path, session).map_err(anyhow::Error::msg)?;
    }
    Ok(options.overrides)
}

/// The file may be flat, or a tree of environments.
fn collect_settings(tree: &Yaml, settings: &mut Environment) -> anyhow::Result<()> {
    for (name, node) in tree.entries() {
        let name = &name.value;
        if let Some(value) = node.as_str().filter(|_| name.starts_with("VOIDEN_")) {
            let agrees = settings.variables.get(name).is_none_or(|earlier| earlier.value == value);
            ensure!(
                agrees,
                "`{name}` differs between that file's environments; use `--environment` in place of `--env`"
            );
            settings.set(name, value, Origin::Argument);
        }
        collect_settings(node, settings)?;
    }
    Ok(())
}
