//! Servers that misbehave. Endless redirects and a body that is cut short are in `requests`.

use super::*;
use crate::support::streams::raw;
use std::io::Write;
use std::time::Duration;

/// Sends `start`, and then `drop` again and again.
fn dripping(start: &'static str, drop: &'static str) -> Api {
    raw(move |_, mut stream| {
        stream.write_all(start.as_bytes())?;
        loop {
            std::thread::sleep(Duration::from_millis(10));
            stream.write_all(drop.as_bytes())?;
        }
    })
}

/// Sends `start`, and closes with a reset.
fn resetting(start: &'static str) -> Api {
    raw(move |_, mut stream| {
        stream.write_all(start.as_bytes())?;
        tokio::net::TcpSocket::from_std_stream(stream).set_zero_linger()
    })
}

/// The error of a request to `api`, after which the same agent has to be served as usual.
#[track_caller]
fn failure_at(api: &Api, blocks: &str) -> String {
    let healthy = Api::echo();
    let sandbox = project(&healthy);
    sandbox.write("faulty.void", get(&api.url("/")) + blocks);
    let mut agent = sandbox.agent();
    let reply = agent.call("run_request", &json!({ "filePath": "faulty.void" })).json();
    agent.run(FILE, "A");
    assert_no_panic(&sandbox);
    error_of(&reply["results"][0]["result"])
}

#[test]
fn neither_silence_nor_a_trickle_outlasts_the_timeout() {
    for api in [
        Api::silent(),
        dripping("HTTP/1.1 200 OK\r\nX-Slow: ", "x"),
        dripping("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", "1\r\nx\r\n"),
        dripping("", "HTTP/1.1 100 Continue\r\n\r\n"),
    ] {
        assert_has(failure_at(&api, &options(&[["timeout", "200ms"]])), "no complete response within 200ms");
    }
}

#[test]
fn a_reset_is_a_failure_wherever_it_comes() {
    for start in ["", "HTTP/1.1 200 OK\r\nContent-", "HTTP/1.1 200 OK\r\n\r\nA body that ends with the connection"] {
        let api = resetting(start);
        assert_has(failure_at(&api, ""), &format!("the exchange with {} broke off", api.address));
        assert_eq!(api.targets(), ["/"]);
    }
}

#[test]
fn what_is_not_http_is_a_failure() {
    for (response, expected) in [
        (&b"\0\xff\r\n\r\n"[..], "broke off"),
        (b"HTTP/1.1 99999 OK\r\n\r\n", "broke off"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n", "broke off"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nfffffffffffffffff\r\n", "broke off"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nplain", "not valid gzip"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: zstd\r\n\r\nplain", "not valid zstd"),
    ] {
        assert_has(failure_at(&raw(move |_, mut stream| stream.write_all(response)), ""), expected);
    }
}

#[test]
fn a_compression_bomb_is_stopped_at_the_limit() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&vec![0; 1 << 20]).unwrap();
    let ten_gibibytes = member.finish().unwrap().repeat(10 << 10);
    let api = Api::start(move |_| Reply::of("text/plain", ten_gibibytes.clone()).header("Content-Encoding", "gzip"));
    assert_has(failure_at(&api, ""), "larger than the limit of 512 MiB");
}

#[test]
fn a_body_without_end_is_stopped_at_the_limit() {
    let api = raw(|_, mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        loop {
            stream.write_all(&[b'x'; 1 << 16])?;
        }
    });
    assert_has(failure_at(&api, ""), "larger than the limit of 512 MiB");
}
