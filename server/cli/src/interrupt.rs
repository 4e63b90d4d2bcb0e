//! The signals that end a run: Ctrl-C, a CI system's cancellation, and a terminal that closes.

use crate::Verdict;
use futures_util::stream::{BoxStream, SelectAll, StreamExt, poll_fn, select_all};

/// The signals that have yet to be acted on. Each arrives once, also if it comes while nobody is waiting.
pub(crate) struct Signals(SelectAll<BoxStream<'static, Verdict>>);

impl Signals {
    /// Puts the handlers in place.
    pub(crate) fn new() -> Self {
        Self(select_all(streams()))
    }

    pub(crate) async fn next(&mut self) -> Verdict {
        match self.0.next().await {
            Some(verdict) => verdict,
            None => std::future::pending().await,
        }
    }
}

/// Does `work` unless a signal comes first. Dropping it also ends a script's processes, which the signal does not reach.
pub(crate) async fn unless_signalled<T>(work: impl Future<Output = T>) -> Result<T, Verdict> {
    let mut signals = Signals::new();
    tokio::select! {
        biased;
        verdict = signals.next() => Err(verdict),
        done = work => Ok(done),
    }
}

#[cfg(unix)]
fn streams() -> Vec<BoxStream<'static, Verdict>> {
    let mut streams = Vec::new();
    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        if matches!(number, libc::SIGHUP | libc::SIGQUIT) && is_ignored(number) {
            continue;
        }
        let Ok(mut signal) = tokio::signal::unix::signal(number.into()) else { continue };
        let verdict =
            move |()| if number == libc::SIGINT { Verdict::Interrupted } else { Verdict::Terminated(number as u8) };
        streams.push(poll_fn(move |context| signal.poll_recv(context)).map(verdict).boxed());
    }
    streams
}

/// As under `nohup`, whose wish a handler would override.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface tells how a signal is handled")]
fn is_ignored(number: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills in the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &raw mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn streams() -> Vec<BoxStream<'static, Verdict>> {
    let Ok(mut signal) = tokio::signal::windows::ctrl_c() else { return Vec::new() };
    vec![poll_fn(move |context| signal.poll_recv(context)).map(|()| Verdict::Interrupted).boxed()]
}
