//! The newest revision of MCP has no sessions, so there a caller carries its state by an argument, `sessionId`.

use super::{HttpOptions, SESSION_HEADER};
use crate::tools::{Answer, Call, Entry};
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{JsonObject, Tool};
use rmcp::service::RequestContext;
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_format::compose::new_uid;
use voiden_ls_workspace::Session;

const ARGUMENT: &str = "sessionId";

pub(crate) struct Handles {
    /// With when each was last used.
    sessions: Mutex<HashMap<String, (Arc<Session>, Instant)>>,
    timeout: Duration,
    capacity: usize,
}

impl Handles {
    pub(super) fn new(options: &HttpOptions) -> Self {
        Self { sessions: Mutex::default(), timeout: options.session_timeout, capacity: options.max_sessions }
    }

    pub(crate) fn are_needed(context: &RequestContext<RoleServer>) -> bool {
        let request = context.extensions.get::<http::request::Parts>();
        context.protocol_version().is_some_and(|it| it >= rmcp::model::ProtocolVersion::NO_INITIALIZE)
            || request.is_none_or(|it| !it.headers.contains_key(SESSION_HEADER))
    }

    pub(crate) fn describe_in(tool: &mut Tool) {
        let description = "From an earlier reply, to keep its environment and captured variables.";
        Arc::make_mut(&mut tool.input_schema)["properties"][ARGUMENT] =
            json!({ "type": "string", "description": description });
    }

    /// Without an id the call is made in `fresh`, which gets one if the tool has left state in it.
    pub(crate) async fn call(
        &self,
        tool: &Entry,
        fresh: &Arc<Session>,
        context: &RequestContext<RoleServer>,
        mut arguments: JsonObject,
    ) -> Answer {
        let given = arguments.remove(ARGUMENT).and_then(|id| id.as_str().map(str::to_owned));
        let session = given.as_deref().map_or_else(|| Ok(Arc::clone(fresh)), |id| self.resume(id))?;
        let mut reply = (tool.call)(Call { session: &session, context }, arguments).await?;
        if tool.leaves_state() {
            reply.value[ARGUMENT] = given.unwrap_or_else(|| self.keep(session)).into();
        }
        Ok(reply)
    }

    fn resume(&self, id: &str) -> Result<Arc<Session>, &'static str> {
        let mut sessions = self.sessions.lock();
        let found = sessions.get_mut(id).filter(|(_, last_used)| last_used.elapsed() < self.timeout);
        let (session, last_used) =
            found.ok_or("that sessionId is unknown or has expired; leave it out to start anew")?;
        *last_used = Instant::now();
        Ok(Arc::clone(session))
    }

    /// Nobody ends these, so at the limit the one that has been idle longest makes room.
    fn keep(&self, session: Arc<Session>) -> String {
        let mut sessions = self.sessions.lock();
        let idlest = sessions.iter().min_by_key(|(_, (_, last_used))| *last_used).map(|(id, _)| id.clone());
        idlest.filter(|_| sessions.len() >= self.capacity).map(|id| sessions.remove(&id));
        let id = new_uid();
        sessions.insert(id.clone(), (session, Instant::now()));
        id
    }
}
