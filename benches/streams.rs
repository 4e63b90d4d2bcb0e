//! The time and the peak memory of a run that reads 100,000 small events, and what a plain HTTP run takes to start.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Instant;
use support::streams::*;
use support::void::*;
use support::*;

const EVENTS: usize = 100_000;
const MEMORY_LIMIT_MIB: usize = 100;

fn event(n: usize) -> String {
    format!(r#"{{"n":{n},"symbol":"ACME","price":12.5}}"#)
}

fn main() {
    let sse = event_stream(|stream| {
        let mut stream = BufWriter::new(stream);
        (0..).try_for_each(|n| write!(stream, "id: {n}\ndata: {}\n\n", event(n)))
    });
    read_events("event stream", &get(&sse.url("/")));
    let socket = websocket_server(|socket| (0..).try_for_each(|n| socket.write(event(n).into())));
    read_events("WebSocket", &socket_to(&socket));

    let api = Api::start(|_| Reply::status(204));
    let sandbox = Sandbox::with(&[(FILE, &get(&api.url("/")))]);
    measure("a plain HTTP run, from start to exit", 100, || assert_eq!(sandbox.cli(&["run", FILE]).code, 0));
}

fn read_events(name: &str, request: &str) {
    let (count, last) = (EVENTS.to_string(), (EVENTS - 1).to_string());
    let limits = table("options-table", &[["max_events", &count], ["duration", "0"]]);
    let checks = [["body.events.length", "equals", &count], [&format!("body.events[{last}].data.n"), "equals", &last]];
    // A last request keeps the process alive while its peak is read.
    let (arrived, arrival) = std::sync::mpsc::sync_channel(0);
    let pause = Api::start(move |_| {
        (0..2).for_each(|_| arrived.send(Instant::now()).expect("the benchmark waits"));
        Reply::status(204)
    });
    let text = [request, &limits, &assertions(&checks), &section("Pause", "GET", &pause.url("/"))].concat();
    let sandbox = Sandbox::with(&[(FILE, &text)]);

    let started = Instant::now();
    let mut run = sandbox.command(&["run", FILE]).stdout(Stdio::null()).spawn().expect("the binary starts");
    let time = arrival.recv().expect("the run goes on") - started;
    let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).expect("this is Linux");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    let mebibytes = peak.map(|kibibytes: usize| kibibytes >> 10).expect("the status has a peak");
    arrival.recv().expect("the last request waits");
    assert!(run.wait().expect("the run ends").success());
    println!("{name:<14} {EVENTS} events in {time:>9.2?}, at most {mebibytes} MiB");
    assert!(mebibytes < MEMORY_LIMIT_MIB);
}
