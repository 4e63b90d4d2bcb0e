//! Sessions outlive a hub. Each change to one is written to the process that has the port, which hands them to the next.

use parking_lot::Mutex;
use rmcp::model::{InitializeRequestParams, ProtocolVersion};
use rmcp::transport::streamable_http_server::session::store::{SessionState, SessionStore, SessionStoreError};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use voiden_ls_store::{Selections, Session};

/// What a new hub needs to carry a session on. It holds no secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedSession {
    /// The protocol revision. A session that its caller names by `sessionId` has none.
    revision: Option<ProtocolVersion>,
    selections: Selections,
}

/// Saved sessions by their ids.
pub type SavedSessions = BTreeMap<String, SavedSession>;

/// One line of the journal: a session's id, and its state unless it has ended.
pub type JournalEntry = (String, Option<SavedSession>);

/// The record of a server's sessions, from which the next hub takes them over.
pub struct Journal {
    sessions: Mutex<SavedSessions>,
    /// The sessions of an earlier hub that nobody has come back to yet.
    inherited: Mutex<BTreeSet<String>>,
    since: Instant,
    output: tokio::sync::Mutex<Box<dyn AsyncWrite + Send + Unpin>>,
}

impl Default for Journal {
    fn default() -> Self {
        Self::new(SavedSessions::new(), Box::new(tokio::io::sink()))
    }
}

impl Journal {
    pub fn new(sessions: SavedSessions, output: Box<dyn AsyncWrite + Send + Unpin>) -> Self {
        let inherited = Mutex::new(sessions.keys().cloned().collect());
        Self { sessions: Mutex::new(sessions), inherited, since: Instant::now(), output: output.into() }
    }

    pub(super) fn is_inherited(&self, id: &str) -> bool {
        self.inherited.lock().contains(id)
    }

    pub(super) fn is_handle(&self, id: &str) -> bool {
        self.sessions.lock().get(id).is_some_and(|saved| saved.revision.is_none())
    }

    /// Notes that an inherited session is in use again. From now on it lives and expires as any other.
    pub(super) fn note_resumed(&self, id: &str) {
        self.inherited.lock().remove(id);
    }

    /// Ends the inherited sessions that nobody has come back to in time.
    pub(super) async fn expire_inherited(&self, timeout: Duration) {
        if self.since.elapsed() >= timeout {
            let expired = std::mem::take(&mut *self.inherited.lock());
            for id in expired {
                self.end(&id).await;
            }
        }
    }

    pub(super) fn restore_selections(&self, id: &str, session: &Session) {
        if let Some(saved) = self.sessions.lock().get(id) {
            session.restore_selections(&saved.selections);
        }
    }

    /// Records the environments that a session has selected. It returns once the change is on its way, so that no reply
    /// promises what a crash would undo.
    pub(super) async fn save_selections(&self, id: &str, session: &Session) {
        self.change(id, |saved| Some(SavedSession { selections: session.selections(), ..saved })).await;
    }

    pub(super) async fn end(&self, id: &str) {
        self.note_resumed(id);
        self.change(id, |_| None).await;
    }

    async fn change(&self, id: &str, change: impl FnOnce(SavedSession) -> Option<SavedSession>) {
        let mut output = self.output.lock().await;
        let entry: JournalEntry = {
            let mut sessions = self.sessions.lock();
            let changed = change(sessions.remove(id).unwrap_or_default());
            if let Some(saved) = &changed {
                sessions.insert(id.to_owned(), saved.clone());
            }
            (id.to_owned(), changed)
        };
        if let Ok(line) = serde_json::to_string(&entry) {
            // If the reader has gone, so have its sessions.
            let _ = output.write_all((line + "\n").as_bytes()).await;
        }
    }
}

#[async_trait::async_trait]
impl SessionStore for Journal {
    /// Gives an inherited session. `rmcp` also asks for a session that has expired here, which has to stay ended.
    async fn load(&self, id: &str) -> Result<Option<SessionState>, SessionStoreError> {
        let revision = self.sessions.lock().get(id).and_then(|saved| saved.revision.clone());
        let Some(revision) = revision else { return Ok(None) };
        if !self.is_inherited(id) {
            return Ok(None);
        }
        let mut params = InitializeRequestParams::default();
        params.protocol_version = revision;
        Ok(Some(SessionState::new(params)))
    }

    async fn store(&self, id: &str, state: &SessionState) -> Result<(), SessionStoreError> {
        let revision = Some(state.initialize_params.protocol_version.clone());
        self.change(id, |saved| Some(SavedSession { revision, ..saved })).await;
        Ok(())
    }

    async fn delete(&self, id: &str) -> Result<(), SessionStoreError> {
        self.end(id).await;
        Ok(())
    }
}
