//! The file that the hub's standard error goes to.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use voiden_ls_workspace::StateDir;

const MAX_BYTES: u64 = 1 << 20;

pub(crate) fn path(state: &StateDir) -> PathBuf {
    state.path().join("hub.log")
}

/// Opens the log for appending, and empties it if it is over its limit.
pub(crate) fn open(state: &StateDir) -> io::Result<File> {
    state.folder("")?;
    let file = File::options().create(true).append(true).open(path(state))?;
    if file.metadata()?.len() > MAX_BYTES {
        file.set_len(0)?;
    }
    Ok(file)
}
