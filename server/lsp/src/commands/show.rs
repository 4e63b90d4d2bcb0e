//! `voiden.showResponse`, `voiden.compareResponse` and `voiden.copyAsCurl`: the commands that only open a page.

use super::{Answer, Call, Failure, pages};
use serde_json::json;
use std::io;
use std::sync::Arc;
use tower_lsp_server::ls_types::Uri;
use voiden_ls_analysis::Run;
use voiden_ls_ide as ide;

fn latest_run(call: &Call<'_>) -> Result<Arc<Run>, Failure> {
    let run = call.view.latest_runs().remove(&call.section()?);
    Ok(run.ok_or("This section has not been run in the selected environment.")?)
}

pub(super) async fn response(call: &Call<'_>) -> Answer {
    let run = latest_run(call)?;
    Ok(json!({ "responseUri": runs(call, vec![run]).await? }))
}

pub(super) async fn comparison(call: &Call<'_>) -> Answer {
    let recorded = call.view.recorded(&call.view.sections[call.section()?]).and_then(|block| block.node.clone());
    let recorded = recorded.ok_or("This section has no recorded response; use \"Record result\" first.")?;
    let run = latest_run(call)?;
    Ok(json!({ "responseUri": pages::open(call, move |_| Ok(ide::comparison_page(&recorded, &run))).await? }))
}

/// LSP has no clipboard, so an editor without our plugin gets a page to copy from.
pub(super) async fn curl_command(call: &Call<'_>) -> Answer {
    let index = call.section()?;
    let text = ide::curl_command(&call.view, index, &call.connection.runner.preview(&call.view, index))?;
    let page = ide::fenced("sh", &text) + "\n";
    Ok(json!({ "text": text, "responseUri": pages::open(call, move |_| Ok(page)).await? }))
}

pub(super) async fn runs(call: &Call<'_>, runs: Vec<Arc<Run>>) -> Result<Option<Uri>, String> {
    let reveal_secrets = call.connection.session.reveals_secrets();
    let compose = move |folder: &std::path::Path| {
        let page = |(number, run): (usize, &Arc<Run>)| {
            let name = format!(
                "body-{}.{}",
                number + 1,
                run.outcome.response.as_ref().map_or("bin", |it| it.file_extension())
            );
            ide::response_page(run, reveal_secrets, |body| pages::save(folder, &name, body))
        };
        Ok(runs.iter().enumerate().map(page).collect::<io::Result<Vec<_>>>()?.join("\n"))
    };
    pages::open(call, compose).await
}
