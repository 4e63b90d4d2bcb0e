//! `voiden.import`: another client's files, into a folder.

use super::{Answer, Call};
use serde::Deserialize;
use serde_json::json;
use std::path::PathBuf;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_format::quoted_list;
use voiden_ls_store::import::{Format, Import};

/// A relative path starts at the editor's root.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ImportArguments {
    format: String,
    paths: Vec<PathBuf>,
    into: Option<PathBuf>,
    data: Option<PathBuf>,
}

pub(super) async fn execute(call: &Call<'_>) -> Answer {
    let ImportArguments { format, paths, into, data } = &call.arguments.import;
    let format = Format::named(format)
        .ok_or_else(|| format!("give one of {} as the `format`", quoted_list(Format::ALL.map(Format::name))))?;
    let into = into
        .clone()
        .filter(|_| !paths.is_empty())
        .ok_or("name the `paths` to import, and the folder to import `into`")?;
    let session = &call.connection.session;
    let folder = session.root().join(&into);
    let summary = session.import(&Import { format, paths: paths.clone(), into, data: data.clone() }).await?;
    call.tell(MessageType::INFO, &summary);
    let files: Vec<PathBuf> = summary.files.iter().map(|name| folder.join(name)).collect();
    Ok(json!({ "requests": summary.request_count, "files": files, "summary": summary.to_string() }))
}
