//! The time and the peak memory of a run that reads 100,000 small events.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use std::io::{BufWriter, Write};
use support::streams::*;
use support::void::*;
use support::*;

const EVENTS: usize = 100_000;
const MEMORY_LIMIT_MIB: f64 = 100.0;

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
}

fn read_events(name: &str, request: &str) {
    let (count, last) = (EVENTS.to_string(), (EVENTS - 1).to_string());
    let limits = table("options-table", &[["max_events", &count], ["duration", "0"]]);
    let checks = [["body.events.length", "equals", &count], [&format!("body.events[{last}].data.n"), "equals", &last]];
    let sandbox = Sandbox::with(&[(FILE, &[request, &limits, &assertions(&checks)].concat())]);
    let mut run = sandbox.command(&["run", FILE]);
    let (time, peak) = (median([(); 5].map(|()| time_of(&mut run))), peak_of(&run));
    println!("{name:<14} {EVENTS} events in {time:>9.2?}, at most {peak:.0} MiB");
    assert!(peak < MEMORY_LIMIT_MIB);
}
