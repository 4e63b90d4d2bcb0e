//! An editor's relay passes messages on. It ends with its hub, since only the editor can send its buffers again.

use super::print;
use crate::link::{self, Disconnect, HubLink, RelayError};
use crate::platform;
use crate::protocol::{ClientKind, HubRequest};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use voiden_ls_store::{Client, StateDir};

/// The variable that an editor sets if it starts the server again on `voiden/hubDied`.
const REATTACHES: &str = "VOIDEN_LS_REATTACH";

pub(super) fn relay(client: Client, state: &StateDir) -> Result<(), RelayError> {
    let reattaches = client.os_environment.contains_key(REATTACHES);
    let mut link = HubLink::new(state);
    // The hub says no more until the client has spoken, so nothing is left in the buffer.
    let stream = link.connect(&HubRequest::Serve(ClientKind::Editor, client))?.into_inner();
    let (from_hub, to_hub) = platform::split(stream).map_err(RelayError::NoHub)?;
    // Dropping `to_hub` closes only that direction: replies that are still due have to come through.
    std::thread::spawn(move || send_all(to_hub));
    let mut from_hub = BufReader::new(from_hub);
    while let Some(message) = whole_message(&mut from_hub) {
        if print(&message).is_err() {
            return Ok(());
        }
    }
    match link.disconnect_reason() {
        Disconnect::Closed => Ok(()),
        Disconnect::Stopped => Err(link::hub_has_stopped()),
        Disconnect::Died if reattaches => {
            let _ = print(&notification("voiden/hubDied", &json!({})));
            Ok(())
        }
        Disconnect::Died => {
            let message =
                format!("{}; agents see unsaved text again once this server has restarted", link.death_notice());
            let _ = print(&warning(&format!("voiden-ls: {message}")));
            Err(RelayError::HubDied(message))
        }
    }
}

fn send_all(mut to_hub: impl Write) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let piece = input.fill_buf()?;
        if piece.is_empty() {
            return Ok(());
        }
        to_hub.write_all(piece)?;
        let length = piece.len();
        input.consume(length);
    }
}

/// Reads an LSP message. Half a message from a hub that died while writing must not reach the editor. The hub's heads
/// have only one line.
fn whole_message(from_hub: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut head = String::new();
    from_hub.read_line(&mut head).ok()?;
    let length: u64 = head.strip_prefix("Content-Length: ")?.trim_end().parse().ok()?;
    from_hub.read_line(&mut head).ok()?;
    let mut message = head.into_bytes();
    let read = from_hub.take(length).read_to_end(&mut message).ok()?;
    if read as u64 == length { Some(message) } else { None }
}

/// A whole LSP message that shows a warning to the person.
pub(crate) fn warning(message: &str) -> Vec<u8> {
    notification("window/showMessage", &json!({ "type": 2, "message": message }))
}

fn notification(method: &str, params: &Value) -> Vec<u8> {
    let body = json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}
