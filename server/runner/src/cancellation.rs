//! How a caller ends a run early.

use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// Ends a run in two stages. The first request leaves only its clean-up to run, and the second ends that too.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    pub(crate) stop: CancellationToken,
    pub(crate) abort: CancellationToken,
}

impl Cancellation {
    pub fn request(&self) {
        if self.is_requested() { self.abort.cancel() } else { self.stop.cancel() }
    }

    pub fn is_requested(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// Does work that has no clean-up. Nothing comes back if it is cancelled.
    pub async fn unless_requested<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.stop.run_until_cancelled(work).await
    }

    pub(crate) async fn pause(&self, time: Duration) {
        self.unless_requested(tokio::time::sleep(time)).await;
    }
}
