//! Lets a client make one connection and no other, for a handshake that belongs to its connection.

use futures_util::future::BoxFuture;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tower::BoxError;

/// A connection returns to the pool a moment after its response ends. The next request races a new one against it.
const TIME_TO_RETURN: Duration = Duration::from_secs(2);

/// A guard that lets a client make only one connection.
#[derive(Clone, Default)]
pub(super) struct SingleConnection {
    has_connected: Arc<AtomicBool>,
}

impl SingleConnection {
    /// Lets the first attempt to connect go ahead, and fails any other.
    pub(super) fn admit<T>(
        &self,
        connecting: impl Future<Output = Result<T, BoxError>> + Send + 'static,
    ) -> BoxFuture<'static, Result<T, BoxError>> {
        if !self.has_connected.swap(true, Ordering::Relaxed) {
            return Box::pin(connecting);
        }
        Box::pin(async {
            tokio::time::sleep(TIME_TO_RETURN).await;
            Err("it closed the connection in the middle of the authentication handshake".into())
        })
    }
}
