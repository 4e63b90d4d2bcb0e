use crate::support::registry::*;
use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};

/// Publishes `tag` 1.0.0, lets `spoil` change the registry, and gives the reason why nothing was installed.
#[track_caller]
fn refusal(spoil: impl FnOnce(&Registry)) -> String {
    let registry = Registry::start();
    registry.publish("tag", "1.0.0", &tagging("1"));
    spoil(&registry);
    let sandbox = registry.sandbox();
    let refusal = sandbox.plugin_refused("install tag");
    assert_eq!((sandbox.listed("tag"), sandbox.stored_runners("tag").len()), (Value::Null, 0));
    refusal
}

const FILE_PATH: &str = "/files/tag/1.0.0";
const RELEASE_PATH: &str = "/repos/acme/tag/releases/tags/v1.0.0";

#[test]
fn a_download_that_is_cut_off_is_not_installed() {
    let hangs_up = Api::speaking("127.0.0.1:0", Reply::echo, |mut stream, _| {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\nmodule.exports").unwrap();
    });
    let url = hangs_up.url("/");
    assert_has(refusal(|it| it.route(FILE_PATH, move || Reply::status(302).header("Location", &url))), "was cut off");
    assert_has(refusal(|it| it.route(FILE_PATH, || Reply::of("text/plain", "module"))), "but 6 arrived");
}

#[test]
fn altered_or_oversized_bytes_are_not_installed() {
    assert_has(refusal(|it| it.route(FILE_PATH, || Reply::of("text/plain", tagging("2")))), "was altered");
    assert_has(refusal(|it| it.route(FILE_PATH, || Reply::of("text/plain", vec![b' '; 17 << 20]))), "limit of 16 MiB");
}

#[test]
fn rate_limits_redirects_and_missing_assets_are_explained() {
    let spent = || Reply::status(403).header("X-RateLimit-Remaining", "0").header("Retry-After", "90");
    assert_has(refusal(|it| it.route(RELEASE_PATH, spent)), "try again in 2 min, or set `VOIDEN_LS_PLUGIN_TOKEN`");
    assert_has(refusal(|it| it.route(RELEASE_PATH, || Reply::status(404))), "has no release `v1.0.0`");
    assert_has(refusal(|it| it.release("tag", "1.0.0", json!([]))), "works only in the Voiden app");
    assert_has(refusal(|it| it.route(FILE_PATH, || Reply::status(404))), "but it is missing");
    assert_has(
        refusal(|it| it.route(FILE_PATH, || Reply::status(302).header("Location", FILE_PATH))),
        "redirects more",
    );
    assert_has(refusal(|it| it.route("/extensions.json", || Reply::status(500))), "answered 500");
    assert_has(refusal(|it| it.route("/extensions.json", || Reply::json("<html>"))), "not a JSON list");
}

#[test]
fn the_list_is_cached_and_without_node_the_message_says_so() {
    let registry = Registry::start();
    registry.publish("tagger", "1.0.0", &tagging("1"));
    let mut sandbox = registry.sandbox();
    sandbox.variables.push(("PATH", sandbox.home.display().to_string()));
    for _ in 0..2 {
        assert_has(sandbox.plugin_refused("install tagger"), "there is no `node` on PATH");
    }
    assert_eq!(registry.api.targets().iter().filter(|it| *it == "/extensions.json").count(), 1);
    assert_has(sandbox.plugin("list"), "1.0.0    not installed");

    registry.route("/extensions.json", || Reply::status(503));
    let refusal = sandbox.plugin_refused("install taggr");
    assert_has(&refusal, "an earlier copy is used");
    assert_has(&refusal, "did you mean `tagger`?");
}

#[test]
fn the_token_goes_only_to_the_address_of_the_releases() {
    let (registry, elsewhere) = (Registry::start(), Api::start(|_| Reply::status(404)));
    registry.publish("tag", "1.0.0", "");
    let url = elsewhere.url("/");
    registry.route(RELEASE_PATH, move || Reply::status(301).header("Location", &url));
    let mut sandbox = registry.sandbox();
    sandbox.variables.push(("VOIDEN_LS_PLUGIN_TOKEN", "t0".to_owned()));
    sandbox.plugin_refused("install tag");
    let sent = [registry.api.received(), elsewhere.received()].concat();
    assert_eq!(sent.iter().map(|it| it.header("authorization")).collect::<Vec<_>>(), [None, Some("Bearer t0"), None]);
}
