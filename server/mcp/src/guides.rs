//! The skills as resources, for hosts that they are not installed in.

use rmcp::ErrorData;
use rmcp::model::{Resource, ResourceContents};
use voiden_ls_skills::Guide;
use voiden_ls_store::Session;

const MARKDOWN: &str = "text/markdown";

fn guides(session: &Session) -> Result<impl Iterator<Item = (String, Guide)>, ErrorData> {
    let state = &session.store.state;
    let plugins = state.plugins().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    let guides =
        voiden_ls_skills::guides(|id| plugins.is_enabled(id), &state.plugin_store().guides(&plugins)).into_iter().rev();
    Ok(guides.map(|guide| (format!("skill://{}", guide.path), guide)))
}

pub(crate) fn list(session: &Session) -> Result<Vec<Resource>, ErrorData> {
    let resource = |(uri, guide): (String, Guide)| {
        Resource::new(uri, guide.path).with_description(guide.summary).with_mime_type(MARKDOWN)
    };
    Ok(guides(session)?.map(resource).collect())
}

pub(crate) fn read(session: &Session, uri: &str) -> Result<ResourceContents, ErrorData> {
    let found = guides(session)?.find(|(known, _)| known == uri);
    let missing =
        || ErrorData::resource_not_found(format!("there is no `{uri}`"), Some(serde_json::json!({ "uri": uri })));
    let (uri, guide) = found.ok_or_else(missing)?;
    Ok(ResourceContents::text(guide.text, uri).with_mime_type(MARKDOWN))
}
