//! The hub's log: a line for each request, check and panic. The hub's standard error goes there too.
//!
//! It holds names, paths and times, and never a document's text, an argument or an answer.

use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::PanicHookInfo;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use voiden_ls_store::StateDir;

const MAX_BYTES: u64 = 1 << 20;

pub fn path(state: &StateDir) -> PathBuf {
    state.path().join("hub.log")
}

/// Opens the log for appending.
pub(crate) fn open(state: &StateDir) -> io::Result<File> {
    state.folder("")?;
    append_to(&path(state))
}

/// Sends this process's events and panics to the log.
pub(crate) fn start(state: &StateDir) {
    // The libraries' own events quote whole messages, secrets included.
    let own_events = Targets::new().with_target("voiden_ls", Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_target(false).log_internal_errors(false);
    let lines = lines.with_writer(Mutex::new(LogWriter(path(state))));
    if tracing_subscriber::registry().with(lines).with(own_events).try_init().is_ok() {
        std::panic::set_hook(Box::new(log_panic));
    }
}

fn log_panic(panic: &PanicHookInfo<'_>) {
    // Only a message that is fixed in the source cannot quote a secret.
    let message =
        panic.payload().downcast_ref::<&'static str>().unwrap_or(&"the message may hold data, and is left out");
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    tracing::error!("panicked at {place}: {message}");
}

/// The log's writer. It opens the file for each line, so that the log goes on after it has been deleted.
struct LogWriter(PathBuf);

impl Write for LogWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        append_to(&self.0)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Opens the log. A full log first takes the place of `hub.log.1`. It is copied and emptied, since standard error keeps
/// it open.
fn append_to(path: &Path) -> io::Result<File> {
    if fs::metadata(path).is_ok_and(|log| log.len() >= MAX_BYTES) {
        // On a full disk the older lines are lost, and the log is still bounded.
        let _ = fs::copy(path, path.with_extension("log.1"));
        File::create(path)?;
    }
    File::options().create(true).append(true).open(path)
}
