//! Runs a script that is written for `voiden`, and takes over what it did.

use super::edits::{Edits, request_for_script, show_credential};
use super::{probes, reads};
use crate::auth;
use crate::run::SectionRun;
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::outcome::KeptValue;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::signal::Signal;
use voiden_ls_model::{Check, Response, json_text};
use voiden_ls_script::{self as script, Effects, Host, Input, NeedsTrust};

pub(super) async fn run_before(run: &mut SectionRun<'_>, block: &ScriptBlock) -> Result<(), Problem> {
    let credential = run
        .plan
        .auth
        .as_ref()
        .and_then(|auth| auth::scheme(auth, &mut run.interpolator, &mut Vec::new())?.credential());
    let mut plan = run.plan.clone();
    let auth_row = credential.map(|credential| show_credential(credential, &mut plan, &mut run.interpolator));
    let shown = request_for_script(&plan, &mut run.interpolator);
    let shown_variables = run.interpolator.captured.all();

    let effects = execute(run, block, shown.clone(), None, &[]).await?;
    if effects.cancelled {
        let message = "Request cancelled by pre-request script";
        return Err(Problem::error(Code::ScriptFailed, block.line_span(None, run.context.sources), message));
    }
    let warnings = &mut run.outcome.problems;
    let mut edits = Edits {
        interpolator: &mut run.interpolator,
        span: block.span,
        source: block.source(),
        shown_variables: &shown_variables,
        warnings,
    };
    edits.apply(&mut plan, &shown, effects.request);
    // An untouched credential is made again later, from the variables as the script left them.
    if let Some(auth_row) = auth_row {
        let count = plan.headers.len() + plan.query.len();
        for rows in [&mut plan.headers, &mut plan.query] {
            rows.retain(|row| *row != auth_row);
        }
        plan.auth = plan.auth.filter(|_| plan.headers.len() + plan.query.len() < count);
    }
    run.plan = plan;
    Ok(())
}

pub(super) async fn run_after(
    run: &mut SectionRun<'_>,
    block: &ScriptBlock,
    response: &mut Response,
) -> Result<(), Problem> {
    let shown = script::Response {
        status: response.status,
        status_text: response.status_text.clone(),
        headers: response.headers.clone(),
        cookies: response.cookies(),
        body: response
            .text()
            .map_or_else(|| String::from_utf8_lossy(response.body.whole()).into_owned(), str::to_owned),
        body_is_json: response.is_json(),
        time_ms: response.milliseconds(),
        size: response.body.size() as u64,
    };
    let request = request_for_script(&run.plan, &mut run.interpolator);
    if let Some(edited) = execute(run, block, request, Some(shown.clone()), &Signal::all_of(response)).await?.response {
        (response.status, response.status_text) = (edited.status, edited.status_text);
        if edited.body != shown.body {
            response.set_text(edited.body);
        }
    }
    Ok(())
}

/// Keeps the script's logs, assertions and variables even if it then fails.
async fn execute(
    run: &mut SectionRun<'_>,
    block: &ScriptBlock,
    request: script::Request,
    response: Option<script::Response>,
    signals: &[Signal],
) -> Result<Effects, Problem> {
    let context = run.context;
    let watches = match &response {
        Some(response) if !signals.is_empty() => reads::watches(response, signals, block.script.language),
        _ => Vec::new(),
    };
    let variables =
        context.environment.variables.keys().map(|name| (name.clone(), run.interpolator.environment_text(name)));
    let arguments = context.arguments.given.iter().map(|(name, value)| (name.clone(), json_text::plain(value)));
    let environment = variables.chain(arguments).collect();
    let watched = watches.iter().map(|watch| watch.name.clone()).collect();
    let input = Input { request, response, environment, variables: run.interpolator.captured.all(), watched };
    let mut host = Host {
        working_directory: context.sources.project.root.clone(),
        os_environment: context.os_environment.clone(),
        trusted: false,
        time_limit: script::DEFAULT_TIME_LIMIT,
    };
    let mut effects = loop {
        match script::run(&block.script, &input, &host).await {
            Ok(effects) => break effects,
            Err(need) => ask_for_trust(run, block, &need).await?,
        }
        host.trusted = true;
    };

    // Trust is only asked for by a script that needs a child process.
    let signals_read = if host.trusted || signals.is_empty() || effects.assertions.is_empty() {
        reads::signals_read(&effects.assertions, &watches)
    } else {
        probes::signals_read(&block.script, &input, &host, &effects.assertions, signals).await
    };

    for (name, value) in effects.variables.drain(..) {
        run.capture(name, Some(value).filter(|it| !it.is_null()));
    }
    run.outcome.logs.append(&mut effects.logs);
    run.outcome.checks.extend(effects.assertions.drain(..).zip(signals_read).map(|(assertion, signals)| Check {
        span: block.line_span(assertion.line, context.sources),
        signals,
        message: assertion.message,
        passed: assertion.passed,
        reason: assertion.reason,
        actual: assertion.actual.as_ref().map(KeptValue::of),
        expected: assertion.expected.as_ref().map(KeptValue::of),
        operator: assertion.operator,
        ..Check::default()
    }));
    match effects.error.take() {
        Some(error) => Err(Problem::error(
            Code::ScriptFailed,
            block.line_span(error.line, context.sources),
            format!("Script error: {}", error.message),
        )),
        None => Ok(effects),
    }
}

pub(super) async fn ask_for_trust(run: &SectionRun<'_>, block: &ScriptBlock, need: &NeedsTrust) -> Result<(), Problem> {
    run.context.caller.allow_scripts(need.interpreter).await.map_err(|remedy| {
        let reason = need.reason.as_ref().map(|reason| format!(" {reason}, so it")).unwrap_or_default();
        let message = format!(
            "this script{reason} needs {}, which runs with your rights and is not allowed here",
            need.interpreter
        );
        Problem::error(Code::ScriptFailed, block.line_span(None, run.context.sources), message).with_help(remedy)
    })
}
