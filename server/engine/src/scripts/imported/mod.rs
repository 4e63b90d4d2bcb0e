//! Runs scripts that were written for another client in the run's sandbox, and takes over what they did.

mod answers;
mod crypto;
mod libraries;
mod references;
mod request;
mod response;

use crate::run::{Network, SectionRun};
use answers::Answerer;
use references::Intended;
use request::ShownRequest;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::exchange::Exchange;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::scoped::{self, Scope};
use voiden_ls_model::signal::Signal;
use voiden_ls_model::{Check, Next, Skip, options};
use voiden_ls_project::Origin;
use voiden_ls_script::{DEFAULT_TIME_LIMIT, Logs, Progress, Sandbox, ScriptError};

/// What `phase.js` reports at the end.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    tests: Vec<Test>,
    logs: Logs,
    errors: Vec<Thrown>,
    /// Each is a scope and a name, and then the value unless it is unset.
    changes: Vec<Vec<Value>>,
    request: Option<Edit>,
    next: Option<Next>,
    is_skipped: bool,
    has_read_status: bool,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    error: Option<String>,
    /// The index of its script.
    script: usize,
    line: Option<usize>,
}

#[derive(Deserialize)]
struct Thrown {
    message: String,
    script: usize,
    line: Option<usize>,
}

/// The request as the scripts found it, and as they left it.
#[derive(Deserialize)]
struct Edit {
    before: ShownRequest,
    after: ShownRequest,
}

/// Runs `blocks` before the request, or with an `exchange` after it.
pub(super) async fn run(
    run: &mut SectionRun<'_>,
    network: &Network,
    dialect: Dialect,
    blocks: &[ScriptBlock],
    exchange: Option<Exchange<'_>>,
) -> Result<(), Vec<Problem>> {
    let sources = run.context.sources;
    let failure = |script: usize, line, message: &str| {
        let block = blocks.get(script).unwrap_or(&blocks[0]);
        Problem::error(Code::ScriptFailed, block.line_span(line, sources), format!("Script error: {message}"))
    };
    let report = match execute(run, network, dialect, blocks, exchange).await {
        Ok(report) => report,
        Err(error) => return Err(vec![failure(blocks.len() - 1, None, &error.message)]),
    };
    let intended = Intended::by(blocks, run);
    for change in report.changes {
        apply_change(run, change, &intended);
    }
    run.outcome.logs.extend(report.logs.bounded());
    run.outcome.next = report.next.or(run.outcome.next.take());
    let mut signals = exchange.map(|it| Signal::all_of(it.response)).unwrap_or_default();
    signals.retain(|signal| match signal {
        Signal::Status | Signal::StatusText => report.has_read_status,
        Signal::Header(name) | Signal::Member(name) => blocks.iter().any(|block| block.source().contains(name)),
    });
    run.outcome.checks.extend(report.tests.into_iter().map(|test| Check {
        span: blocks.get(test.script).unwrap_or(&blocks[0]).line_span(test.line, sources),
        message: test.name,
        passed: test.error.is_none(),
        reason: test.error,
        operator: "test".to_owned(),
        signals: signals.clone(),
        ..Check::default()
    }));
    if !report.errors.is_empty() {
        return Err(report.errors.iter().map(|it| failure(it.script, it.line, &it.message)).collect());
    }
    if report.is_skipped && run.outcome.checks.iter().all(|check| check.passed) {
        run.outcome.skip = Some(Skip { reason: "its script has skipped it".to_owned(), is_chosen: true });
    } else if report.is_skipped {
        return Err(vec![failure(0, None, "the script has skipped the request, and a test of its own has failed")]);
    } else if let Some(Edit { before, after }) = report.request {
        let span = blocks[blocks.len() - 1].span;
        let applied = after.apply_to(&mut run.plan, &before, span, &|text| intended.template_of(text));
        applied.map_err(|message| vec![failure(blocks.len() - 1, None, &message)])?;
    }
    Ok(())
}

