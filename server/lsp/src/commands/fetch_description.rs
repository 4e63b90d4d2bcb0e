//! `voiden.fetchDescription`: the description of a section from its URL, or a GraphQL schema from its endpoint.

use super::{Answer, Call};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;
use voiden_ls_analysis::contract::Link;
use voiden_ls_format::Kind;

pub(super) async fn execute(call: &Call<'_>) -> Answer {
    let Call { connection, view, .. } = call;
    // The link of an inherited file is in a section with no request.
    let index = match call.line().and_then(|line| view.sections_at(line.start).next()) {
        Some((index, _)) => index,
        None => call.section()?,
    };
    let section = &view.sections[index];
    if section.request().is_some_and(|request| request.is(Kind::GraphQl)) {
        connection.runner.introspect(view, index).await?;
    } else {
        let link = Link::of(view, section).ok_or("that section has no `openapispecLink` and no GraphQL query")?;
        connection.runner.fetch_description(view, &link, true).await?;
    }
    connection.refresh_all();
    call.tell(MessageType::INFO, "Fetched. Requests are now checked against it.");
    Ok(json!({ "fetched": true }))
}
