//! An agent's relay outlives its hub, since hosts do not start a server again.

use super::conversation::{Conversation, line_of};
use super::print;
use crate::link::{self, Disconnect, HubLink, RelayError};
use crate::platform::{self, Stream};
use crate::protocol::{ClientKind, HubRequest};
use parking_lot::{Condvar, Mutex};
use serde_json::Value;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;
use voiden_ls_store::{Client, StateDir};

/// The longest line that is passed on whole. A longer one goes in pieces, for the hub to refuse.
const MAX_LINE_BYTES: u64 = 128 << 20;

type FromHub = BufReader<Box<dyn Read>>;
type ToHub = Box<dyn Write + Send>;

#[derive(Default)]
struct AgentRelay {
    /// The way to the hub. Its lock is taken first, and is held while a line is sent, and from a hub's death until the
    /// next is ready.
    outlet: Mutex<Outlet>,
    reconnected: Condvar,
    conversation: Mutex<Conversation>,
}

#[derive(Default)]
struct Outlet {
    to_hub: Option<ToHub>,
    has_input_ended: bool,
}

pub(super) fn relay(client: Client, state: &StateDir) -> Result<(), RelayError> {
    let request = HubRequest::Serve(ClientKind::Agent, client);
    let mut link = HubLink::new(state);
    let (mut from_hub, to_hub) = split(link.connect(&request)?).map_err(RelayError::NoHub)?;
    let relay = Arc::new(AgentRelay::default());
    relay.outlet.lock().to_hub = Some(to_hub);
    let sender = Arc::clone(&relay);
    std::thread::spawn(move || sender.send_all());

    loop {
        while let Some(line) = whole_line(&mut from_hub) {
            let line = relay.conversation.lock().note_received(line);
            if print(&line).is_err() {
                return Ok(());
            }
        }
        let mut outlet = relay.outlet.lock();
        outlet.to_hub = None;
        let failures = relay.conversation.lock().fail_calls_in_flight();
        let _ = print(&failures);
        match link.disconnect_reason() {
            Disconnect::Closed => return Ok(()),
            Disconnect::Stopped => return Err(link::hub_has_stopped()),
            Disconnect::Died if outlet.has_input_ended => return Err(RelayError::Failed(link.death_notice())),
            Disconnect::Died => {}
        }
        let (reader, mut to_hub) = split(link.reconnect(&request)?).map_err(|it| RelayError::Failed(it.to_string()))?;
        from_hub = reader;
        // If this hub dies as well, the next read notices.
        if relay.conversation.lock().resume(|message| exchange(message, &mut to_hub, &mut from_hub)).is_some() {
            outlet.to_hub = Some(to_hub);
            relay.reconnected.notify_one();
        }
    }
}

impl AgentRelay {
    fn send_all(&self) {
        let mut input = io::stdin().lock();
        let mut line = Vec::new();
        while (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
            self.send(&std::mem::take(&mut line));
        }
        // Dropping the writer closes only that direction: replies that are still due have to come through.
        *self.outlet.lock() = Outlet { to_hub: None, has_input_ended: true };
    }

    /// Sends a line. One whose end could not be written has not been acted on, so it waits for the next hub.
    fn send(&self, line: &[u8]) {
        let sent: Value = serde_json::from_slice(line).unwrap_or_default();
        let mut outlet = self.outlet.lock();
        loop {
            let Some(to_hub) = &mut outlet.to_hub else {
                self.reconnected.wait(&mut outlet);
                continue;
            };
            let refusal = self.conversation.lock().refusal(&sent);
            if let Some(refusal) = refusal {
                let _ = print(&refusal);
                return;
            }
            self.conversation.lock().note_sent(&sent);
            if to_hub.write_all(line).is_ok() {
                return;
            }
            self.conversation.lock().note_unsent(&sent);
            outlet.to_hub = None;
        }
    }
}

/// The two directions of a new connection. The hub says no more until the client has spoken, so nothing is left in the
/// buffer.
fn split(connection: BufReader<Stream>) -> io::Result<(FromHub, ToHub)> {
    let (from_hub, to_hub) = platform::split(connection.into_inner())?;
    Ok((BufReader::new(Box::new(from_hub)), Box::new(to_hub)))
}

/// Reads a line. Half a line from a hub that died while writing must not reach the agent.
fn whole_line(from_hub: &mut FromHub) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    from_hub.read_until(b'\n', &mut line).ok()?;
    if line.ends_with(b"\n") { Some(line) } else { None }
}

/// Sends a message of the relay's own, and gives its reply, or null for a notification.
fn exchange(message: &Value, to_hub: &mut ToHub, from_hub: &mut FromHub) -> Option<Value> {
    to_hub.write_all(&line_of(message)).ok()?;
    if message.get("id").is_none() {
        return Some(Value::Null);
    }
    loop {
        let line = whole_line(from_hub)?;
        let received: Value = serde_json::from_slice(&line).unwrap_or_default();
        if received.get("method").is_none() {
            return Some(received);
        }
        let _ = print(&line);
    }
}
