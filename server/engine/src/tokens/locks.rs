//! Keeps runs that happen at the same time from spoiling each other's tokens and logins.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::sync::{self, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;

/// The locks that the runs of one process take to renew a token or to log in.
#[derive(Default)]
pub(crate) struct TokenLocks {
    /// The lock for each renewal, by the token's key.
    renewals: Mutex<HashMap<String, Arc<sync::Mutex<()>>>>,
    latest_login: Mutex<CancellationToken>,
    callback_port: sync::Mutex<()>,
}

impl TokenLocks {
    pub(crate) async fn renewal(&self, key: &str) -> OwnedMutexGuard<()> {
        let turn = {
            let mut renewals = self.renewals.lock();
            renewals.retain(|_, turn| Arc::strong_count(turn) > 1);
            Arc::clone(renewals.entry(key.to_owned()).or_default())
        };
        turn.lock_owned().await
    }

    /// Ends the login under way, whose page the person may have closed. Gives nothing if it is ended in its turn.
    pub(crate) async fn only_login<T>(&self, login: impl Future<Output = T>) -> Option<T> {
        let stop = CancellationToken::new();
        std::mem::replace(&mut *self.latest_login.lock(), stop.clone()).cancel();
        let _port = self.callback_port.lock().await;
        stop.run_until_cancelled(login).await
    }
}
