use super::{Answer, Call, Effect, Tool, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_model::Found;
use voiden_ls_model::value_path::Matching;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadResult {
    run_id: String,
    /// Into a JSON body, as in items[0].id or items.length.
    path: Option<String>,
    /// In characters.
    offset: Option<usize>,
}

impl Tool for ReadResult {
    const NAME: &str = "read_result";
    const DESCRIPTION: &str = "Gives one JSON path or one page of the body of an earlier run. Sends nothing.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let run = session
            .run_by_id(&self.run_id)
            .ok_or("there is no such run; only recent ones are kept, so run it again")?;
        let response = run.outcome.response.as_ref().ok_or("that run got no response")?;
        let body = response.text().ok_or("that body is binary; the person can open it from their editor")?;
        // Masked before it is cut or walked, or a secret could be read in pieces.
        let mask = run.outcome.mask(false);
        let text = match &self.path {
            None => mask.body(body),
            Some(path) => {
                let masked = mask.body(body);
                let root = Found::in_text(&masked);
                let spellings = [Some(path.as_str()), path.strip_prefix("body"), path.strip_prefix('$')];
                let found = spellings.into_iter().flatten().find_map(|path| root.clone().find(path, Matching::Exact));
                let value = found.ok_or_else(|| format!("the body holds nothing at `{path}`; try a shorter path"))?;
                let json = if value.is_list() || value.is_object() {
                    value.text().into_owned()
                } else {
                    value.tree().to_string()
                };
                match json {
                    short if short.len() <= BODY_LIMIT && self.offset.is_none() => {
                        return Ok(json!({ "value": value.tree() }).into());
                    }
                    long => long,
                }
            }
        };
        let (offset, total) = (self.offset.unwrap_or(0), text.chars().count());
        let page: String = text.chars().skip(offset).take(BODY_LIMIT).collect();
        let next_offset = Some(offset.saturating_add(BODY_LIMIT)).filter(|next| *next < total);
        Ok(without_nulls(json!({ "text": page, "nextOffset": next_offset, "totalChars": total })).into())
    }
}
