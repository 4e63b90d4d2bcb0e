//! Connects this process's stdio to the hub. It needs no runtime, and so stays small.

use crate::protocol::{self, Entry, Reply, Request};
use crate::socket::{self, Stream};
use crate::{control, log};
use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use voiden_ls_workspace::{Client, StateDir};

const START_TIMEOUT: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub enum RelayError {
    /// Nothing has been read from stdin, so the caller can still serve it some other way.
    NoHub(io::Error),
    Failed(String),
}

pub fn relay(entry: Entry, client: Client, state: &StateDir) -> Result<(), RelayError> {
    let mut from_hub = connect(state, &Request::Serve(entry, client))?;
    let mut to_hub = from_hub.get_ref().try_clone().map_err(RelayError::NoHub)?;
    std::thread::spawn(move || {
        let _ = pump(&mut io::stdin().lock(), &mut to_hub);
        // Only this direction: replies that are still due have to come through.
        to_hub.shutdown(Shutdown::Write)
    });
    let _ = pump(&mut from_hub, &mut io::stdout().lock());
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
    let deadline = Instant::now() + START_TIMEOUT;
    let mut pause = FIRST_PAUSE;
    let mut started: Option<Child> = None;
    while Instant::now() < deadline {
        match control::ask(state, request) {
            Ok((Reply::Serving { build }, connection)) => {
                if build != protocol::build_id() {
                    eprintln!(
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
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Err(RelayError::NoHub(error)),
            Ok(_) | Err(_) => ensure_starting(&mut started, state).map_err(RelayError::NoHub)?,
        }
        std::thread::sleep(pause);
        pause = (pause * 3 / 2).min(LONGEST_PAUSE);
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
    *started = Some(socket::detach(&mut command).spawn()?);
    Ok(())
}
