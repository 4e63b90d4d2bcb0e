//! Performs a section's operation in a session that is kept, new, or made for it alone.

use super::client::{Answer, Client, Error, HEADER_MISMATCH, INVALID_PARAMS, METHOD_NOT_FOUND};
use super::routing;
use super::sessions::{COURTESY_TIMEOUT, Session};
use crate::http::PENDING;
use crate::protocols::Link;
use http::Method;
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use tokio::time::timeout;
use voiden_ls_model::{Request, Response};

const MAX_PAGES: usize = 100;

/// The body of `plain` holds the `method` and the `params`.
pub(super) async fn perform(plain: Request, link: &mut Link<'_>) -> Answer {
    let key = session_key(&plain, link);
    let sessions = link.mcp_sessions;
    let mut client = Client { link, plain, session: Session::default() };
    let Some(key) = key else { return client.ask_in_own_session().await };

    if let Some(session) = sessions.find(&key) {
        client.session = session;
        match client.ask_in_shared_session(&key).await {
            Err(Error::Refused(head, error)) if client.session.id.is_some() && has_lost_session(&head, &error) => {}
            answer => return answer,
        }
    }
    client.connect().await?;
    let deletion = client.session.id.as_ref().and_then(|_| client.link.wire.defer(&client.deletion()).ok());
    sessions.keep(&key, client.session.clone(), deletion);
    client.ask_in_shared_session(&key).await
}

/// The standard has 404, and many servers answer 400. An error about the call itself shows that the session is there.
fn has_lost_session(head: &Response, error: &Value) -> bool {
    head.status == 404 || (head.status == 400 && error["code"] != METHOD_NOT_FOUND && error["code"] != INVALID_PARAMS)
}

/// The key under which a session is kept. There is nothing for a credential that is made for each request, since that
/// does not tell whose it is.
fn session_key(request: &Request, link: &Link<'_>) -> Option<Vec<u8>> {
    let credential = format!("{:?}", link.scheme.as_ref().map(|scheme| scheme.outline()));
    let headers =
        Vec::from_iter(request.headers.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("content-length")));
    let project = &link.wire.context.sources.project.root;
    let identity = format!("{:?}", (project, &request.url, headers, &request.options.client_certificate, &credential));
    (!credential.contains(PENDING)).then(|| digest(&SHA256, identity.as_bytes()).as_ref().to_vec())
}

impl Client<'_, '_> {
    async fn ask_in_shared_session(&mut self, key: &[u8]) -> Answer {
        let answer = self.ask().await;
        let sessions = self.link.mcp_sessions;
        match &answer {
            Err(Error::Refused(head, _)) if head.status == 404 => sessions.forget(key, &self.session),
            Err(Error::Refused(head, _)) if head.status >= 400 => sessions.retire(key, &self.session),
            _ => {}
        }
        answer
    }

    async fn ask_in_own_session(&mut self) -> Answer {
        self.connect().await?;
        let answer = self.ask().await;
        if self.session.id.is_some() {
            let mut deletion = self.without_message(Method::DELETE);
            // A server that does not take it has to let the session expire.
            let _ = timeout(COURTESY_TIMEOUT, self.link.open_other(&mut deletion)).await;
        }
        answer
    }

    async fn ask(&mut self) -> Answer {
        let message: Value =
            serde_json::from_str(self.plain.payload.summary.as_deref().unwrap_or_default()).unwrap_or_default();
        let (method, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
        let (head, result) = match method.strip_suffix("/list") {
            Some(member) => self.list(member).await?,
            None if method == "tools/call" && self.is_stateless() => self.call_stateless_tool(params).await?,
            None => self.request(method, params, &[]).await?,
        };
        if result["resultType"] == "input_required" {
            let help = "call it from a client that can ask a person";
            return Err(self.failed("the server asks for more input, which a file cannot give", help).into());
        }
        Ok((head, result))
    }

    /// The last page, with the items of all pages as its `member`.
    async fn list(&mut self, member: &str) -> Answer {
        let method = format!("{member}/list");
        let (head, mut result) = self.request(&method, &json!({}), &[]).await?;
        for _ in 1..MAX_PAGES {
            let Some(cursor) = result["nextCursor"].as_str() else { break };
            let (_, mut page) = self.request(&method, &json!({ "cursor": cursor }), &[]).await?;
            let items = [&result, &page].into_iter().filter_map(|it| it[member].as_array()).flatten();
            page[member] = items.cloned().collect();
            result = page;
        }
        Ok((head, result))
    }

    /// A tool may want arguments repeated in headers. A call without them is refused, and the schema tells which.
    async fn call_stateless_tool(&mut self, params: &Value) -> Answer {
        let answer = self.request("tools/call", params, &[]).await;
        let Err(Error::Refused(head, error)) = &answer else { return answer };
        let is_gateways_refusal = head.status == 400 && error["code"].is_null();
        if error["code"] != HEADER_MISMATCH && !is_gateways_refusal {
            return answer;
        }
        let refused = self.link.request.clone();
        let listed = self.list("tools").await.map(|(_, list)| list).unwrap_or_default();
        *self.link.request = refused;
        let tool = listed["tools"].as_array().into_iter().flatten().find(|tool| tool["name"] == params["name"]);
        let Some(tool) = tool else { return answer };
        let headers = routing::parameter_headers(&tool["inputSchema"], &params["arguments"]);
        if headers.is_empty() { answer } else { self.request("tools/call", params, &headers).await }
    }
}
