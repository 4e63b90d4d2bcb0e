//! Connects this process's stdio to the hub. On Unix it needs no runtime, and so stays small.

use crate::platform::{self, Stream};
use crate::protocol::{self, Entry, Reply, Request};
use crate::{control, log};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use voiden_ls_workspace::{Client, StateDir};

const START_TIMEOUT: Duration = Duration::from_secs(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub enum RelayError {
    /// Nothing has been read from stdin, so the caller can still serve it some other way.
    NoHub(io::Error),
    Failed(String),
}

pub fn relay(entry: Entry, client: Client, state: &StateDir) -> Result<(), RelayError> {
    // The hub says no more until the client has spoken, so nothing is left in the buffer.
    let stream = connect(state, &Request::Serve(entry, client))?.into_inner();
    let (from_hub, mut to_hub) = platform::split(stream).map_err(RelayError::NoHub)?;
    // Dropping `to_hub` closes only that direction: replies that are still due have to come through.
    std::thread::spawn(move || pump(&mut io::stdin().lock(), &mut to_hub));
    let _ = pump(&mut BufReader::new(from_hub), &mut io::stdout().lock());
    control::status(state).map(drop).ok_or_else(|| hub_has_stopped(state))
}

pub(crate) fn hub_has_stopped(state: &StateDir) -> RelayError {
    RelayError::Failed(format!(
        "the hub has stopped; start this client again (its log is `{}`)",
        log::path(state).display()
    ))
}

/// Unlike `io::copy`, flushes each piece: a message does not end in a newline, and its reader is waiting.
fn pump(from: &mut impl BufRead, to: &mut impl Write) -> io::Result<()> {
    loop {
        let piece = from.fill_buf()?;
        if piece.is_empty() {
            return Ok(());
        }
        to.write_all(piece)?;
        to.flush()?;
        let length = piece.len();
        from.consume(length);
    }
}

/// Tries until a hub acknowledges the hello. Several relays may each start one; the lock lets only one of them live.
pub(crate) fn connect(state: &StateDir, request: &Request) -> Result<BufReader<Stream>, RelayError> {
    let beginning = Instant::now();
    let mut started: Option<Child> = None;
    while beginning.elapsed() < START_TIMEOUT {
        match control::ask(state, request) {
            Ok((Reply::Serving { build }, connection)) => {
                if build != protocol::build_id() {
                    let _ = writeln!(
                        io::stderr(),
                        "voiden-ls: served by a hub of another build ({build}) while it has clients; `voiden-ls hub stop` replaces it"
                    );
                }
                // Waited for only so that it leaves no zombie behind.
                std::thread::spawn(move || started.map(|mut hub| hub.wait()));
                return Ok(connection);
            }
            Ok((Reply::Refused(reason), _)) => {
                return Err(RelayError::Failed(format!("{reason}; replace it with `voiden-ls hub stop`")));
            }
            Err(error) if platform::is_out_of_reach(&error) => return Err(RelayError::NoHub(error)),
            Ok(_) | Err(_) => ensure_starting(&mut started, state).map_err(RelayError::NoHub)?,
        }
        // Adds at most a tenth to the time that the hub takes to start.
        std::thread::sleep((beginning.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
    Err(RelayError::NoHub(io::Error::other(format!("none answered within {START_TIMEOUT:?}"))))
}

fn ensure_starting(started: &mut Option<Child>, state: &StateDir) -> io::Result<()> {
    match started.as_mut().map(Child::try_wait).transpose()? {
        Some(None) => return Ok(()),
        Some(Some(exit)) if !exit.success() => {
            return Err(io::Error::other(format!("it could not start; see `{}`", log::path(state).display())));
        }
        _ => {}
    }
    let mut command = Command::new(std::env::current_exe()?);
    // The hub outlives this client and serves others, so it takes neither its environment nor its folder.
    command.args(["hub", "serve"]).env_clear().env("VOIDEN_LS_HOME", state.path()).current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log::open(state)?);
    *started = Some(platform::spawn_detached(&mut command)?);
    Ok(())
}
