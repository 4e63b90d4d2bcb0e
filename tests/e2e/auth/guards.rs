//! Where credentials must not go: other origins, hosts that are not allowed, and output.

use super::provider::{Provider, SECRET};
use super::*;
use serde_json::json;
use void::{auth, get, section};

/// A block of each type that sends something with its first request. Their secrets all hold `hush`.
fn blocks(provider: &Provider) -> Vec<String> {
    vec![
        auth("bearer", &[["token", SECRET]]),
        auth("basic", &[["username", "ann"], ["password", SECRET]]),
        auth("apiKey", &[["key", "X-Shop"], ["value", SECRET]]),
        auth("apiKey", &[["key", "k"], ["value", SECRET], ["add_to", "query"]]),
        auth("oauth1", &[["consumer_key", "k"], ["consumer_secret", SECRET], ["signature_method", "PLAINTEXT"]]),
        auth("awsSignature", &[["access_key", "hush-id"], ["secret_key", SECRET], ["session_token", "hush-hour"]]),
        auth("hawk", &[["id", "i"], ["key", SECRET]]),
        auth("ntlm", &[["username", "ann"], ["password", SECRET]]),
        auth("netrc", &[["login", "ann"], ["password", SECRET]]),
        provider.usual_block(),
        provider.block(&json!({ "addTokenTo": "query" }), &[]),
    ]
}

#[test]
fn credentials_stay_on_their_origin_and_do_not_return_to_it() {
    let (provider, sandbox) = (Provider::new(), Sandbox::new());
    let other = Api::start(|it| redirect(302, &form(&it.target[2..])["back"]));
    let away = other.url("/?back=");
    let api = Api::start(move |it| match it.target.as_str() {
        "/back" => Reply::status(401).header("WWW-Authenticate", r#"Digest realm="r", nonce="n""#),
        _ => redirect(302, &format!("{away}http://{}/back", it.header("host").unwrap())),
    });
    for block in blocks(&provider).into_iter().chain([auth("digest", &[["username", "ann"]])]) {
        assert_failed(&sandbox.run_one(&(get(&api.url("/")) + &block)), "a redirect left the request's origin");
        for arrived in [other.last(), api.last()] {
            let mut names: Vec<_> = arrived.headers.iter().map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            assert_eq!(names, ["Accept", "Accept-Encoding", "Host", "User-Agent"], "{block}");
        }
        assert_eq!(api.last().target, "/back");
    }
}

#[test]
fn a_token_in_the_query_follows_a_redirect_on_its_origin_once() {
    let api = Api::start(|it| match it.target.split_once('?') {
        Some(("/a", query)) => redirect(302, &format!("/b?{query}")),
        Some(("/b", _)) => redirect(302, "/c"),
        _ => Reply::status(200),
    });
    let block = Provider::new().block(&json!({ "addTokenTo": "query" }), &[]);
    assert_passed(&Sandbox::new().run_one(&(get(&api.url("/a")) + &block)));
    assert_eq!(api.targets(), ["/a", "/b", "/c"].map(|path| format!("{path}?access_token=access%2F1")));
}

#[test]
fn no_credential_shows_even_when_the_server_echoes_it() {
    let (provider, api, sandbox) = (Provider::new(), Api::echo(), Sandbox::new());
    let mut agent = sandbox.agent();
    for block in blocks(&provider) {
        sandbox.write("a.void", section("A", "GET", &api.url("/")) + &block);
        let printed = sandbox.cli(&["run", "a.void", "--show-req", "--show-res"]).stdout;
        let from_cli = api.last();
        let answered = agent.run("a.void", "A").to_string();
        agent.ok("write_result", &json!({ "filePath": "a.void", "requestUid": "r-A" }));
        let recorded = sandbox.read("a.void").replace(&block, "");
        for (shown, arrived) in [(printed, from_cli), (answered, api.last()), (recorded, api.last())] {
            assert!(shown.contains("***") || shown.contains("{{process.oauth2_access_token}}"), "{shown}");
            let credential = arrived.header("authorization").map(|it| it.split_once(' ').unwrap().1);
            ["hush", "access/1", "access%2F1"].into_iter().chain(credential).for_each(|it| assert_lacks(&shown, it));
        }
    }
    assert_has(sandbox.cli(&["run", "a.void", "--show-req", "--show-secrets"]).stdout, "access%2F1");
}

#[test]
fn the_token_endpoint_and_the_api_both_have_to_be_allowed() {
    let (provider, api) = (Provider::new(), Api::echo());
    let sandbox = Sandbox::with(&[("a.void", &(section("A", "GET", &api.url("/")) + &provider.usual_block()))]);
    let [api_host, provider_host] = [&api, &provider.0].map(|it| it.address.to_string());
    for (allowed, refused) in [(&api_host, &provider_host), (&provider_host, &api_host)] {
        let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-host", allowed]));
        let refusal = agent.refused("run_request", &section_of("a.void", "A"));
        assert_has(refusal, &format!("{refused} is not an allowed host"));
    }
    assert!(provider.0.received().is_empty() && api.received().is_empty());
    let both = ["--mcp", "--allow-host", &api_host, "--allow-host", &provider_host];
    Agent::start(sandbox.command(&both)).run("a.void", "A");
}

#[test]
fn checks_previews_and_requests_that_cannot_be_built_ask_for_no_token() {
    let (provider, api, sandbox) = (Provider::new(), Api::echo(), Sandbox::new());
    let text = section("A", "GET", &api.url("/")) + &provider.usual_block();
    assert_lacks(sandbox.check(&text, &[]).concat(), "error[");
    let mut editor = sandbox.editor();
    editor.open("test.void");
    assert_has(editor.hover("test.void", "G$0ET"), "Authorization: Bearer ***");
    assert_failed(&sandbox.run_one(&(get(&api.url("/{{NOWHERE}}")) + &provider.usual_block())), "`NOWHERE`");
    assert!(provider.0.received().is_empty() && api.received().is_empty());
}
