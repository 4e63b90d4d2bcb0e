//! The newest revision of MCP has no sessions, so there a caller carries its state by an argument, `sessionId`.

use super::journal::Journal;
use super::{HttpOptions, SESSION_HEADER};
use crate::tools::{Answer, Call, ToolEntry};
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{JsonObject, Tool};
use rmcp::service::RequestContext;
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_format::compose::new_uid;
use voiden_ls_runner::Runner;

const ARGUMENT: &str = "sessionId";

pub(crate) struct Handles {
    /// The sessions by their ids, with when each was last used.
    sessions: Mutex<HashMap<String, (Arc<Runner>, Instant)>>,
    timeout: Duration,
    capacity: usize,
    journal: Arc<Journal>,
}

impl Handles {
    pub(super) fn new(options: &HttpOptions, journal: Arc<Journal>) -> Self {
        Self { sessions: Mutex::default(), timeout: options.session_timeout, capacity: options.max_sessions, journal }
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

    /// Calls a tool in the session that it names. Without a `sessionId` the call is made in `own`, which gets one if it
    /// needs it and the tool has left state in it.
    pub(crate) async fn call(
        &self,
        tool: &ToolEntry,
        own: &Arc<Runner>,
        context: &RequestContext<RoleServer>,
        mut arguments: JsonObject,
    ) -> Answer {
        let needs_handle = Self::are_needed(context);
        let mut session = Arc::clone(own);
        let given = if needs_handle {
            arguments.remove(ARGUMENT).and_then(|id| id.as_str().map(str::to_owned))
        } else {
            let request = context.extensions.get::<http::request::Parts>();
            request.and_then(|it| it.headers.get(SESSION_HEADER)?.to_str().ok()).map(str::to_owned)
        };
        if let Some(id) = &given {
            if needs_handle {
                session = self.resume(id, own).await?;
            }
            self.journal.restore_selections(id, &session.session);
        }
        let mut reply = (tool.call)(Call::new(&session, context), arguments).await?;
        if tool.leaves_state() {
            let id = given.unwrap_or_else(new_uid);
            if needs_handle {
                self.keep(&id, &session).await;
                reply.value[ARGUMENT] = id.clone().into();
            }
            self.journal.save_selections(&id, &session.session).await;
        }
        Ok(reply)
    }

    /// A session of an earlier hub goes on in `fresh`.
    async fn resume(&self, id: &str, fresh: &Arc<Runner>) -> Result<Arc<Runner>, &'static str> {
        if self.journal.is_inherited(id) && self.journal.is_handle(id) {
            self.keep(id, fresh).await;
            self.journal.note_resumed(id);
        }
        let mut sessions = self.sessions.lock();
        let found = sessions.get_mut(id).filter(|(_, last_used)| last_used.elapsed() < self.timeout);
        let (session, last_used) =
            found.ok_or("that sessionId is unknown or has expired; leave it out to start anew")?;
        *last_used = Instant::now();
        Ok(Arc::clone(session))
    }

    /// Keeps a session. Nobody ends these, so at the limit the one that has been idle longest makes room.
    async fn keep(&self, id: &str, session: &Arc<Runner>) {
        let mut evicted = None;
        {
            let mut sessions = self.sessions.lock();
            if sessions.contains_key(id) {
                return;
            }
            if sessions.len() >= self.capacity {
                evicted = sessions.iter().min_by_key(|(_, (_, last_used))| *last_used).map(|(id, _)| id.clone());
            }
            if let Some(id) = &evicted {
                sessions.remove(id);
            }
            sessions.insert(id.to_owned(), (Arc::clone(session), Instant::now()));
        }
        if let Some(id) = evicted {
            self.journal.end(&id).await;
        }
    }
}
