//! Starts a hub that is no client's child. A relay runs `hub launch`, which starts `hub serve` and exits.

use crate::{control, log, platform};
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, UNIX_EPOCH};
use voiden_ls_store::StateDir;

pub(crate) const START_TIMEOUT: Duration = Duration::from_secs(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// This program's path. It is read once, since Linux no longer gives it after an upgrade has replaced the file.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "voiden-ls".into()));

/// The build of a hub that this process would start: the version, and enough about the file to tell a rebuild from it.
pub(crate) fn build_id() -> String {
    let file = std::fs::metadata(&*PROGRAM);
    let modified = file.as_ref().ok().and_then(|it| it.modified().ok()?.duration_since(UNIX_EPOCH).ok());
    let length = file.map_or(0, |it| it.len());
    format!("{}+{length:x}.{:x}", env!("CARGO_PKG_VERSION"), modified.unwrap_or_default().as_secs())
}

/// Runs the launcher, and waits for it.
pub(crate) fn start_hub(state: &StateDir) -> io::Result<()> {
    let mut command = Command::new(&*PROGRAM);
    // The hub outlives this client and serves others, so it takes neither its environment nor its folder.
    command.args(["hub", "launch"]).env_clear().env("VOIDEN_LS_HOME", state.path()).current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log::open(state)?);
    if platform::spawn_launcher(&mut command)?.wait()?.success() {
        return Ok(());
    }
    Err(io::Error::other(format!("the hub could not start; see `{}`", log::path(state).display())))
}

/// Does the launcher's work. It returns once a hub answers, or the new one has found the lock taken.
pub fn launch(state: &StateDir) -> io::Result<()> {
    let mut command = Command::new(&*PROGRAM);
    // Work moves between threads, and glibc would give each a heap of its own that keeps what it has once held.
    command.args(["hub", "serve", "--launched"]).env("MALLOC_ARENA_MAX", "2");
    let mut hub = platform::spawn_hub(&mut command)?;
    let beginning = Instant::now();
    while beginning.elapsed() < START_TIMEOUT && control::status(state)?.is_none() {
        match hub.try_wait()? {
            Some(exit) if exit.success() => break,
            Some(exit) => return Err(io::Error::other(format!("the hub ended as it started ({exit})"))),
            None => pause(beginning),
        }
    }
    Ok(())
}

/// Sleeps between two attempts, and so adds at most a tenth to the time that the hub takes to start.
pub(crate) fn pause(beginning: Instant) {
    std::thread::sleep((beginning.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
}
