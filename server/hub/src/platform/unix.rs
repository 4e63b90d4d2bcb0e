//! A Unix socket in the state folder.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::UnixListener;
use uuid::Uuid;
use voiden_ls_workspace::StateDir;

pub(crate) type Stream = std::os::unix::net::UnixStream;
pub(crate) type Input = tokio::net::unix::OwnedReadHalf;
pub(crate) type Output = tokio::net::unix::OwnedWriteHalf;

/// The host is part of the name, since a home folder may be shared by several. It is hashed to keep the path short.
pub(crate) fn path(state: &StateDir, extension: &str) -> PathBuf {
    let system = rustix::system::uname();
    // A Mac takes a new name on each network, and would lose its hub.
    let host = if cfg!(target_os = "macos") { system.sysname() } else { system.nodename() };
    let (host, ..) = Uuid::new_v5(&Uuid::NAMESPACE_DNS, host.to_bytes()).as_fields();
    state.path().join(format!("hub-{host:08x}.{extension}"))
}

pub(crate) fn connect(state: &StateDir) -> io::Result<Stream> {
    Stream::connect(path(state, "sock"))
}

/// Whether starting a hub would not help: the path is too long for a socket.
pub(crate) fn is_out_of_reach(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::InvalidInput
}

/// Dropping the writer ends the hub's input.
pub(crate) fn split(stream: Stream) -> io::Result<(impl Read, impl Write + Send)> {
    Ok((stream.try_clone()?, Writer(stream)))
}

pub(crate) fn into_async(stream: Stream) -> io::Result<impl AsyncRead + AsyncWrite + Unpin> {
    stream.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(stream)
}

/// Keeps the hub out of the signals that are meant for the client which happened to start it.
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

struct Writer(Stream);

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Write);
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

    pub(crate) async fn accept(&self) -> io::Result<(Input, Output)> {
        let (stream, _) = self.listener.accept().await?;
        let is_own = stream.peer_cred()?.uid() == rustix::process::geteuid().as_raw();
        is_own.then(|| stream.into_split()).ok_or_else(|| io::Error::other("another user's process tried to connect"))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
