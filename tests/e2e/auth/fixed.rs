//! Bearer, basic and API key.

use super::*;
use void::{auth, body, get, headers};

#[test]
fn each_is_sent_with_its_variables_filled_in() {
    let (api, sandbox) = (Api::echo(), Sandbox::with(&[(".env", "WHO=zoë\nWORD=p:ss wörd\nKEY=a b&c")]));
    let send = |block: String| {
        assert_passed(&sandbox.run_one(&(get(&api.url("/?x=1")) + &block)));
        api.last()
    };
    assert_eq!(send(auth("bearer", &[["token", "{{KEY}}"]])).all("authorization"), ["Bearer a b&c"]);
    let basic = send(auth("basic", &[["username", "{{WHO}}"], ["password", "{{WORD}}"]]));
    assert_eq!(basic.all("authorization"), ["Basic em/DqzpwOnNzIHfDtnJk"]);
    assert_eq!(send(auth("apiKey", &[["key", "X-Shop"], ["value", "{{KEY}}"]])).all("x-shop"), ["a b&c"]);
    let in_query = send(auth("apiKey", &[["key", "k y"], ["value", "{{KEY}}"], ["add_to", "query"]]));
    assert_eq!(in_query.target, "/?x=1&k%20y=a%20b%26c");
}

#[test]
fn a_credential_that_cannot_be_made_stops_the_request() {
    let (api, sandbox) = (Api::echo(), Sandbox::with(&[(".env", "EMPTY=")]));
    for (block, reason) in [
        (auth("basic", &[["username", "me"], ["password", "{{NOWHERE}}"]]), "`NOWHERE`"),
        (auth("bearer", &[["token", "{{EMPTY}}"]]), "has no `token`"),
        (auth("bearer", &[["token", "a\nb"]]), "cannot be sent as the header"),
        (auth("apiKey", &[["key", "k"], ["value", "v"], ["add_to", "body"]]), "`body` is not a supported `add_to`"),
    ] {
        assert_failed(&sandbox.run_one(&(get(&api.url("/")) + &block)), reason);
    }
    assert!(api.received().is_empty());
}

#[test]
fn a_header_row_wins_with_a_warning() {
    let api = Api::echo();
    for block in [auth("bearer", &[["token", "t"]]), auth("hawk", &[["id", "i"], ["key", "k"]])] {
        let result = Sandbox::new().run_one(&(get(&api.url("/")) + &headers(&[["authorization", "Own 1"]]) + &block));
        assert_eq!(api.last().all("authorization"), ["Own 1"]);
        assert_has(result, "header row is sent in place of this");
    }
}

#[test]
fn a_pre_script_can_change_the_credential() {
    let api = Api::echo();
    let script = body("pre_script", "voiden.request.headers.find((it) => it.key === 'Authorization').value += '-2';");
    assert_passed(&Sandbox::new().run_one(&(get(&api.url("/")) + &auth("bearer", &[["token", "t"]]) + &script)));
    assert_eq!(api.last().all("authorization"), ["Bearer t-2"]);
}
