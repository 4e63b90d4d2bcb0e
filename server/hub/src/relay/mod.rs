//! Connects this process's stdio to the hub. On Unix it needs no runtime, and so stays small.

mod agent;
mod conversation;
mod editor;

pub(crate) use editor::warning;

use crate::link::RelayError;
use crate::protocol::ClientKind;
use crate::{platform, watchdog};
use std::io::{self, Write};
use voiden_ls_store::{Client, StateDir};

pub fn relay(entry: ClientKind, mut client: Client, state: &StateDir) -> Result<(), RelayError> {
    client.umask = platform::umask();
    watchdog::start(state);
    match entry {
        ClientKind::Editor => editor::relay(client, state),
        ClientKind::Agent => agent::relay(client, state),
    }
}

fn print(messages: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(messages)?;
    output.flush()
}
