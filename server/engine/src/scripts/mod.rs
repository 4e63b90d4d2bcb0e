//! Runs the scripts of a section, each with the interface that it was written for.

mod edits;
mod imported;
mod native;
mod probes;
mod reads;

pub(crate) use edits::{Edits, request_for_script};

use crate::run::{Network, SectionRun};
use voiden_ls_format::Problem;
use voiden_ls_model::exchange::Exchange;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::{Request, Response};
use voiden_ls_script::{Language, NeedsTrust};

/// The scripts that run in one go: a single one for `voiden`, or all that follow each other for another client.
fn groups(blocks: &[ScriptBlock]) -> impl Iterator<Item = &[ScriptBlock]> {
    blocks.chunk_by(|one, next| one.dialect.is_some() && one.dialect == next.dialect)
}

pub(crate) async fn run_before(run: &mut SectionRun<'_>, network: &Network) -> Result<(), Vec<Problem>> {
    // Asked now, so that a request is not sent only for its checks to be refused.
    for block in run.plan.scripts_after().iter().filter(|block| block.script.language != Language::JavaScript) {
        let interpreter = if block.script.language == Language::Python { "Python" } else { "bash" };
        native::ask_for_trust(run, block, &NeedsTrust { interpreter, reason: None }).await.map_err(|it| vec![it])?;
    }
    let blocks = run.plan.scripts_before().to_vec();
    for group in groups(&blocks) {
        match group[0].dialect {
            _ if run.outcome.skip.is_some() => {}
            Some(dialect) => Box::pin(imported::run(run, network, dialect, group, None)).await?,
            None => native::run_before(run, &group[0]).await.map_err(|problem| vec![problem])?,
        }
    }
    Ok(())
}

/// A script that fails does not keep the later ones from running.
pub(crate) async fn run_after(
    run: &mut SectionRun<'_>,
    network: &Network,
    request: &Request,
    response: &mut Response,
) -> Result<(), Vec<Problem>> {
    let (blocks, mut problems) = (run.plan.scripts_after().to_vec(), Vec::new());
    for group in groups(&blocks) {
        if let Some(dialect) = group[0].dialect {
            let ran = Box::pin(imported::run(run, network, dialect, group, Some(Exchange { request, response })));
            problems.extend(ran.await.err().unwrap_or_default());
        } else {
            problems.extend(native::run_after(run, &group[0], response).await.err());
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
