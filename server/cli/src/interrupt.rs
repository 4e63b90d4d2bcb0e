//! Ctrl-C, and the signal with which a CI system cancels a job.

use crate::Verdict;

/// Does `work` unless a signal comes first. Dropping it also ends a script's processes, which the signal does not reach.
pub(crate) async fn unless_signalled<T>(work: impl Future<Output = T>) -> Result<T, Verdict> {
    tokio::select! {
        // The handlers have to be in place before the work begins.
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(Verdict::Interrupted),
        Ok(()) = termination() => Err(Verdict::Terminated),
        done = work => Ok(done),
    }
}

#[cfg(unix)]
async fn termination() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(not(unix))]
async fn termination() -> std::io::Result<()> {
    std::future::pending().await
}
