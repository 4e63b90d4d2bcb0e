//! Calls a tool, reads a resource or gets a prompt of an MCP server. Without a name, it lists them.

mod client;
mod operation;
mod routing;
mod sessions;
mod stream;

pub(crate) use sessions::Sessions;

use super::{Link, Shaping, json_object};
use crate::auth::discovered::{self, Login};
use client::{Answer, Error};
use http::Method;
use serde_json::{Value, json};
use std::time::Instant;
use voiden_ls_format::Problem;
use voiden_ls_model::plan::protocol::{Capability, Mcp};
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::{Request, Response, json_text};

pub(super) fn shape(call: &Mcp, request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem> {
    let Capability { name, parameter, verb, .. } = call.capability;
    let mut message = json!({ "method": format!("{name}s/list"), "params": {} });
    if let Some(target) = shaping.texts.first() {
        message = json!({ "method": format!("{name}s/{verb}"), "params": { *parameter: target } });
        if *name != "resource" {
            message["params"]["arguments"] = json_object(request, shaping.plan, "`args`")?;
        }
    }
    request.method = Method::POST;
    request.payload = Payload::text(message.to_string());
    request.set_header("Content-Type", "application/json");
    request.default_header("Accept", "application/json, text/event-stream");
    request.default_header("Accept-Encoding", "identity");
    Ok(())
}

pub(super) async fn perform(call: &Mcp, mut link: Link<'_>) -> Result<Response, Problem> {
    let (plain, started) = (link.request.clone(), Instant::now());
    let uses_login = link.scheme.is_none() && plain.header("authorization").is_none();
    let answer = if uses_login {
        perform_with_login(&plain, &mut link).await
    } else {
        operation::perform(plain.clone(), &mut link).await
    };
    let duration = started.elapsed();
    let (mut response, members) = match answer {
        Ok((head, result)) => (Response { server_error: tool_error(&result), ..head }, result),
        Err(Error::Refused(head, error)) => refusal(*head, &error, &plain, uses_login, &mut link).await,
        Err(Error::Failed(problem)) => return Err(problem),
    };
    let mut body = json!({ "operation": call.operation() });
    json_text::merge(&mut body, members);
    response.set_text(body.to_string());
    Ok(Response { duration, ..response })
}

/// Sends the token of the last login, and tries again with each further one that a refusal leads to.
async fn perform_with_login(plain: &Request, link: &mut Link<'_>) -> Answer {
    let mut login = Login::resume(plain, &mut link.wire, link.place).await?;
    loop {
        let mut request = plain.clone();
        if let Some(token) = login.access_token() {
            request.set_header("Authorization", format!("Bearer {token}"));
        }
        let answer = operation::perform(request, link).await;
        let Err(Error::Refused(head, _)) = &answer else { return answer };
        if !login.renew(head, &mut link.wire).await? {
            return answer;
        }
    }
}

fn tool_error(result: &Value) -> Option<ServerError> {
    let text = result["content"][0]["text"].as_str().unwrap_or("it gave no reason");
    (result["isError"] == true)
        .then(|| ServerError { message: format!("the tool failed: {text}"), fields: &["isError"] })
}

/// The response for a request that the server has refused. As in Voiden, the status is 0 and the body says why.
async fn refusal(
    head: Response,
    error: &Value,
    plain: &Request,
    uses_login: bool,
    link: &mut Link<'_>,
) -> (Response, Value) {
    let mut reason = match error["message"].as_str() {
        Some(message) => format!("MCP error {}: {message}", error["code"]),
        None => format!("the MCP server answered {} {}", head.status, head.status_text),
    };
    let mut members = json!({ "error": reason, "authRequired": head.status == 401, "httpStatus": head.status });
    if let Some(code) = error.get("code") {
        members["code"] = code.clone();
    }
    if discovered::asks_for_login(&head) {
        if let Some(page) = discovered::login_page(plain, &head, &mut link.wire, link.place).await {
            members["authorizeUrl"] = page.into();
        }
        if uses_login {
            reason += "; add an `auth` block, or have a person log in with `voiden-ls run --login`";
        }
    }
    let server_error =
        Some(ServerError { message: reason, fields: &["error", "code", "authRequired", "httpStatus", "status"] });
    (Response { status: 0, status_text: "MCP request failed".to_owned(), server_error, ..head }, members)
}
