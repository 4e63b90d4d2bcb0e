//! Benchmarks drive the real binary through the clients of the tests, so a figure holds all that a user waits for.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

#[path = "../../tests/support/mod.rs"]
mod harness;

pub(crate) use harness::*;
use std::time::{Duration, Instant};

/// Prints the median and the 95th percentile, and returns the median. A tenth more runs come first, to warm up.
pub(crate) fn measure(name: &str, runs: usize, mut work: impl FnMut()) -> Duration {
    let timed = (0..runs + runs / 10).map(|_| {
        let started = Instant::now();
        work();
        started.elapsed()
    });
    let mut times: Vec<Duration> = timed.collect::<Vec<_>>().split_off(runs / 10);
    times.sort();
    println!("{name:<44} median {:>9.2?}   p95 {:>9.2?}", times[runs / 2], times[runs * 95 / 100]);
    times[runs / 2]
}
