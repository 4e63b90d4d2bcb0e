//! Calls a tool, reads a resource or gets a prompt of an MCP server. Without a name, it lists them.

mod client;

use super::{Call, Fault, Link, Shaping, json_object};
use crate::auth::{PENDING, Step, discovered};
use crate::payload::Payload;
use crate::plan::Body;
use crate::request::Request;
use crate::{Plan, Response, json_text};
use client::{Client, Error, Session};
use http::Method;
use parking_lot::Mutex;
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;
use voiden_ls_format::{Code, Node, Problem, Text};
use voiden_ls_project::Section;

const MAX_SESSIONS: usize = 256;
const MAX_PAGES: usize = 100;

#[derive(Debug)]
struct Capability {
    name: &'static str,
    /// The attribute that names one, and the parameter that it becomes.
    attr: &'static str,
    parameter: &'static str,
    verb: &'static str,
}

static CAPABILITIES: [Capability; 3] = [
    Capability { name: "tool", attr: "toolName", parameter: "name", verb: "call" },
    Capability { name: "resource", attr: "resourceUri", parameter: "uri", verb: "read" },
    Capability { name: "prompt", attr: "promptName", parameter: "name", verb: "get" },
];

/// By a hash of the project, the URL and the credentials.
#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<Vec<u8>, Session>>);

/// Its arguments are the plan's body.
#[derive(Debug)]
struct Mcp {
    capability: &'static Capability,
    target: Option<Text>,
}

pub(super) fn read(section: &Section, block: &Node, plan: &mut Plan) -> Option<Arc<dyn Call>> {
    let operation = block.is("mcp-connection").then(|| block.child("mcpoperation"))?;
    let mut capability = &CAPABILITIES[0];
    if let Some(written) = operation.and_then(|it| it.attr("capabilityType")) {
        match CAPABILITIES.iter().find(|it| it.name.eq_ignore_ascii_case(&written.value)) {
            Some(named) => capability = named,
            None => plan.problems.push(
                Problem::warning(Code::InvalidBlock, written.span, format!("`{}` is taken for `tool`", written.value))
                    .with_choices(&written, CAPABILITIES.iter().map(|it| it.name)),
            ),
        }
    }
    let target = operation.and_then(|it| it.attr(capability.attr));
    let other = CAPABILITIES.iter().find_map(|it| Some((it, operation?.attr(it.attr)?))).filter(|_| target.is_none());
    plan.problems.extend(other.map(|(other, name)| {
        let message = format!("`{}` has no effect, so this only lists the {}s", other.attr, capability.name);
        Problem::warning(Code::IgnoredContent, name.span, message)
            .with_help(format!("set `capabilityType` to `{}`, or remove it", other.name))
    }));
    let takes_arguments = target.is_some() && capability.name != "resource";
    plan.body = Body::from_attr(operation.filter(|_| takes_arguments), "args", &mut plan.problems);
    plan.problems.extend(Body::unsent(section, "an MCP call takes its values from `args`"));
    Some(Arc::new(Mcp { capability, target }))
}

