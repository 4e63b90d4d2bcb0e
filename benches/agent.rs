//! What a tool call adds to its request, through the relay and the hub.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use std::io::{BufRead, BufReader, Write};
use support::void::*;
use support::*;

const RUNS: usize = 2000;

fn main() {
    let api = Api::start(|_| Reply::status(204));
    let mut socket = BufReader::new(std::net::TcpStream::connect(api.address).expect("the API listens"));
    let request_alone = measure("the request on a bare socket", RUNS, || {
        socket.get_mut().write_all(b"GET / HTTP/1.1\r\nHost: h\r\n\r\n").expect("the API reads");
        assert!((&mut socket).lines().map_while(Result::ok).any(|line| line.is_empty()));
    });

    let text = section("A", "GET", &api.url("/{{BASE}}")) + &assertions(&[["status", "equals", "204"]]);
    let sandbox = Sandbox::with(&[LOCAL, PRIVATE, (FILE, &text)]);
    let mut agent = sandbox.agent();
    let call = measure("run_request", RUNS, || drop(agent.run(FILE, "A")));
    println!("a call adds {:.2?}", call.saturating_sub(request_alone));
}
