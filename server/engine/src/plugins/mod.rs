//! Where third-party plugins get their turns in a run. How their code is run is the [`PluginHost`]'s business.

mod state;

pub use crate::plugin_host::{Changes, Effects, Hook, Loading, PluginHost, ReportedEntry, RequestState};

use crate::plugin_host::Stop;
use crate::run::SectionRun;
use serde_json::{Map, Value, json};
use voiden_ls_format::{Code, Problem, Subject};
use voiden_ls_model::outcome::KeptValue;
use voiden_ls_model::signal::Signal;
use voiden_ls_model::{Check, Request, Response, json_text};
use voiden_ls_project::{Origin, Section};
use voiden_ls_script::Log;

/// Loads the plugins, if there are any, and gives them their turns up to the pre script.
pub(crate) async fn start(run: &mut SectionRun<'_>, section: &Section) -> Result<(), Vec<Problem>> {
    let Some(loading) = run.context.caller.plugins(section) else { return Ok(()) };
    let host = loading.await.map_err(|problem| vec![problem])?;
    let blocks = host.blocks().clone();
    run.plugins = Some(host);
    // A command line has all of the system's variables, of which a plugin gets those that the section names.
    let text = blocks.to_string();
    let variables = run.context.environment.variables.iter();
    let shown = variables.filter(|(name, it)| !matches!(it.origin, Origin::OperatingSystem) || names(&text, name));
    let environment: Map<_, _> =
        shown.map(|(name, _)| (name.clone(), run.interpolator.environment_text(name).into())).collect();
    edit_request(run, json!({ "step": Hook::Build, "blocks": blocks, "environment": environment })).await?;
    before(run, Hook::BeforeScript).await
}

fn names(text: &str, variable: &str) -> bool {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    text.split(is_boundary).any(|word| word == variable)
}

/// A turn at the request, before it is sent.
pub(crate) async fn before(run: &mut SectionRun<'_>, step: Hook) -> Result<(), Vec<Problem>> {
    if has_hooks(run, step) { edit_request(run, json!({ "step": step })).await } else { Ok(()) }
}

/// A failure here fails the section, but its response is still checked and shown.
pub(crate) async fn before_checks(run: &mut SectionRun<'_>, request: &Request, response: &mut Response) {
    if has_hooks(run, Hook::BeforeChecks) {
        let message = json!({ "step": Hook::BeforeChecks, "response": state::response(Some(request), response) });
        edit_response(run, message, Some(response)).await;
    }
}

/// The last turn, which also comes when nothing was sent or nothing came back.
pub(crate) async fn finish(run: &mut SectionRun<'_>) {
    if has_hooks(run, Hook::Finish) {
        let mut response = run.outcome.response.take();
        let shown = response.as_ref().map(|response| state::response(run.outcome.request.as_ref(), response));
        let error = run.outcome.problems.iter().find(|it| it.is_error()).map(|it| &it.message);
        let message = json!({ "step": Hook::Finish, "response": shown, "error": error });
        edit_response(run, message, response.as_mut()).await;
        run.outcome.response = response;
    }
    run.plugins = None;
}

fn has_hooks(run: &SectionRun<'_>, step: Hook) -> bool {
    run.plugins.as_ref().is_some_and(|host| host.has_hooks(step))
}

async fn edit_request(run: &mut SectionRun<'_>, mut message: Value) -> Result<(), Vec<Problem>> {
    let shown = RequestState::of(run);
    let shown_variables = run.interpolator.captured.all();
    message["request"] = json!(shown);
    let changes = call(run, message, None).await.map_err(|problem| vec![problem])?;
    if let Some(edited) = changes.request.filter(|edited| *edited != shown) {
        edited.apply(&shown, &shown_variables, run);
    }
    Ok(())
}

async fn edit_response(run: &mut SectionRun<'_>, message: Value, response: Option<&mut Response>) {
    match (call(run, message, response.as_ref().map(|it| it.status)).await, response) {
        (Ok(Changes { status, status_text, body, .. }), Some(response)) => {
            response.status = status.unwrap_or(response.status);
            response.status_text = status_text.unwrap_or_else(|| response.status_text.clone());
            if let Some(body) = body {
                response.set_text(body);
            }
        }
        (Ok(_), None) => {}
        (Err(problem), _) => run.outcome.problems.push(problem),
    }
}

/// Takes over the logs, assertions and variables, and leaves the other changes to the caller.
async fn call(run: &mut SectionRun<'_>, mut message: Value, status: Option<u16>) -> Result<Changes, Problem> {
    let Some(host) = &mut run.plugins else { return Ok(Changes::default()) };
    message["variables"] = run.interpolator.captured.all().into();
    let mut effects = Effects::default();
    let ending = host.call(&message, &mut effects).await;
    let Effects { entries, mut changes } = effects;
    let status = status.map(|status| status.to_string());
    for ReportedEntry { passed, plugin, message, level, actual, expected, operator } in entries {
        let Some(passed) = passed else {
            run.outcome.logs.push(Log { level, message });
            continue;
        };
        // A plugin runs on a copy of the response, so what it reports is the only sign of what it has read.
        let shows_status = status.is_some() && actual.as_ref().map(json_text::plain) == status;
        let has_no_values = actual.is_none() && expected.is_none();
        run.outcome.checks.push(Check {
            span: host.place(&plugin),
            signals: if shows_status { vec![Signal::Status] } else { Vec::new() },
            reason: (!passed && has_no_values).then(|| format!("the plugin `{plugin}` found that it does not hold")),
            message,
            passed,
            actual: actual.as_ref().map(KeptValue::of),
            expected: expected.as_ref().map(KeptValue::of),
            operator,
            ..Check::default()
        });
    }
    let stopped = changes.stopped.take().map(|Stop { plugin, what }| {
        Problem::error(Code::PluginFailed, host.place(&plugin), format!("the plugin `{plugin}` {what}"))
            .with_subject(Subject::Plugin(plugin))
    });
    for (name, value) in changes.variables.drain(..) {
        run.capture(name, Some(value).filter(|it| !it.is_null()));
    }
    ending.and(stopped.map_or(Ok(changes), Err))
}
