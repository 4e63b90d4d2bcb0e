//! A failure that a server reports inside an answer. It fails the section, unless an assertion tests that very thing.

use crate::Response;
use crate::exchange::Subject;
use crate::run::Run;
use crate::value_path::split_first;
use voiden_ls_format::{Code, Problem};

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(super) message: String,
    /// The members of the body or of an event, headers and status fields that tell of it. The first is of the body.
    pub(super) fields: &'static [&'static str],
}

pub(crate) fn judge(run: &mut Run<'_>, response: &Response) {
    let Some(Fault { message, fields }) = &response.fault else { return };
    let in_table = run.plan.assertions.iter().any(|it| fields.contains(&tested_by(&it.field.value).as_str()));
    // A script's assertion names no field, so its source has to tell.
    let in_script = run.outcome.checks.len() > run.plan.assertions.len()
        && run.plan.post_script.as_ref().is_some_and(|it| it.source().contains(&format!(".{}", fields[0])));
    let by_status = fields.contains(&"status") && run.outcome.checks.iter().any(|check| check.tests_status);
    if in_table || in_script || by_status {
        run.outcome.checks.iter_mut().for_each(|check| check.tests_status |= fields.contains(&"status"));
    } else {
        let help = format!("if that is expected, assert on `body.{}`", fields[0]);
        run.outcome.problems.push(Problem::error(Code::RequestFailed, run.plan.url.span, message).with_help(help));
    }
}

fn tested_by(field: &str) -> String {
    let step = |path| split_first(path).unwrap_or_default();
    match Subject::of(field) {
        Subject::ResponseHeader(name) => name.to_ascii_lowercase(),
        Subject::Response("body", path) => match step(path) {
            ("events", rest) => step(step(rest).1).0.to_owned(),
            (member, _) => member.to_owned(),
        },
        Subject::Response(root, _) => root.to_owned(),
        Subject::Status | Subject::RequestHeader(_) => String::new(),
    }
}
