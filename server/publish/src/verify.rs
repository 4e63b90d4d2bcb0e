//! Runs a tool's verification rows, and says what they show.

use jiff::Timestamp;
use std::time::Duration;
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_analysis::tools::{Target, Tool, ToolState, VerificationRow};
use voiden_ls_format::{Code, Kind, Problem, Subject, template};
use voiden_ls_model::{Presentation, RunResult};
use voiden_ls_project::Origin;
use voiden_ls_runner::{Batch, BatchOptions, Runner};

/// For a section that sets none. A server that hangs is failing.
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct RowOutcome {
    pub result: RunResult,
    /// In a few words, with secrets masked.
    pub summary: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// The latest outcome of each row, by its index.
    pub outcomes: Vec<Option<RowOutcome>>,
}

/// Runs the rows that have this cadence, or else all.
pub async fn verify(tool: &Tool, runner: &Runner, cadence: Option<&str>) -> Verification {
    let rows = &tool.definition.verifies;
    let is_wanted = |index: usize| cadence.is_none_or(|tag| rows[index].cadence.as_deref() == Some(tag));
    verify_rows(tool, runner, Verification::default(), is_wanted).await
}

/// The other rows keep their `earlier` outcomes. A tool that is disabled or not valid sends nothing.
pub(crate) async fn verify_rows(
    tool: &Tool,
    runner: &Runner,
    earlier: Verification,
    is_wanted: impl Fn(usize) -> bool,
) -> Verification {
    let (rows, mut outcomes) = (&tool.definition.verifies, earlier.outcomes);
    outcomes.resize(rows.len(), None);
    let (auth_checks, others): (Vec<usize>, Vec<usize>) =
        tool.runnable_rows().filter(|index| is_wanted(*index)).partition(|index| rows[*index].is_auth_check());
    if auth_checks.is_empty() && others.is_empty() {
        return Verification { outcomes };
    }
    let mut batch = runner.batch(test_values(tool));
    for &index in &auth_checks {
        outcomes[index] = Some(run(&mut batch, &tool.proofs[index]).await);
    }
    let is_logged_in = auth_checks.iter().all(|index| outcomes[*index].as_ref().is_some_and(RowOutcome::passed));
    for index in others {
        outcomes[index] = if is_logged_in { Some(run(&mut batch, &tool.proofs[index]).await) } else { None };
    }
    Verification { outcomes }
}

/// Builds the rows' requests as a verification would, and sends nothing. Gives a problem for each that could not be sent.
pub async fn rehearse(tool: &Tool, runner: &Runner) -> Vec<Problem> {
    let rows = &tool.definition.verifies;
    let mut indexes: Vec<usize> = tool.runnable_rows().collect();
    indexes.sort_by_key(|index| !rows[*index].is_auth_check());
    let mut batch = runner.batch(BatchOptions { dry_run: true, ..test_values(tool) });
    let (mut problems, mut has_met_script) = (Vec::new(), false);
    for index in indexes {
        let Target { view, index: section } = &tool.proofs[index];
        let has_script = |kind| view.sections[*section].blocks_of(kind).next().is_some();
        has_met_script |= has_script(Kind::PreScript);
        for problem in batch.run(view, *section).await.outcome.problems(false).into_iter().filter(Problem::is_error) {
            let missing =
                if let Some(Subject::Variable { name, .. }) = problem.subject() { Some(name.clone()) } else { None };
            let parameter = tool.definition.arguments().find(|it| Some(&it.binds) == missing.as_ref());
            let help = match parameter {
                Some(parameter) => Some(format!("give the parameter `{}` a `testValue`", parameter.name)),
                // No script runs here, and one may set the variable.
                None if missing.is_some() && has_met_script => continue,
                None if view.document().slice(problem.span).contains("process.") => Some(
                    "verification starts with nothing captured, so add an `auth-check` row that captures it".to_owned(),
                ),
                None => problem.help,
            };
            let (row, place) = (rows[index].label(), view.sources.describe(problem.span));
            let message = format!("the verification row \"{row}\" cannot be sent: {} (in `{place}`)", problem.message);
            problems.push(Problem { help, ..Problem::error(Code::InvalidTool, tool.definition.name_span, message) });
        }
        has_met_script |= has_script(Kind::PostScript);
    }
    problems
}

/// A test value goes in as a caller's argument would, unless it has references of its own to fill.
fn test_values(tool: &Tool) -> BatchOptions {
    let mut options =
        BatchOptions { timeout: Some(TIMEOUT), is_sealed: true, unlisted: true, ..BatchOptions::default() };
    options.overrides = tool.request.as_ref().map(|target| tool.hidden_variables(target)).unwrap_or_default();
    for parameter in &tool.definition.params {
        let name = parameter.binds.clone();
        let is_defined = tool.proofs.iter().any(|proof| proof.view.environment().variables.contains_key(&name));
        match &parameter.test_value {
            Some(text) if parameter.is_hidden() || template::references(text).next().is_some() => {
                options.overrides.set(&name, text, Origin::Argument);
            }
            Some(text) => {
                options.arguments.given.insert(name, parameter.parse(text).unwrap_or_else(|| text.as_str().into()));
            }
            None if parameter.required || parameter.is_hidden() || is_defined => {}
            None => drop(options.arguments.omitted.insert(name)),
        }
    }
    options
}

async fn run(batch: &mut Batch<'_>, Target { view, index }: &Target) -> RowOutcome {
    let run = batch.run(view, *index).await;
    let first_error = run.outcome.problems(false).into_iter().find(|problem| problem.is_error());
    RowOutcome {
        result: run.outcome.report(Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) }),
        summary: run.outcome.summary() + &first_error.map(|it| format!(" · {it}")).unwrap_or_default(),
        at: run.finished_at,
    }
}

impl RowOutcome {
    pub fn passed(&self) -> bool {
        self.result.has_passed()
    }
}

impl Verification {
    /// The rows that have run.
    pub fn rows<'a>(&'a self, tool: &'a Tool) -> impl Iterator<Item = (&'a VerificationRow, &'a RowOutcome)> + Clone {
        tool.definition.verifies.iter().zip(&self.outcomes).filter_map(|(row, outcome)| Some((row, outcome.as_ref()?)))
    }

    pub fn last_run(&self) -> Option<Timestamp> {
        self.outcomes.iter().flatten().map(|outcome| outcome.at).max()
    }

    pub fn state(&self, tool: &Tool) -> ToolState {
        if self.rows(tool).any(|(_, outcome)| !outcome.passed()) {
            ToolState::Failing
        } else if self.rows(tool).any(|(row, _)| !row.is_auth_check()) {
            ToolState::Verified
        } else {
            ToolState::Unverified
        }
    }

    /// Why it is not verified. Callers read this, so it holds nothing of a response.
    pub fn note(&self, tool: &Tool) -> Option<String> {
        let failed =
            self.rows(tool).filter(|(_, outcome)| !outcome.passed()).min_by_key(|(row, _)| !row.is_auth_check());
        let note = match failed {
            Some((row, _)) => return Some(format!("the {} row \"{}\" failed", row.role, row.label())),
            None if self.state(tool) == ToolState::Verified => return None,
            None if !tool.definition.enabled => "it is disabled",
            None if tool.definition.verifies.is_empty() => "it has no verification rows",
            None if tool.runnable_rows().next().is_none() => "all its rows have `mode: none`",
            None if self.rows(tool).next().is_none() => "no row has this cadence",
            None => "only auth-check rows have run",
        };
        Some(note.to_owned())
    }
}
