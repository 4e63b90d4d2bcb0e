//! Runs the server as a child process, and starts it again after a crash.

use crate::{Verdict, output};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::collections::VecDeque;
use std::process::Stdio;
use std::time::{Duration, Instant};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

/// Set for the child, to how often it has been started before.
const RESTARTS: &str = "VOIDEN_LS_RESTARTS";
const PAUSE: Duration = Duration::from_secs(1);
const MAX_CRASHES: usize = 10;
const CRASH_WINDOW: Duration = Duration::from_secs(60);
const COULD_NOT_START: i32 = 2;

/// Nothing unless this process is the child.
pub(super) fn restarts() -> Option<usize> {
    std::env::var(RESTARTS).ok()?.parse().ok()
}

/// Ends on SIGINT or SIGTERM. An HTTP server's input is a pipe from its supervisor, so that it does not outlive that.
pub(super) fn stop_signal(is_http: bool) -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        let orphaned = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = orphaned, if is_http && restarts().is_some() => {}
        }
    })
}

pub(super) async fn supervise(is_http: bool) -> anyhow::Result<Verdict> {
    let mut stop = std::pin::pin!(stop_signal(false)?);
    let (program, mut crashes) = (std::env::current_exe()?, VecDeque::new());
    for restarts in 0_usize.. {
        let mut command = Command::new(&program);
        command.args(std::env::args_os().skip(1)).env(RESTARTS, restarts.to_string());
        if is_http {
            command.stdin(Stdio::piped()).process_group(0);
        }
        let mut child = command.spawn()?;
        let (pid, _lifeline) = (child.id().and_then(|id| Pid::from_raw(id.cast_signed())), child.stdin.take());
        let status = tokio::select! {
            status = child.wait() => status?,
            () = &mut stop => {
                pid.map(|pid| kill_process(pid, Signal::TERM));
                child.wait().await?;
                break;
            }
        };
        // A crash leaves its tunnel behind.
        pid.filter(|_| is_http).map(|group| kill_process_group(group, Signal::KILL));
        match status.code() {
            Some(0) => break,
            // It has said why.
            Some(COULD_NOT_START) => std::process::exit(COULD_NOT_START),
            _ => crashes.push_back(Instant::now()),
        }
        crashes.retain(|at: &Instant| at.elapsed() < CRASH_WINDOW);
        if crashes.len() > MAX_CRASHES {
            output::error(format!("the server has failed {} times within {CRASH_WINDOW:?}; giving up", crashes.len()));
            return Ok(Verdict::Failed);
        }
        output::status(format!("warning: the server ended with {status}; starting it again"));
        if tokio::time::timeout(PAUSE, &mut stop).await.is_ok() {
            break;
        }
    }
    Ok(Verdict::Passed)
}
