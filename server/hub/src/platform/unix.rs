//! A Unix socket in the state folder.

use super::inheritance;
use rustix::process::{Pid, Signal};
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::UnixListener;
use uuid::Uuid;
use voiden_ls_store::StateDir;

pub(crate) use inheritance::{hard_limits, umask};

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
    by_short_path(&path(state, "sock"), |path| Stream::connect(path))
}

/// A socket's address holds about 100 bytes. A longer path is reached through a link to its folder, made for the moment.
fn by_short_path<T>(path: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let (Err(_), Some(folder), Some(name)) = (SocketAddr::from_pathname(path), path.parent(), path.file_name()) else {
        return open(path);
    };
    let private = Permissions::from_mode(0o700);
    let temporary = tempfile::Builder::new().permissions(private).tempdir_in("/tmp").map_err(|error| {
        let message =
            format!("`{}` is too long for a socket, and `/tmp` cannot hold a link to it ({error})", path.display());
        io::Error::new(io::ErrorKind::InvalidInput, message)
    })?;
    let link = temporary.path().join("state");
    std::os::unix::fs::symlink(folder, &link)?;
    open(&link.join(name))
}

/// Lets the process at the other end go on if it has been suspended, and gives its id.
pub(crate) fn wake(stream: &Stream) -> Option<i32> {
    // Only Tokio asks for a peer's id on every Unix. It wants a socket that does not block, and copies share that flag.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().ok()?;
    let _context = runtime.enter();
    let copy = stream.try_clone().ok()?;
    copy.set_nonblocking(true).ok()?;
    let peer = tokio::net::UnixStream::from_std(copy).and_then(|it| it.peer_cred());
    stream.set_nonblocking(false).ok()?;
    let id = peer.ok()?.pid()?;
    rustix::process::kill_process(Pid::from_raw(id)?, Signal::CONT).ok()?;
    Some(id)
}

/// Whether starting a hub would not help: the socket has no path that is short enough.
pub(crate) fn is_out_of_reach(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::InvalidInput
}

/// The two directions of a connection. Dropping the writer ends the hub's input.
pub(crate) fn split(stream: Stream) -> io::Result<(impl Read, impl Write + Send)> {
    Ok((stream.try_clone()?, Writer(stream)))
}

pub(crate) fn into_async(stream: Stream) -> io::Result<impl AsyncRead + AsyncWrite + Unpin> {
    stream.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(stream)
}

pub(crate) fn spawn_launcher(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Starts the hub. Only the launcher may call this, since it changes the calling process too.
pub(crate) fn spawn_hub(command: &mut Command) -> io::Result<Child> {
    inheritance::shed()?;
    command.spawn()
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
    inode: u64,
}

impl Listener {
    /// Takes the hub's address. Only the holder of the lock binds, so a socket that is already there is a dead hub's.
    pub(crate) fn bind(state: &StateDir, _lock: &File) -> io::Result<Self> {
        fs::set_permissions(state.path(), Permissions::from_mode(0o700))?;
        let path = path(state, "sock");
        let _ = fs::remove_file(&path);
        let listener = by_short_path(&path, |path| UnixListener::bind(path))?;
        Ok(Self { listener, inode: fs::metadata(&path)?.ino(), path })
    }

    /// Whether the socket in the state folder is still this one. A folder that cannot be read just now proves nothing.
    pub(crate) fn is_reachable(&self) -> bool {
        match fs::metadata(&self.path) {
            Ok(socket) => socket.ino() == self.inode,
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }

    pub(crate) async fn accept(&self) -> io::Result<(Input, Output)> {
        let (stream, _) = self.listener.accept().await?;
        let is_own = stream.peer_cred()?.uid() == rustix::process::geteuid().as_raw();
        if is_own { Ok(stream.into_split()) } else { Err(io::Error::other("another user's process tried to connect")) }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.is_reachable() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
