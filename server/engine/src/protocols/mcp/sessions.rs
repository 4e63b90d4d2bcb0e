//! The sessions that runs share, which are ended when the process leaves.

use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::time::Duration;

const MAX_SESSIONS: usize = 256;
/// How long a server has to take a message whose fate changes no result.
pub(super) const COURTESY_TIMEOUT: Duration = Duration::from_secs(1);

/// What the handshake has settled.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Session {
    pub(super) id: Option<String>,
    pub(super) revision: Option<String>,
}

/// The oldest comes first.
#[derive(Default)]
pub(crate) struct Sessions(Mutex<VecDeque<Kept>>);

/// A session that later runs may use.
struct Kept {
    /// A hash of the project, the URL and the credentials.
    key: Vec<u8>,
    session: Session,
    is_usable: bool,
    /// Sends the `DELETE` that ends the session, if that has an id.
    deletion: Option<BoxFuture<'static, ()>>,
}

impl Sessions {
    pub(super) fn find(&self, key: &[u8]) -> Option<Session> {
        self.0.lock().iter().rfind(|kept| kept.is_usable && kept.key == key).map(|kept| kept.session.clone())
    }

    /// Keeps a session for later runs. At the limit, the oldest session is ended to make room.
    pub(super) fn keep(&self, key: &[u8], session: Session, deletion: Option<BoxFuture<'static, ()>>) {
        let mut all = self.0.lock();
        if all.len() >= MAX_SESSIONS
            && let Some(oldest) = all.pop_front()
        {
            tokio::spawn(oldest.end());
        }
        all.push_back(Kept { key: key.to_vec(), session, is_usable: true, deletion });
    }

    /// Tells each server that its session is no longer needed.
    pub(crate) async fn end_all(&self) {
        let all = std::mem::take(&mut *self.0.lock());
        join_all(all.into_iter().map(Kept::end)).await;
    }

    /// Drops a session that the server no longer has.
    pub(super) fn forget(&self, key: &[u8], session: &Session) {
        self.0.lock().retain(|kept| kept.key != key || kept.session != *session);
    }

    /// Keeps later runs from a session that may be broken. It is still ended with the others.
    pub(super) fn retire(&self, key: &[u8], session: &Session) {
        for kept in self.0.lock().iter_mut().filter(|kept| kept.key == key && kept.session == *session) {
            kept.is_usable = false;
        }
    }
}

/// An engine may be dropped while its process goes on, as that of a publisher in the hub is.
impl Drop for Sessions {
    fn drop(&mut self) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            for kept in self.0.get_mut().drain(..) {
                runtime.spawn(kept.end());
            }
        }
    }
}

impl Kept {
    async fn end(self) {
        if let Some(deletion) = self.deletion {
            // A server that does not answer has to let the session expire.
            let _ = tokio::time::timeout(COURTESY_TIMEOUT, deletion).await;
        }
    }
}
