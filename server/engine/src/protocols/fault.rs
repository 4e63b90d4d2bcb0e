//! A failure that a server reports inside an answer. It fails the section, unless an assertion has read that very thing.

use crate::run::Run;
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::Response;
use voiden_ls_model::response::Fault;
use voiden_ls_model::signal::Signal;

pub(crate) fn judge(run: &mut Run<'_>, response: &Response) {
    let outcome = &mut run.outcome;
    let is_read = |field| outcome.checks.iter().any(|check| check.signals.contains(&Signal::named(field)));
    let mut is_status_expected = is_read("status");
    if let Some(Fault { message, fields }) = &response.fault {
        if fields.iter().any(|field| is_read(field)) {
            is_status_expected |= fields.contains(&"status");
        } else {
            let help = format!("if that is expected, assert on `body.{}`", fields[0]);
            outcome.problems.push(Problem::error(Code::RequestFailed, run.plan.url.span, message).with_help(help));
        }
    }
    outcome.is_status_expected = is_status_expected;
}
