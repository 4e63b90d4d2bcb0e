use super::{Answer, Call, Effect, Tool, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::time::Instant;
use voiden_ls_analysis::BODY_LIMIT;
use voiden_ls_model::query::{Query, Surroundings, TIME_LIMIT};
use voiden_ls_model::value_path::{Matching, split_first};
use voiden_ls_model::{Found, Secrets};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReadResult {
    run_id: String,
    /// As in items[0].id, items[?@.name=='B'].id, items | count or body | xpath //id.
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
                // A token's claims are no secret, and cannot be read through its mask.
                let reads_token = Query::parse(path).is_ok_and(|query| query.reads_token());
                let masked = if reads_token { body.to_owned() } else { mask.body(body) };
                let value = select(path, &masked, response.is_html(), &run.outcome.secrets)?;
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

/// What a path selects in a body that is masked already: its one value, or a list of its items.
fn select<'a>(path: &str, body: &'a str, is_html: bool, secrets: &Secrets) -> Result<Found<'a>, String> {
    let query = Query::parse(path).map_err(|error| error.to_string())?;
    let (root, steps) = (Found::in_text(body), query.path.head_in_body());
    let after_body = split_first(steps).filter(|(first, _)| *first == "body").map(|(_, rest)| rest);
    // As in an assertion, `body` is the body itself. A member of that name is still found where that leads nowhere.
    let find = |steps| Some((steps, root.clone().find(steps, Matching::Exact)?));
    let after_body = after_body.filter(|_| steps == query.path.head);
    let (steps, head) = match after_body {
        Some(_) if query.is_plain() => find(steps).or_else(|| find(after_body?)),
        _ => after_body.and_then(find).or_else(|| find(steps)),
    }
    .unzip();
    let mut secrets = secrets.clone();
    let mut around = Surroundings {
        body: Some(body),
        starts_at_body: steps == Some(""),
        is_html,
        matching: Matching::Exact,
        deadline: Instant::now() + TIME_LIMIT,
        secrets: &mut secrets,
    };
    let mut selection = query.select(head, &mut around)?;
    let found = match query.is_plain() {
        true => selection.items.pop().and_then(|item| item.value),
        // A step may have decoded a secret that the body's mask could not see.
        false => selection.to_value(usize::MAX).map(|value| secrets.mask().value(&value).into()),
    };
    found.ok_or_else(|| format!("the body holds nothing at `{path}`; try a shorter path"))
}
