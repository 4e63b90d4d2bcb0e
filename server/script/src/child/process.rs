//! Supervises one child process and everything it starts.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::time::{sleep, timeout};

use crate::limits::{OUTPUT_BYTES, REPORT_BYTES};

const JOURNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// A daemon that left the group can hold the pipes open for ever.
const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(250);

pub(super) enum ProcessEnd {
    Exited(ExitStatus),
    OutOfTime(Duration),
    JournalFull,
}

pub(super) struct Finished {
    pub(super) ending: ProcessEnd,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

/// Kills the whole group when dropped, which also covers a cancelled run.
pub struct ProcessGroup(Box<dyn ChildWrapper>);

impl ProcessGroup {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let group = Self(command.spawn()?);
        #[cfg(target_os = "linux")]
        limit_memory(group.0.id());
        Ok(group)
    }

    /// The leader's input and output, the first time that they are asked for.
    pub fn pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.0.stdin().take().zip(self.0.stdout().take())
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.0.inner_mut().try_wait(), Ok(None))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // This fails when no process is left.
        let _ = self.0.start_kill();
    }
}

pub(super) async fn run(mut command: Command, journal: &Path, time_limit: Duration) -> io::Result<Finished> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = ProcessGroup::spawn(command)?;

    let mut stdout = CapturedOutput { pipe: group.0.stdout().take(), kept: Vec::new() };
    let mut stderr = CapturedOutput { pipe: group.0.stderr().take(), kept: Vec::new() };
    let keep_reading = async {
        tokio::join!(stdout.read_to_end(), stderr.read_to_end());
        std::future::pending().await
    };
    let ending = tokio::select! {
        // The leader alone: what it left in the background is killed, not awaited.
        status = group.0.inner_mut().wait() => ProcessEnd::Exited(status?),
        () = sleep(time_limit) => ProcessEnd::OutOfTime(time_limit),
        () = wait_until_full(journal) => ProcessEnd::JournalFull,
        never = keep_reading => never,
    };
    drop(group);
    let _ = timeout(LAST_OUTPUT_WAIT, async { tokio::join!(stdout.read_to_end(), stderr.read_to_end()) }).await;
    Ok(Finished { ending, stdout: stdout.into_text(), stderr: stderr.into_text() })
}

/// Limits the data segment and not the address space, of which Node reserves far more than it uses.
#[cfg(target_os = "linux")]
fn limit_memory(id: Option<u32>) {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let Some(pid) = id.and_then(|id| Pid::from_raw(id.cast_signed())) else { return };
    let limit = Rlimit { current: Some(crate::limits::CHILD_MEMORY as u64), ..getrlimit(Resource::Data) };
    // This fails when the child is gone already, or when a lower limit is in force.
    let _ = prlimit(Some(pid), Resource::Data, limit);
}

async fn wait_until_full(journal: &Path) {
    loop {
        sleep(JOURNAL_CHECK_INTERVAL).await;
        if tokio::fs::metadata(journal).await.is_ok_and(|metadata| metadata.len() > REPORT_BYTES as u64) {
            return;
        }
    }
}

/// Keeps the start of a stream, and reads on so that the child never blocks on it.
struct CapturedOutput<R> {
    pipe: Option<R>,
    kept: Vec<u8>,
}

impl<R: AsyncRead + Unpin> CapturedOutput<R> {
    async fn read_to_end(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        let mut chunk = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
            self.kept.extend(&chunk[..length.min(OUTPUT_BYTES - self.kept.len())]);
        }
    }

    fn into_text(self) -> String {
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}
