//! A failed exchange names its cause and its address.

use super::*;
use std::io::{Read, Write};

/// Reads the start of a request, writes `bytes`, and then hangs up or stays silent.
fn breaking_off(bytes: &'static str, hangs_up: bool) -> Api {
    Api::speaking("127.0.0.1:0", Reply::echo, move |mut stream, _| {
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        stream.write_all(bytes.as_bytes()).unwrap();
        if !hangs_up {
            let _ = stream.read_to_end(&mut Vec::new());
        }
    })
}

#[test]
fn a_refused_connection_is_reported_with_the_url_as_it_was_filled_in() {
    let (_reserved, address) = closed_port();
    let result = Sandbox::with(&[(".env", &format!("BASE={address}"))]).run_one(&get("{{BASE}}/a"));
    assert_has(error_of(&result), &format!("connection refused by {address}"));
    assert_eq!((&result["url"], result.get("status")), (&json!(format!("http://{address}/a")), None));
}

#[test]
fn a_failed_lookup_names_the_host() {
    // Too long for DNS, so no name server is asked.
    let host = format!("{}.invalid", "x".repeat(64));
    assert_has(error_of(&Sandbox::new().run_one(&get(&host))), &format!("the DNS lookup for {host}:80 failed"));
}

#[test]
fn a_timeout_covers_the_body_and_the_row_beats_the_flag() {
    let api = breaking_off("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", false);
    let text = get(&api.url("/")) + &section("Own", "GET", &api.url("/")) + &options(&[["timeout", "200ms"]]);
    let results = Sandbox::new().run(&text, &["--timeout", "0.1"]);
    for (result, limit) in results.iter().zip(["100ms", "200ms"]) {
        assert_has(error_of(result), &format!("timed out: {} gave no complete response within {limit}", api.address));
    }
}

#[test]
fn a_body_that_is_cut_short_or_too_large_fails() {
    let cut = breaking_off("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", true);
    assert_has(error_of(&Sandbox::new().run_one(&get(&cut.url("/")))), &format!("with {} broke off", cut.address));
    let huge = breaking_off("HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n", false);
    assert_has(error_of(&Sandbox::new().run_one(&get(&huge.url("/")))), "larger than the limit of 512 MiB");
}

#[test]
fn https_to_a_plain_server_suggests_http() {
    let api = breaking_off("HTTP/1.1 400 Bad Request\r\n\r\n", false);
    assert_has(
        error_of(&Sandbox::new().run_one(&get(&https_url("127.0.0.1", &api)))),
        "did not answer in TLS; try `http://`",
    );
}

#[test]
fn a_wrong_or_misspelt_option_stops_the_request_and_an_unknown_one_warns() {
    assert_has(refused("/", &options(&[["timeout", "soon"]])), "`soon` is not a value of `timeout`");
    assert_has(refused("/", &options(&[["follow_redirect", "false"]])), "did you mean `follow_redirects`?");
    let result = Sandbox::new().run_one(&(get(&Api::echo().url("/")) + &options(&[["colour", "red"]])));
    assert_has(logs(&result), "`colour` is not an option, so it has no effect");
}
