//! `voiden.showResponse`, `voiden.compareResponse` and `voiden.copyAsCurl`: the commands that only open a page.

use super::{Answer, Call, Failure, pages, viewer};
use crate::locator::Locator;
use crate::uri;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
use tower_lsp_server::ls_types::Uri;
use voiden_ls_analysis::Run;
use voiden_ls_ide as ide;
use voiden_ls_model::Response;

fn latest_run(call: &Call<'_>) -> Result<Arc<Run>, Failure> {
    let run = call.view.latest_runs().remove(&call.section()?);
    Ok(run.ok_or("This section has not been run in the selected environment.")?)
}

pub(super) async fn response(call: &Call<'_>) -> Answer {
    let run = latest_run(call)?;
    pages::start_afresh(call);
    Ok(json!({ "responseUri": runs(call, &[run], false).await? }))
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

/// Shows that a section has begun, so that an earlier response is not taken for its own.
pub(super) async fn running(call: &Call<'_>, title: &str) {
    if call.has_viewer() {
        call.show_in_viewer(json!({ "kind": "running", "title": title, "uri": call.arguments.uri })).await;
    } else {
        pages::update(call, &format!("# Running {title}…\n")).await;
    }
}

/// Gives the page, if they are shown in one.
pub(super) async fn runs(call: &Call<'_>, runs: &[Arc<Run>], is_cancelled: bool) -> Result<Option<Uri>, String> {
    if call.has_viewer() {
        call.show_in_viewer(viewer::finished(call, runs, is_cancelled)).await;
        return Ok(None);
    }
    if runs.is_empty() {
        return Ok(pages::update(call, "# Cancelled\n").await);
    }
    let is_about_section = !call.arguments.choice.is_empty() || call.arguments.line.is_some();
    let compose = |folder: &Path| {
        let save = |run: &Run, response: &Response| {
            let path = folder.join(format!("body-{}.{}", run.id, response.file_extension()));
            pages::save_body(response, &path)?;
            Ok(uri::spelling(&Locator::new(call.connection, None).uri(&path)).to_string())
        };
        ide::response_page(
            runs,
            runs.last().filter(|_| is_about_section),
            call.connection.session.reveals_secrets(),
            &save,
        )
    };
    pages::open(call, compose).await
}
