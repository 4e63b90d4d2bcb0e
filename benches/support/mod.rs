//! Benchmarks drive the real binary through the clients of the tests, so a figure holds all that a user waits for.
//! Those that tell memory need Linux and GNU `time`.

#![allow(dead_code, unused_imports, reason = "each benchmark uses a part of this")]
#![expect(clippy::print_stdout, reason = "the figures are the output")]

#[path = "../../tests/support/mod.rs"]
mod harness;
mod lived_in;
mod process;

pub(crate) use harness::*;
pub(crate) use lived_in::*;
pub(crate) use process::*;
use std::time::{Duration, Instant};

pub(crate) fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

pub(crate) fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[times.len() / 2]
}

/// Prints the median and the 95th percentile, and returns the median. A tenth more runs come first, to warm up.
pub(crate) fn measure(name: &str, runs: usize, mut work: impl FnMut()) -> Duration {
    measure_part(name, runs, || timed(&mut work))
}

/// Like [`measure`], for work that times the part of itself which counts.
pub(crate) fn measure_part(name: &str, runs: usize, mut work: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = (0..runs + runs / 10).map(|_| work()).skip(runs / 10).collect();
    times.sort();
    println!("{name:<44} median {:>9.2?}   p95 {:>9.2?}", times[runs / 2], times[runs * 95 / 100]);
    times[runs / 2]
}

/// A section of the usual size, for a project with [`LOCAL`] and [`PRIVATE`].
pub(crate) fn order(number: usize) -> String {
    use void::*;
    section(&format!("Order {number}"), "POST", &format!("{{{{BASE}}}}/orders/{number}"))
        + &headers(&[["Accept", "application/json"], ["X-Key", "{{KEY}}"]])
        + &body("json_body", "{\n  \"item\": \"tea\",\n  \"quantity\": 2\n}")
        + &captures(&[[&format!("id{number}"), "{{$res.body.id}}"]])
        + &assertions(&[["status", "equals", "201"], ["body.id", "exists", ""]])
}
