//! Runs the server as a child process, and starts it again after a crash.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix::{ServerProcess, told_to_stop};
#[cfg(windows)]
use self::windows::{ServerProcess, told_to_stop};
use crate::{Verdict, output};
use std::collections::VecDeque;
use std::process::Stdio;
use std::time::{Duration, Instant};
use tokio::process::Command;

/// The variable that tells the child how often it has been started before.
const RESTARTS: &str = "VOIDEN_LS_RESTARTS";
const PAUSE: Duration = Duration::from_secs(1);
const MAX_CRASHES: usize = 10;
const CRASH_WINDOW: Duration = Duration::from_secs(60);
const COULD_NOT_START: i32 = 2;

/// How often the server has been started before, if this process is the child.
pub(super) fn restarts() -> Option<usize> {
    std::env::var(RESTARTS).ok()?.parse().ok()
}

/// Ends on a signal. An HTTP server's input is a pipe from its supervisor, so that it does not outlive that.
pub(super) fn stop_signal(is_http: bool) -> std::io::Result<impl Future<Output = ()>> {
    let told = told_to_stop()?;
    Ok(async move {
        let orphaned = async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await };
        tokio::select! {
            () = told => {}
            _ = orphaned, if is_http && restarts().is_some() => {}
        }
    })
}

pub(super) async fn supervise(is_http: bool) -> anyhow::Result<Verdict> {
    let mut stop = std::pin::pin!(told_to_stop()?);
    let (program, mut crashes) = (std::env::current_exe()?, VecDeque::new());
    for restarts in 0_usize.. {
        let mut command = Command::new(&program);
        command.args(std::env::args_os().skip(1)).env(RESTARTS, restarts.to_string());
        if is_http {
            command.stdin(Stdio::piped());
        }
        let mut server = ServerProcess::spawn(command, is_http)?;
        let status = tokio::select! {
            status = server.wait() => status?,
            () = &mut stop => {
                server.ask_to_stop();
                server.wait().await?;
                break;
            }
        };
        // A crash leaves its tunnel behind.
        server.kill_group();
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
        output::note(format!("warning: the server ended with {status}; starting it again"));
        if tokio::time::timeout(PAUSE, &mut stop).await.is_ok() {
            break;
        }
    }
    Ok(Verdict::Passed)
}
