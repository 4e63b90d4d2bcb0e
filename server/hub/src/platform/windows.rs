//! A named pipe that only its owner can open.
//!
//! Any user can make a pipe of any free name, and a hello holds the client's environment. So each hub leaves a new key in
//! the state folder, names its pipe after the key's hash, and greets with the key. A client says nothing before that.

use super::pieces;
use interprocess::os::windows::named_pipe::PipeListenerOptions;
use interprocess::os::windows::named_pipe::pipe_mode::Bytes;
use interprocess::os::windows::named_pipe::tokio::{PipeListener, SendPipeStream};
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream, ReadHalf};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient};
use tokio::runtime::{self, Runtime};
use tokio::time::timeout;
use uuid::Uuid;
use voiden_ls_store::StateDir;
use widestring::{U16CStr, u16cstr};
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

pub(crate) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(crate) type Output = SendPipeStream<Bytes>;

/// Gives all rights to the owner, and inherits none for anyone else.
const OWNER_ONLY: &U16CStr = u16cstr!("D:P(A;;GA;;;OW)");
const BUFFER_BYTES: u32 = 64 << 10;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const BUSY_PAUSE: Duration = Duration::from_millis(1);
/// The variables without which a process can neither use the network nor find its temporary folder.
const SYSTEM_VARIABLES: [&str; 4] = ["SystemRoot", "TEMP", "TMP", "USERPROFILE"];

/// A blocking pipe can neither time out, nor be written to while another thread waits to read.
static CLIENT_RUNTIME: LazyLock<io::Result<Runtime>> =
    LazyLock::new(|| runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build());

pub(crate) fn path(state: &StateDir, extension: &str) -> PathBuf {
    state.path().join(format!("hub.{extension}"))
}

fn pipe_name(key: &[u8]) -> String {
    format!(r"\\.\pipe\voiden-ls-{}", Uuid::new_v5(&Uuid::NAMESPACE_OID, key))
}

pub(crate) fn connect(state: &StateDir) -> io::Result<Stream> {
    let key = fs::read(path(state, "key"))?;
    let runtime = CLIENT_RUNTIME.as_ref().map_err(io::Error::other)?;
    let pipe = runtime.block_on(async { timeout(GREETING_TIMEOUT, open(&key)).await })??;
    let (from_hub, to_hub) = tokio::io::split(pipe);
    let (written, unsent) = tokio::io::duplex(pieces::MAX_BYTES);
    runtime.spawn(pieces::send(unsent, to_hub));
    Ok(Stream {
        reader: Reader { runtime, pipe: from_hub, timeout: Cell::new(None) },
        writer: Writer { runtime, pipe: written },
    })
}

async fn open(key: &[u8]) -> io::Result<NamedPipeClient> {
    let mut pipe = loop {
        match ClientOptions::new().open(pipe_name(key)) {
            // The hub takes one client at a time.
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY.cast_signed()) => {
                tokio::time::sleep(BUSY_PAUSE).await;
            }
            opened => break opened?,
        }
    };
    let mut greeting = uuid::Bytes::default();
    pipe.read_exact(&mut greeting).await?;
    if greeting == key { Ok(pipe) } else { Err(io::Error::other("the pipe is not the hub's")) }
}

/// Whether starting a hub would not help: the one that runs has an administrator's rights, and this process has not.
pub(crate) fn is_out_of_reach(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
}

/// The two directions of a connection. Dropping the writer ends the hub's input.
pub(crate) fn split(stream: Stream) -> io::Result<(impl Read, impl Write + Send)> {
    Ok((stream.reader, stream.writer))
}

pub(crate) fn into_async(stream: Stream) -> io::Result<impl AsyncRead + AsyncWrite + Unpin> {
    Ok(tokio::io::join(stream.reader.pipe, stream.writer.pipe))
}

/// Keeps the hub out of the console and the job of the client which happened to start it.
pub(crate) fn spawn_launcher(command: &mut Command) -> io::Result<Child> {
    keep_standard_streams_from_children();
    command.envs(SYSTEM_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    let flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    // A job may forbid leaving it.
    command.creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB).spawn().or_else(|_| command.creation_flags(flags).spawn())
}

/// The launcher has left the client's console and job already.
pub(crate) fn spawn_hub(command: &mut Command) -> io::Result<Child> {
    command.creation_flags(CREATE_NO_WINDOW).spawn()
}

/// Windows keeps limits in jobs, not in processes.
pub(crate) fn hard_limits() -> Vec<u64> {
    Vec::new()
}

pub(crate) fn umask() -> Option<u32> {
    None
}

/// Windows has no signal that suspends a process, and none that wakes it.
pub(crate) fn wake(_: &Stream) -> Option<i32> {
    None
}

/// A child gets these besides the streams that it is given. The client would wait for their end as long as the hub lives.
#[expect(unsafe_code, reason = "the standard library has no stable way to do this")]
fn keep_standard_streams_from_children() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: It touches no memory, and merely fails for a stream that the process does not have.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub(crate) struct Stream {
    reader: Reader,
    writer: Writer,
}

impl Stream {
    pub(crate) fn set_read_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        self.reader.timeout.set(timeout);
        Ok(())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

struct Reader {
    runtime: &'static Runtime,
    pipe: ReadHalf<NamedPipeClient>,
    timeout: Cell<Option<Duration>>,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let limit = self.timeout.get().unwrap_or(Duration::MAX);
        self.runtime.block_on(async { timeout(limit, self.pipe.read(buffer)).await? })
    }
}

struct Writer {
    runtime: &'static Runtime,
    pipe: DuplexStream,
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.runtime.block_on(self.pipe.write(bytes))
    }

    /// A task sends whatever has been written, at once.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Listener {
    listener: PipeListener<Bytes, Bytes>,
    key: uuid::Bytes,
    key_path: PathBuf,
}

impl Listener {
    /// Takes the hub's address. Only the holder of the lock binds, so a key that is already there is a dead hub's.
    pub(crate) fn bind(state: &StateDir, _lock: &File) -> io::Result<Self> {
        let key = Uuid::new_v4().into_bytes();
        let listener = PipeListenerOptions::new()
            .path(pipe_name(&key))
            .security_descriptor(Some(SecurityDescriptor::deserialize(OWNER_ONLY)?))
            .accept_remote(false)
            .input_buffer_size_hint(BUFFER_BYTES)
            .output_buffer_size_hint(BUFFER_BYTES)
            .create_tokio_duplex()?;
        let key_path = path(state, "key");
        // A client that reads half of it finds no pipe, and tries again.
        fs::write(&key_path, key)?;
        Ok(Self { listener, key, key_path })
    }

    /// Whether the key in the state folder is still this one.
    pub(crate) fn is_reachable(&self) -> bool {
        fs::read(&self.key_path).is_ok_and(|key| key == self.key)
    }

    pub(crate) async fn accept(&self) -> io::Result<(Input, Output)> {
        let (input, mut output) = self.listener.accept().await?.split();
        output.write_all(&self.key).await?;
        Ok((Box::new(pieces::receive(input)), output))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.is_reachable() {
            let _ = fs::remove_file(&self.key_path);
        }
    }
}
