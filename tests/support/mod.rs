//! What the tests of the real binary share: a home and a project, a loopback server, and a client for each protocol.

#![allow(dead_code, unused_imports, reason = "each test target uses a part of this")]
#![expect(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod agent;
mod api;
mod editor;
mod http_server;
mod opened;
mod peer;
pub(crate) mod proxy;
pub(crate) mod publisher;
pub(crate) mod registry;
mod sandbox;
pub(crate) mod streams;
pub(crate) mod tls;
pub(crate) mod void;

pub(crate) use {agent::*, api::*, editor::*, http_server::*, opened::*, sandbox::*};

use std::time::{Duration, Instant};

/// Only a test that is about to fail waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Works on text, and on JSON by its text.
#[track_caller]
pub(crate) fn assert_has(whole: impl std::fmt::Display, part: &str) {
    let whole = whole.to_string();
    assert!(whole.contains(part), "expected to find\n  {part}\nin\n{whole}");
}

#[track_caller]
pub(crate) fn assert_lacks(whole: impl std::fmt::Display, part: &str) {
    let whole = whole.to_string();
    assert!(!whole.contains(part), "expected not to find\n  {part}\nin\n{whole}");
}
