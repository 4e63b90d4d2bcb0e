//! Says hello to a hub that is already running.

use crate::lock;
use crate::platform::{self, Stream};
use crate::protocol::{self, Hello, Reply, Request, Status};
use std::io::{self, BufRead, BufReader, Write};
use std::time::{Duration, Instant};
use voiden_ls_workspace::StateDir;

const REPLY_TIMEOUT: Duration = Duration::from_secs(10);

/// The reply, and the connection for what follows it.
pub(crate) fn ask(state: &StateDir, request: &Request) -> io::Result<(Reply, BufReader<Stream>)> {
    let mut stream = platform::connect(state)?;
    stream.write_all(&protocol::line(&Hello { build: protocol::build_id(), request })?)?;
    stream.set_read_timeout(Some(REPLY_TIMEOUT))?;
    let mut connection = BufReader::new(stream);
    let mut line = String::new();
    connection.read_line(&mut line)?;
    let reply = serde_json::from_str(&line)?;
    // Some systems refuse this once the other side has closed, and then nothing more will be read anyway.
    let _ = connection.get_ref().set_read_timeout(None);
    Ok((reply, connection))
}

/// Absent if no hub answers.
pub fn status(state: &StateDir) -> Option<Status> {
    match ask(state, &Request::Status) {
        Ok((Reply::Status(status), _)) => Some(status),
        _ => None,
    }
}

/// Waits until the hub is gone. False if none was running.
pub fn stop(state: &StateDir) -> io::Result<bool> {
    let was_running = ask(state, &Request::Stop).is_ok();
    let deadline = Instant::now() + REPLY_TIMEOUT;
    while was_running && lock::try_take(state)?.is_none() && status(state).is_none() {
        if Instant::now() > deadline {
            return Err(io::Error::other("the hub was told to stop, and has not"));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(was_running)
}
