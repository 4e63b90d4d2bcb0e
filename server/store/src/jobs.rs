//! Keeps one piece of work from holding up the others, and from taking them down with it.
//!
//! The few async workers of a hub carry the messages of every client. Anything else may parse a large body, read a slow
//! disk or wait for another process's lock, so its thread first hands the worker's duties to another.

use futures_util::FutureExt;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::pin::pin;
use std::time::Instant;
use tokio::runtime::{Handle, RuntimeFlavor};
use tracing::Instrument;

/// A job has panicked. The panic's own message is left out, since it may quote a secret.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` failed because of a bug in voiden-ls; please report it, with the log that `voiden-ls hub status` names")]
pub struct Panicked(&'static str);

/// Serves one request of the client at `root`, and logs it. The calling task waits for each step, so it should be the
/// request's own.
pub async fn request<T>(name: &'static str, root: &Path, work: impl Future<Output = T>) -> Result<T, Panicked> {
    let logged = async {
        let started = Instant::now();
        let answer = AssertUnwindSafe(work).catch_unwind().await.map_err(|_| Panicked(name))?;
        tracing::info!(took = ?started.elapsed(), "answered");
        Ok(answer)
    };
    off_worker(logged.instrument(tracing::info_span!("request", name, ?root))).await
}

/// Does work that never awaits, in the order of the calling task.
pub fn blocking<T>(name: &'static str, work: impl FnOnce() -> T) -> Result<T, Panicked> {
    let span = tracing::info_span!("job", name);
    without_worker(|| span.in_scope(|| catch_unwind(AssertUnwindSafe(work)).map_err(|_| Panicked(name))))
}

/// Takes a thread for each step of `work`, and none while it waits.
pub async fn off_worker<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| without_worker(|| work.as_mut().poll(context))).await
}

fn without_worker<T>(work: impl FnOnce() -> T) -> T {
    // A command's runtime has one thread, which serves nobody else and cannot be handed over.
    if Handle::try_current().is_ok_and(|runtime| runtime.runtime_flavor() == RuntimeFlavor::MultiThread) {
        tokio::task::block_in_place(work)
    } else {
        work()
    }
}

/// No input is known to cause a panic, so the tests of a debug build name a text that does.
#[cfg(debug_assertions)]
pub(crate) fn panic_if_asked(session: &crate::Session, text: &str) {
    if let Some(mark) = session.os_environment.get("VOIDEN_LS_PANIC_ON") {
        assert!(!text.contains(mark.as_str()), "the text has `{mark}`");
    }
}
