//! Console events and job objects.

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject};
use std::io;
use std::process::ExitStatus;
use tokio::process::{ChildStdin, Command};
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

/// Listens from now on, for Ctrl-C, Ctrl-Break and the closing of the console.
pub(super) fn told_to_stop() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut quit, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = quit.recv() => {}
            _ = close.recv() => {}
        }
    })
}

pub(super) struct ServerProcess {
    child: Box<dyn ChildWrapper>,
    /// The child's standard input. It is kept here, since waiting for the child would close it.
    lifeline: Option<ChildStdin>,
}

impl ServerProcess {
    pub(super) fn spawn(command: Command, has_own_group: bool) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        if has_own_group {
            command.wrap(JobObject);
        }
        let mut child = command.spawn()?;
        Ok(Self { lifeline: child.stdin().take(), child })
    }

    /// Waits for the server alone, and not for the rest of its job.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.inner_mut().wait().await
    }

    /// A console's event reaches all its processes, so a server without a lifeline has heard already.
    pub(super) fn ask_to_stop(&mut self) {
        self.lifeline = None;
    }

    pub(super) fn kill_group(mut self) {
        // This fails when no process is left.
        let _ = self.child.start_kill();
    }
}
