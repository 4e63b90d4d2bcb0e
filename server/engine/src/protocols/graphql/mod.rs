//! GraphQL: a query or mutation is one POST, and a subscription a WebSocket.

mod subscription;

use super::{Link, Shaping, json_object, rest};
use serde_json::{Value, json};
use voiden_ls_format::{Code, Problem, Text};
use voiden_ls_model::plan::protocol::{self, GraphQl};
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::{Request, Response, json_text};

pub(super) fn shape(call: &GraphQl, request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem> {
    let Shaping { plan, texts, url_scheme, .. } = shaping;
    let mut body = if plan.is_body_rewritten {
        json_object(request, plan, "the body that the script wrote")?
    } else {
        json!({ "query": texts[0], "variables": json_object(request, plan, "`gqlvariables`")? })
    };
    let operations = protocol::operations(body["query"].as_str().unwrap_or_default());
    let wanted = if plan.is_body_rewritten { body["operationName"].as_str() } else { texts.get(1).map(|it| &**it) };
    let operation = operations.iter().find(|it| wanted.is_none() || it.name.as_deref() == wanted);
    if let Some((name, None)) = wanted.map(|name| (name, operation)) {
        let written = Text::new(name, call.operation_name.as_ref().unwrap_or(&call.query).span);
        let names: Vec<&str> = operations.iter().filter_map(|it| it.name.as_deref()).collect();
        let problem = Problem::error(Code::InvalidGraphql, written.span, format!("there is no operation `{name}`"));
        return Err(problem.with_choices(&written, names));
    }
    if let Some(name) = operation.and_then(|it| it.name.as_deref()) {
        body["operationName"] = name.into();
    }
    if operation.is_some_and(|it| it.is_subscription) || url_scheme.starts_with("ws") {
        subscription::shape(request, body.to_string());
    } else {
        request.payload = Payload::text(body.to_string());
        request.remove_header("content-length");
        request.default_header("Content-Type", "application/json");
    }
    Ok(())
}

pub(super) async fn perform(mut link: Link<'_>) -> Result<Response, Problem> {
    if !link.request.payload.messages.is_empty() {
        return subscription::perform(link).await;
    }
    let response = rest::send(&mut link).await?;
    let server_error = if response.events.is_none() { error_of(&response) } else { None };
    // A status outside 200-399 tells of the same failure.
    let fields: &[&str] = if response.status < 400 { &["errors"] } else { &["errors", "status"] };
    Ok(Response { server_error: server_error.map(|server_error| ServerError { fields, ..server_error }), ..response })
}

fn error_of(response: &Response) -> Option<ServerError> {
    // As from a login page in front of the server. Another status speaks for itself.
    if response.status == 200 && !response.is_json() && !response.content_type().starts_with("multipart/") {
        return Some(ServerError {
            message: "the answer is not JSON, so it is no GraphQL response".to_owned(),
            fields: &["errors"],
        });
    }
    error_in(&response.root().member("errors")?.tree())
}

fn error_in(errors: &Value) -> Option<ServerError> {
    let (first, others) = match errors {
        Value::Array(list) => list.split_first()?,
        Value::Object(members) if !members.is_empty() => (errors, &[][..]),
        Value::String(text) if !text.is_empty() => (errors, &[][..]),
        _ => return None,
    };
    let text = json_text::plain(first.get("message").unwrap_or(first));
    let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    Some(ServerError { message: format!("GraphQL error: {text}{more}"), fields: &["errors"] })
}
