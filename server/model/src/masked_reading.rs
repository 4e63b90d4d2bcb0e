//! Follows a path in a response for someone who must not see its secrets.
//!
//! All is masked before it is walked or cut, or a secret could be read in pieces.

use crate::exchange::Exchange;
use crate::field::{Field, field_error};
use crate::query::{Query, Surroundings, TIME_LIMIT};
use crate::value_path::{Matching, split_first};
use crate::{Found, Outcome};
use serde_json::Value;
use std::time::Instant;
use voiden_ls_format::Problem;

const BINARY: &str = "that body is binary; the person can open it from their editor";

impl Outcome {
    /// The body with its secrets masked. An error says why there is no text.
    pub fn masked_body(&self) -> Result<String, String> {
        Ok(self.mask(false).body(self.exchange()?.response.text().ok_or(BINARY)?))
    }

    /// As JSON text, what the field of an assertion selects: its one value, or a list of its items. A member of the body
    /// comes before a field of the same name.
    pub fn selection(&self, path: &str, reveal_secrets: bool) -> Result<String, String> {
        let query = Query::parse(path).map_err(|error| error.to_string())?;
        let response = self.exchange()?.response;
        // A token's claims are no secret, and cannot be read through its mask. A filter could test a guess at one.
        let is_unmasked = reveal_secrets || (query.reads_token() && !query.path.has_filter());
        let body = response.text().map(|text| if is_unmasked { text.to_owned() } else { self.mask(false).body(text) });
        let (steps, head) = match body.as_deref().and_then(|body| head_in_body(&query, body)) {
            Some((steps, head)) => (Some(steps), Some(head)),
            None => match Field::of(query.path.head) {
                Field::Response("body", _) if body.is_none() => return Err(BINARY.to_owned()),
                Field::Response("body", steps) => {
                    (Some(steps), body.as_deref().and_then(|body| Found::in_text(body).find(steps, Matching::Exact)))
                }
                field => (None, self.field(field, &query, is_unmasked)?.map(Found::from)),
            },
        };
        let mut secrets = self.secrets.clone();
        let mut around = Surroundings {
            body: body.as_deref().filter(|_| steps.is_some()),
            starts_at_body: steps == Some(""),
            is_html: response.is_html(),
            matching: Matching::Exact,
            deadline: Instant::now() + TIME_LIMIT,
            secrets: &mut secrets,
        };
        let mut selection = query.select(head, &mut around)?;
        let found = match query.is_plain() {
            true => selection.items.pop().and_then(|item| item.value),
            // A step may have decoded a secret that the first mask could not see.
            false => selection
                .to_value(usize::MAX)
                .map(|value| if reveal_secrets { value } else { secrets.mask().value(&value) }.into()),
        };
        let found = found.ok_or_else(|| format!("the response holds nothing at `{path}`; try a shorter path"))?;
        Ok(if found.is_list() || found.is_object() { found.text().into_owned() } else { found.tree().to_string() })
    }

    fn exchange(&self) -> Result<Exchange<'_>, String> {
        if let Some((request, response)) = self.request.as_ref().zip(self.response.as_ref()) {
            return Ok(Exchange { request, response });
        }
        let error = self.problems(false).into_iter().find(Problem::is_error);
        Err(format!("that run got no response: {}", error.map_or_else(|| self.summary(), |it| it.to_string())))
    }

    /// A field outside the body.
    fn field(&self, field: Field<'_>, query: &Query<'_>, is_unmasked: bool) -> Result<Option<Value>, String> {
        if let Some((message, help)) = field_error(query.path.head) {
            return Err(format!("{message}; {help}"));
        }
        if matches!(field, Field::Response("requestMeta", _)) {
            return Err("for the request, pass detail: \"full\" and no path".to_owned());
        }
        let (Exchange { request, response }, mask) = (self.exchange()?, self.mask(is_unmasked));
        let (mut request, mut response) = (request.clone(), response.clone());
        for (name, value) in request.headers.iter_mut().chain(&mut response.headers) {
            *value = mask.header(name, value);
        }
        Ok(Exchange { request: &request, response: &response }.subject(field).map(|found| mask.value(&found.tree())))
    }
}

/// The plain start of the path as steps into the body, and the value that they lead to.
fn head_in_body<'q, 'b>(query: &Query<'q>, body: &'b str) -> Option<(&'q str, Found<'b>)> {
    let (root, steps) = (Found::in_text(body), query.path.head_in_body());
    let find = |steps| Some((steps, root.clone().find(steps, Matching::Exact)?));
    // As in an assertion, `body` is the body itself. A member of that name is still found where that leads nowhere.
    let after_body =
        split_first(steps).filter(|(first, _)| *first == "body" && steps == query.path.head).map(|(_, rest)| rest);
    match after_body {
        Some(rest) if query.is_plain() => find(steps).or_else(|| find(rest)),
        _ => after_body.and_then(find).or_else(|| find(steps)),
    }
}
