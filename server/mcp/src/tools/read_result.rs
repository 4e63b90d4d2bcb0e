use super::results::{Detail, Results};
use super::{Answer, Call, Effect, Tool, without_nulls};
use crate::budget::{self, CONTENT_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_analysis::record::described_shape;
use voiden_ls_model::Found;

/// A shape is worked out from a tree, which takes many times the memory of its text.
const MAX_SHAPED_MIB: usize = 16;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadResult {
    run_id: String,
    /// As in an assertion: body.items[?@.name=='B'].id, body.items | count, header.link.
    path: Option<String>,
    /// Give members and types instead of values.
    shape: Option<bool>,
    /// With full, the whole result: request, headers and assertions.
    detail: Option<Detail>,
    /// In characters.
    offset: Option<usize>,
}

impl Tool for ReadResult {
    const NAME: &str = "read_result";
    const DESCRIPTION: &str = "Gives one path or one page of the body of anybody's earlier run. Sends nothing.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let run =
            session.run_by_id(&self.run_id).ok_or("there is no such run; list_runs has those that are still kept")?;
        let (path, wants_shape) = (self.path.filter(|path| !path.is_empty()), self.shape == Some(true));
        if self.detail == Some(Detail::Full) {
            if path.is_some() || wants_shape || self.offset.is_some_and(|offset| offset > 0) {
                return Err("pass either detail, or path, shape and offset".into());
            }
            let mut results = Results::new(session, Detail::Full);
            results.add_run(&run, None);
            return Ok(results.within_budget().0.remove(0).into());
        }
        let mut text = match &path {
            Some(path) => run.outcome.selection(path, false)?,
            None => run.outcome.masked_body()?,
        };
        let fits = |text: &str| self.offset.is_none() && text.len() <= BODY_LIMIT;
        if wants_shape {
            if text.len() > MAX_SHAPED_MIB << 20 {
                return Err(format!(
                    "a shape is given for at most {MAX_SHAPED_MIB} MiB; add a path, such as body[:100]"
                )
                .into());
            }
            let (shape, items) = described_shape(&text).ok_or("that body is not JSON; leave out shape to read it")?;
            if fits(&shape) {
                return Ok(without_nulls(json!({ "shape": shape, "items": items })).into());
            }
            text = shape;
        } else if path.is_some() && fits(&text) {
            return Ok(json!({ "value": Found::in_text(&text).tree() }).into());
        }
        let (offset, total) = (self.offset.unwrap_or(0), text.chars().count());
        let page: String = text.chars().skip(offset).take(BODY_LIMIT).collect();
        let page = budget::start_of(&page, CONTENT_BYTES);
        let next_offset = Some(offset.saturating_add(page.chars().count())).filter(|next| *next < total);
        Ok(without_nulls(json!({ "text": page, "nextOffset": next_offset, "totalChars": total })).into())
    }
}
