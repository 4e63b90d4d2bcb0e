//! Runs a `pre_script` or `post_script` and returns what it did as plain data.
//!
//! Every runtime reports the same [`event::ScriptEvent`]s as the script goes, so what came before an error or a timeout
//! is kept. Nothing here writes to our own standard output or to the variable store.

mod child;
mod edits;
mod embedded;
mod event;
mod limits;
mod long_integers;
mod model;
mod operators;
mod recorder;
mod sandbox;
mod syntax;
mod view;
mod workers;

pub use child::process::ProcessGroup;
pub use limits::DEFAULT_TIME_LIMIT;
pub use model::{Assertion, Effects, Host, Input, NeedsTrust, Pair, Request, Response, ScriptError};
pub use sandbox::{Logs, Progress, Running, Sandbox};
pub use syntax::syntax_error;
pub use voiden_ls_model::script::{Language, Log, Script};

use child::Interpreter;
use embedded::Attempt;

/// Runs `script`. Dropping the future stops it, along with every process it started.
pub async fn run(script: &Script, input: &Input, host: &Host) -> Result<Effects, NeedsTrust> {
    if script.is_blank() {
        return Ok(Effects { request: input.request.clone(), response: input.response.clone(), ..Effects::default() });
    }
    let (interpreter, reason) = match script.language {
        Language::JavaScript => match embedded::run(&script.source, input, host.time_limit).await {
            Attempt::Ran(recorder) => return Ok(recorder.into_effects(script, input)),
            Attempt::NeedsNode { feature } => (Interpreter::Node, Some(format!("uses `{feature}`"))),
        },
        Language::Python => (Interpreter::Python, None),
        Language::Shell => (Interpreter::Bash, None),
    };
    if !host.trusted {
        return Err(NeedsTrust { interpreter: interpreter.name(), reason });
    }
    let recorder = child::run(interpreter, reason.as_deref(), &script.source, input, host).await;
    Ok(recorder.into_effects(script, input))
}
