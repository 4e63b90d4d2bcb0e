//! Stopping on time, without reading the clock at every node.

use std::cell::Cell;
use std::time::Instant;

use crate::Error;

/// How much work is done between two readings of the clock.
const INTERVAL: usize = 4096;

/// The moment at which work has to stop.
pub(crate) struct Deadline {
    at: Instant,
    unchecked_work: Cell<usize>,
}

impl Deadline {
    pub(crate) fn new(at: Instant) -> Self {
        Self { at, unchecked_work: Cell::new(0) }
    }

    /// Fails if the deadline has passed.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if Instant::now() >= self.at { Err(Error::TimedOut) } else { Ok(()) }
    }

    /// Counts `work`, in nodes or bytes, and checks the deadline once enough has added up.
    pub(crate) fn spend(&self, work: usize) -> Result<(), Error> {
        let total = self.unchecked_work.get() + work;
        if total < INTERVAL {
            self.unchecked_work.set(total);
            return Ok(());
        }
        self.unchecked_work.set(0);
        self.check()
    }
}
