//! A published tool over HTTP: what a call adds to its request, and how the server takes a crowd.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Instant;
use support::publisher::*;
use support::void::*;
use support::*;

const RUNS: usize = 2000;
const CALLERS: usize = 100;
const CALLS: usize = 10_000;

/// A session on one connection that stays open, as an SDK's does.
struct Caller {
    socket: BufReader<TcpStream>,
    head: String,
}

impl Caller {
    fn new(server: &Publisher) -> Self {
        let (address, session) = (&server.address, server.session());
        let head = format!(
            "POST /mcp HTTP/1.1\r\nHost: {address}\r\nMcp-Session-Id: {session}\r\n\
             Accept: application/json, text/event-stream\r\nContent-Type: application/json"
        );
        Self { socket: BufReader::new(TcpStream::connect(address).expect("the server listens")), head }
    }

    /// True if the API's answer came back.
    fn call(&mut self, id: usize) -> bool {
        let params = json!({ "name": "get_order", "arguments": { "id": id } });
        let body = json!({ "jsonrpc": "2.0", "id": id + 2, "method": "tools/call", "params": params }).to_string();
        let request = format!("{}\r\nContent-Length: {}\r\n\r\n{body}", self.head, body.len());
        self.socket.get_mut().write_all(request.as_bytes()).expect("the server reads");
        let mut lines = (&mut self.socket).lines().map_while(Result::ok);
        let reply: String = lines.by_ref().take_while(|line| line != "0").collect();
        lines.next();
        reply.contains(&format!(r#"/orders/{id}","success":true"#))
    }
}

fn main() {
    let api = Api::start(|_| Reply::json(json!({ "item": "tea" })));
    let mut socket = BufReader::new(TcpStream::connect(api.address).expect("the API listens"));
    let request_alone = measure("the request on a bare socket", RUNS, || {
        socket.get_mut().write_all(b"GET / HTTP/1.1\r\nHost: h\r\n\r\n").expect("the API reads");
        socket.skip_until(b'}').expect("the API answers");
    });

    let text = section("A", "GET", &api.url("/orders/{{id}}"))
        + &auth("bearer", &[["token", "{{API_TOKEN}}"]])
        + &tool(
            "name: get_order",
            &["name: id, binds: id, type: integer, required: true, testValue: '1'"],
            &["sectionLabel: A"],
        );
    let sandbox = Sandbox::with(&[(".env", "API_TOKEN=a-long-secret\n"), (FILE, &text)]);
    let server = Publisher::start(&sandbox, &["--no-restart"]);
    server.health_when("ok");
    let (mut caller, mut ids) = (Caller::new(&server), 0..);
    let call = measure("a call, with one caller", RUNS, || assert!(ids.next().is_some_and(|id| caller.call(id))));
    println!("a call adds {:.2?}", call.saturating_sub(request_alone));

    let callers: Vec<Caller> = (0..CALLERS).map(|_| Caller::new(&server)).collect();
    let started = Instant::now();
    let work =
        |mut caller: Caller| std::thread::spawn(move || (0..CALLS / CALLERS).filter(|id| !caller.call(*id)).count());
    let threads: Vec<_> = callers.into_iter().map(work).collect();
    let errors: usize = threads.into_iter().map(|thread| thread.join().expect("a caller finishes")).sum();
    let elapsed = started.elapsed();
    println!(
        "{CALLERS} callers, {CALLS} calls: {errors} errors in {elapsed:.2?}, {:.2?} each",
        elapsed.div_f64(CALLS as f64)
    );
    println!("peak memory {:.0} MiB", memory_of(server.child.id(), "VmHWM"));
    assert_eq!(errors, 0);

    let empty = Sandbox::with(&[(FILE, &get("http://127.0.0.1:1"))]);
    for command in [&["--mcp"][..], &["mcp", "serve"]] {
        let list = || drop(Agent::start(empty.command(command)).request("tools/list", &json!({})));
        measure(&format!("start and list without tools: {}", command.join(" ")), 50, list);
    }
}
