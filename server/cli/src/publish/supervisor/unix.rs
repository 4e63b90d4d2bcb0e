//! Signals and process groups.

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::io;
use std::process::ExitStatus;
use tokio::process::{Child, ChildStdin, Command};
use tokio::signal::unix::{SignalKind, signal};

/// Listens from now on, for SIGINT and SIGTERM.
pub(super) fn told_to_stop() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

pub(super) struct ServerProcess {
    child: Child,
    pid: Option<Pid>,
    has_own_group: bool,
    /// The child's standard input. It is kept here, since waiting for the child would close it.
    _lifeline: Option<ChildStdin>,
}

impl ServerProcess {
    pub(super) fn spawn(mut command: Command, has_own_group: bool) -> io::Result<Self> {
        if has_own_group {
            command.process_group(0);
        }
        let mut child = command.spawn()?;
        let pid = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        Ok(Self { pid, has_own_group, _lifeline: child.stdin.take(), child })
    }

    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    pub(super) fn ask_to_stop(&mut self) {
        if let Some(pid) = self.pid {
            let _ = kill_process(pid, Signal::TERM);
        }
    }

    pub(super) fn kill_group(self) {
        if self.has_own_group
            && let Some(group) = self.pid
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
