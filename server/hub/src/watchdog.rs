//! Wakes a hub that has been suspended while it has clients.

use crate::control;
use std::time::Duration;
use voiden_ls_store::StateDir;

const INTERVAL: Duration = Duration::from_secs(3);

/// Watches for as long as this process lives.
pub(crate) fn start(state: &StateDir) {
    let state = state.clone();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(INTERVAL);
            // Asking is what wakes it.
            let _ = control::status(&state);
        }
    });
}