/// The sandbox goes back to the run only if its scripts have come to an end.
async fn execute(
    run: &mut SectionRun<'_>,
    network: &Network,
    dialect: Dialect,
    blocks: &[ScriptBlock],
    exchange: Option<Exchange<'_>>,
) -> Result<Report, ScriptError> {
    let kept = run.context.sandbox.0.lock().take().filter(|(other, _)| *other == dialect);
    let sandbox = match kept {
        Some((_, sandbox)) => sandbox,
        None => Sandbox::start()?,
    };
    let sources = blocks.iter().map(|block| block.source().to_owned()).collect();
    let body = exchange.map(|it| response::text_of(it.response)).unwrap_or_default();
    let mut running = sandbox.run(sources, &input(run, dialect, blocks, exchange), body, DEFAULT_TIME_LIMIT);
    let mut answerer = Answerer::new(run, network, exchange, blocks[blocks.len() - 1].span);
    loop {
        match running.advance().await? {
            Progress::Asks(question) => running.answer(answerer.answer(question).await?),
            Progress::Done(report) => {
                *run.context.sandbox.0.lock() = Some((dialect, sandbox));
                return Ok(report);
            }
        }
    }
}

fn input(run: &mut SectionRun<'_>, dialect: Dialect, blocks: &[ScriptBlock], exchange: Option<Exchange<'_>>) -> Value {
    let (context, mut variables) = (run.context, Map::new());
    for scope in Scope::STRONGEST_FIRST {
        let mut values = scoped::values_in(scope, context.environment, &run.interpolator.captured);
        if scope == Scope::Runtime {
            values.extend(context.arguments.given.iter().map(|(name, value)| (name.clone(), value.clone())));
        }
        variables.insert(scope.name().to_owned(), values.into());
    }
    let system = context.environment.variables.iter().filter(|(name, variable)| {
        variable.origin == Origin::OperatingSystem && blocks.iter().any(|block| block.source().contains(*name))
    });
    variables.insert("system".to_owned(), system.map(|(name, it)| (name.clone(), it.value.as_str())).collect());
    let request = match exchange {
        Some(exchange) => ShownRequest::as_sent(exchange.request, &run.plan, &mut run.interpolator),
        None => ShownRequest::of_plan(&run.plan, &mut run.interpolator),
    };
    let (project, environment) = (&context.sources.project, context.environment.key());
    let path = project.name_of(&context.sources.path().with_extension(""));
    let root_name = project.root.file_name().unwrap_or_default().to_string_lossy();
    let by_path = || [&*root_name].into_iter().chain(path.split('/')).map(str::to_owned).collect();
    let location = options::script_location(&run.plan.options).unwrap_or_else(by_path);
    json!({
        "dialect": dialect.name(),
        "name": run.section.title(),
        "id": run.section.request_uid(),
        "location": location,
        "environment": environment.trim_start_matches("globals.").trim_start_matches("collection."),
        "iteration": { "index": context.iteration.index, "count": context.iteration.count },
        "variables": variables,
        "request": request,
        "disabledRows": request::disabled_rows(run.section),
        "response": exchange.map(|it| response::head_of(it.response)),
    })
}

fn apply_change(run: &mut SectionRun<'_>, change: Vec<Value>, intended: &Intended) {
    let mut parts = change.into_iter();
    let (Some(Value::String(scope)), Some(Value::String(name))) = (parts.next(), parts.next()) else { return };
    let Some(scope) = Scope::named(&scope) else { return };
    let value = match parts.next() {
        Some(Value::String(text)) => Some(intended.template_of(&text).into()),
        Some(other) => Some(other),
        None if run.context.environment.variables.contains_key(&name) => Some(scoped::unset_mark()),
        None => None,
    };
    if scope == Scope::Request {
        run.interpolator.capture(&scope.key(&name), value.as_ref());
    } else {
        run.capture(scope.key(&name), value);
    }
}
