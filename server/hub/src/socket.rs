//! The hub's address and lock. All that is particular to Unix is here.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use tokio::net::UnixListener;
use uuid::Uuid;
use voiden_ls_workspace::StateDir;

pub(crate) type Stream = std::os::unix::net::UnixStream;
pub(crate) type Accepted = tokio::net::UnixStream;

/// The host is part of the name, since a home folder may be shared by several. It is hashed to keep the path short.
fn path(state: &StateDir, extension: &str) -> PathBuf {
    let (host, ..) = Uuid::new_v5(&Uuid::NAMESPACE_DNS, rustix::system::uname().nodename().to_bytes()).as_fields();
    state.path().join(format!("hub-{host:08x}.{extension}"))
}

pub(crate) fn connect(state: &StateDir) -> io::Result<Stream> {
    Stream::connect(path(state, "sock"))
}

pub(crate) fn into_async(stream: Stream) -> io::Result<Accepted> {
    stream.set_nonblocking(true)?;
    Accepted::from_std(stream)
}

/// Keeps the hub out of the signals that are meant for the client which happened to start it.
pub(crate) fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Absent while another process holds it.
pub(crate) fn try_lock(state: &StateDir) -> io::Result<Option<File>> {
    let file = File::create(path(state, "lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

pub(crate) struct Listener {
    listener: UnixListener,
    path: PathBuf,
}

impl Listener {
    /// Only the holder of the lock binds, so a socket that is already there is a dead hub's.
    pub(crate) fn bind(state: &StateDir, _lock: &File) -> io::Result<Self> {
        fs::set_permissions(state.path(), Permissions::from_mode(0o700))?;
        let path = path(state, "sock");
        let _ = fs::remove_file(&path);
        Ok(Self { listener: UnixListener::bind(&path)?, path })
    }

    pub(crate) async fn accept(&self) -> io::Result<Accepted> {
        let (stream, _) = self.listener.accept().await?;
        let is_own = stream.peer_cred()?.uid() == rustix::process::geteuid().as_raw();
        is_own.then_some(stream).ok_or_else(|| io::Error::other("another user's process tried to connect"))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