impl Call for Mcp {
    fn protocol(&self, _: bool) -> &'static str {
        "mcp"
    }

    fn templates(&self) -> Vec<&Text> {
        self.target.iter().collect()
    }

    fn shape(&self, request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem> {
        let Capability { name, parameter, verb, .. } = self.capability;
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

    fn perform<'a>(&'a self, mut link: Link<'a>) -> Step<'a, Response> {
        Box::pin(async move {
            let (plain, started) = (link.request.clone(), Instant::now());
            let uses_login = link.scheme.is_none() && plain.header("authorization").is_none();
            let mut token = match uses_login {
                true => discovered::kept_token(&plain, None, &mut link.wire, link.place).await?,
                false => None,
            };
            let mut answer = self.attempt(&plain, token.as_deref(), &mut link).await;
            if uses_login
                && let Err(Error::Refused(head, _)) = &answer
                && head.status == 401
            {
                token = discovered::another_token(&plain, head, token.as_deref(), &mut link.wire, link.place).await?;
                if token.is_some() {
                    answer = self.attempt(&plain, token.as_deref(), &mut link).await;
                }
            }
            let duration = started.elapsed();
            let (mut response, members) = match answer {
                Ok((head, result)) => (Response { fault: tool_error(&result), ..head }, result),
                Err(Error::Refused(head, error)) => refusal(*head, &error, &plain, uses_login, &mut link).await,
                Err(Error::Failed(problem)) => return Err(problem),
            };
            let mut body = json!({ "operation": self.operation() });
            json_text::merge(&mut body, members);
            response.set_text(body.to_string());
            Ok(Response { duration, ..response })
        })
    }
}

impl Mcp {
    /// Voiden's name for it.
    fn operation(&self) -> String {
        let Capability { name, verb, .. } = self.capability;
        if self.target.is_some() { format!("{verb}_{name}") } else { format!("list_{name}s") }
    }

    async fn attempt(
        &self,
        plain: &Request,
        token: Option<&str>,
        link: &mut Link<'_>,
    ) -> Result<(Response, Value), Error> {
        let mut plain = plain.clone();
        token.iter().for_each(|token| plain.set_header("Authorization", format!("Bearer {token}")));
        let key = session_key(&plain, link);
        let sessions = &link.wire.engine.mcp_sessions.0;
        let kept = key.as_ref().and_then(|key| sessions.lock().get(key).cloned());

        let mut client = Client { link, plain, session: Session::default() };
        if let Some(session) = kept {
            client.session = session;
            match self.ask(&mut client).await {
                Err(Error::Refused(head, _)) if head.status == 404 && client.session.id.is_some() => {}
                // Many servers answer 400 for a session that they have lost. The next run then starts a new one.
                Err(Error::Refused(head, error)) if head.status >= 400 => {
                    sessions.lock().retain(|other, _| Some(other) != key.as_ref());
                    return Err(Error::Refused(head, error));
                }
                answer => return answer,
            }
        }
        client.initialize().await?;
        if let Some(key) = key {
            let mut sessions = sessions.lock();
            if sessions.len() >= MAX_SESSIONS {
                sessions.clear();
            }
            sessions.insert(key, client.session.clone());
        }
        self.ask(&mut client).await
    }

    async fn ask(&self, client: &mut Client<'_, '_>) -> Result<(Response, Value), Error> {
        let message: Value =
            serde_json::from_str(client.plain.payload.summary.as_deref().unwrap_or_default()).unwrap_or_default();
        let method = message["method"].as_str().unwrap_or_default();
        let (head, mut result) = client.request(method, message["params"].clone()).await?;
        if result["resultType"] == "input_required" {
            let help = "call it from a client that can ask a person";
            return Err(client.failed("the server asks for more input, which a file cannot give", help).into());
        }
        let list = format!("{}s", self.capability.name);
        for _ in 1..MAX_PAGES {
            let Some(cursor) = result["nextCursor"].as_str().filter(|_| self.target.is_none()) else { break };
            let (_, mut page) = client.request(method, json!({ "cursor": cursor })).await?;
            let items = [&result, &page].into_iter().filter_map(|it| it[&list].as_array()).flatten();
            page[&list] = items.cloned().collect();
            result = page;
        }
        Ok((head, result))
    }
}

/// Nothing for a credential that is made for each request, since that does not tell whose it is.
fn session_key(request: &Request, link: &Link<'_>) -> Option<Vec<u8>> {
    let credential = format!("{:?}", link.scheme.as_ref().map(|scheme| scheme.outline()));
    let headers =
        Vec::from_iter(request.headers.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("content-length")));
    let project = &link.wire.context.sources.project.root;
    let identity = format!("{:?}", (project, &request.url, headers, &request.options.client_certificate, &credential));
    (!credential.contains(PENDING)).then(|| digest(&SHA256, identity.as_bytes()).as_ref().to_vec())
}

fn tool_error(result: &Value) -> Option<Fault> {
    let text = result["content"][0]["text"].as_str().unwrap_or("it gave no reason");
    (result["isError"] == true).then(|| Fault { message: format!("the tool failed: {text}"), fields: &["isError"] })
}

/// As in Voiden, the status is 0 and the body says why.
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
    if head.status == 401 {
        if let Ok(server) = discovered::Server::find(plain, &head, &mut link.wire, link.place).await {
            members["authorizeUrl"] = server.login_page().into();
        }
        reason.extend(
            uses_login.then_some("; add an `auth` block, or have a person log in with `voiden-ls run --login`"),
        );
    }
    let fault = Some(Fault { message: reason, fields: &["error", "code", "authRequired", "httpStatus", "status"] });
    (Response { status: 0, status_text: "MCP request failed".to_owned(), fault, ..head }, members)
}
