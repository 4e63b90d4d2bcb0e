//! Says hello to a hub that is already running.

use crate::platform::{self, Stream};
use crate::protocol::{self, Hello, HubReply, HubRequest, HubStatus};
use crate::{launch, lock};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::time::{Duration, Instant};
use voiden_ls_store::StateDir;

/// How long a hub may be silent before it is woken, in case it has been suspended.
const WAKE_AFTER: Duration = Duration::from_secs(1);
const REPLY_TIMEOUT: Duration = Duration::from_secs(10);

/// The reply, and the connection for what follows it. `TimedOut` means that a hub is there and does not answer.
pub(crate) fn ask(state: &StateDir, request: &HubRequest) -> io::Result<(HubReply, BufReader<Stream>)> {
    let mut stream = platform::connect(state)?;
    let hello = Hello { build: launch::build_id(), limits: platform::hard_limits(), request };
    stream.write_all(&protocol::line(&hello)?)?;
    stream.set_read_timeout(Some(WAKE_AFTER))?;
    let mut connection = BufReader::new(stream);
    let mut line = Vec::new();
    let mut silence = Duration::ZERO;
    while let Err(error) = connection.read_until(b'\n', &mut line) {
        if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            return Err(error);
        }
        let process = platform::wake(connection.get_ref());
        silence += WAKE_AFTER;
        if silence >= REPLY_TIMEOUT {
            let process = process.map_or("its process".to_owned(), |id| format!("process {id}"));
            return Err(io::Error::new(ErrorKind::TimedOut, format!("the hub does not answer; end {process}")));
        }
    }
    let reply = serde_json::from_slice(&line)?;
    // Some systems refuse this once the other side has closed, and then nothing more will be read anyway.
    let _ = connection.get_ref().set_read_timeout(None);
    Ok((reply, connection))
}

/// The running hub's status, or nothing if there is none. One that does not answer is an error.
pub fn status(state: &StateDir) -> io::Result<Option<HubStatus>> {
    match ask(state, &HubRequest::Status) {
        Ok((HubReply::Status(status), _)) => Ok(Some(status)),
        Err(error) if error.kind() == ErrorKind::TimedOut => Err(error),
        _ => Ok(None),
    }
}

/// Stops the hub, waits until it is gone, and says whether one was running.
pub fn stop(state: &StateDir) -> io::Result<bool> {
    // A hub that does not answer is told nothing, since it might obey at any later time.
    if status(state)?.is_none() {
        return Ok(false);
    }
    if let Err(error) = ask(state, &HubRequest::Stop)
        && error.kind() == ErrorKind::TimedOut
    {
        return Err(error);
    }
    let deadline = Instant::now() + REPLY_TIMEOUT;
    while lock::try_take(state)?.is_none() && status(state)?.is_none() {
        if Instant::now() > deadline {
            return Err(io::Error::other("the hub was told to stop, and has not"));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(true)
}
