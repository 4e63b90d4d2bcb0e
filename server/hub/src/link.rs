//! A relay's connection to the hub: how it is made, and why it has ended.

use crate::launch::{self, START_TIMEOUT};
use crate::platform::{self, Stream};
use crate::protocol::{HubReply, HubRequest};
use crate::{control, log};
use std::io::{self, BufReader, Write};
use std::time::{Duration, Instant};
use voiden_ls_store::StateDir;

/// The age below which a hub that dies may do so again, so that the next is started after a pause.
const SHORT_LIFE: Duration = Duration::from_secs(5);

/// Why a relay cannot go on.
#[derive(Debug)]
pub enum RelayError {
    /// No hub could be reached. Nothing has been read from the client, so the caller can still serve it some other way.
    NoHub(io::Error),
    /// The hub has died under an editor, which has to start a new relay and send its buffers again.
    HubDied(String),
    Failed(String),
}

/// Why a connection to the hub has ended.
pub(crate) enum Disconnect {
    /// The hub goes on, and has ended only this connection.
    Closed,
    /// `hub stop` has ended the hub.
    Stopped,
    Died,
}

pub(crate) struct HubLink {
    state: StateDir,
    /// The hub that served last. One of release 0.1.0 gives no name.
    instance: Option<String>,
    since: Instant,
    pause: Duration,
}

impl HubLink {
    pub(crate) fn new(state: &StateDir) -> Self {
        Self { state: state.clone(), instance: None, since: Instant::now(), pause: Duration::ZERO }
    }

    /// Tries until a hub acknowledges the hello. Several relays may each start one; the lock lets only one of them live.
    pub(crate) fn connect(&mut self, request: &HubRequest) -> Result<BufReader<Stream>, RelayError> {
        let beginning = Instant::now();
        while beginning.elapsed() < START_TIMEOUT {
            match control::ask(&self.state, request) {
                Ok((HubReply::Serving { build, instance }, connection)) => {
                    if build != launch::build_id() {
                        let _ = writeln!(
                            io::stderr(),
                            "voiden-ls: served by a hub of another build ({build}) while it has clients; `voiden-ls hub stop` replaces it"
                        );
                    }
                    self.instance = instance;
                    self.since = Instant::now();
                    return Ok(connection);
                }
                Ok((HubReply::Refused(reason), _)) => {
                    return Err(RelayError::Failed(format!("{reason}; replace it with `voiden-ls hub stop`")));
                }
                Err(error) if error.kind() == io::ErrorKind::TimedOut || platform::is_out_of_reach(&error) => {
                    return Err(RelayError::NoHub(error));
                }
                Ok(_) | Err(_) => {
                    launch::pause(beginning);
                    launch::start_hub(&self.state).map_err(RelayError::NoHub)?;
                }
            }
        }
        Err(RelayError::NoHub(io::Error::other(format!("no hub answered within {START_TIMEOUT:?}"))))
    }

    /// Connects to the successor of a hub that has died.
    pub(crate) fn reconnect(&mut self, request: &HubRequest) -> Result<BufReader<Stream>, RelayError> {
        let _ = writeln!(io::stderr(), "voiden-ls: {}; connecting to a new one", self.death_notice());
        if self.since.elapsed() < SHORT_LIFE {
            std::thread::sleep(self.pause);
            self.pause = (self.pause * 2 + Duration::from_millis(50)).min(SHORT_LIFE);
        } else {
            self.pause = Duration::ZERO;
        }
        self.connect(request).map_err(|error| match error {
            RelayError::NoHub(error) => {
                RelayError::Failed(format!("the hub has died, and there is no new one: {error}"))
            }
            other => other,
        })
    }

    /// Why the connection has ended.
    pub(crate) fn disconnect_reason(&self) -> Disconnect {
        if matches!(control::status(&self.state), Ok(Some(status)) if status.instance == self.instance) {
            return Disconnect::Closed;
        }
        let stopped = std::fs::read_to_string(platform::path(&self.state, "stopped")).ok();
        if self.instance.is_none() || stopped == self.instance { Disconnect::Stopped } else { Disconnect::Died }
    }

    pub(crate) fn death_notice(&self) -> String {
        format!("the hub has died (its log is `{}`)", log::path(&self.state).display())
    }
}

/// Tells the relays of this hub that it ends on purpose, so that they start no other.
pub(crate) fn announce_stop(state: &StateDir, instance: &str) -> io::Result<()> {
    std::fs::write(platform::path(state, "stopped"), instance)
}

pub(crate) fn hub_has_stopped() -> RelayError {
    RelayError::Failed("the hub has stopped; start this client again".to_owned())
}
