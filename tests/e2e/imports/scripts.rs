//! Postman's scripts. The outside suite `newman` compares more of them with newman itself.

use super::*;

#[test]
fn each_test_is_one_entry_and_a_failed_one_stops_no_other() {
    let api = Api::start(|_| Reply::json(r#"{"items": [{"id": 1}]}"#));
    let script = r#"
        pm.test("status", () => pm.response.to.have.status(200));
        pm.test("deep", () => pm.expect(pm.response.json().items).to.deep.include({ id: 2 }));
        pm.test("later", (done) => setTimeout(done, 5));
        pm.test("never", (done) => {});
        tests["older"] = responseBody.has("items") && responseCode.code === 200;
    "#;
    let [result] = run(&imported(&api, &[item("a", "", script)]), &[]).try_into().unwrap();
    assert_eq!(verdicts(&result), ["pass status", "fail deep", "pass later", "fail never", "pass older"]);
    assert_eq!(result["success"], false);
}

#[test]
fn a_script_changes_its_request_and_sets_names_for_later_ones() {
    let api = Api::echo();
    let before = "pm.request.headers.add({ key: 'X-Login', value: btoa('a:b') }); pm.request.url.addQueryParams('n=1')";
    let after = "pm.collectionVariables.set('seen', pm.response.json().target.length)";
    let sandbox = imported(&api, &[item("a", before, after), item("b?{{seen}}", "", "")]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/a?n=1", "/b?6"]);
    assert_eq!(api.received()[0].header("x-login"), Some("YTpi"));
}

#[test]
fn a_whole_run_starts_from_the_files_and_a_single_section_from_what_was_set() {
    let api = Api::echo();
    let count = "pm.environment.set('n', (pm.environment.get('n') ?? 0) + 1)";
    let sandbox = imported(&api, &[item("a?{{n}}", count, ""), item("b?{{n}}", "", "")]);
    for flags in [&[][..], &[], &["--section", "b"]] {
        assert_passes(&sandbox, flags);
    }
    assert_eq!(api.targets(), ["/a?1", "/b?1", "/a?1", "/b?1", "/b?1"]);
}

#[test]
fn a_script_chooses_the_next_request_in_any_folder() {
    let api = Api::echo();
    let again = "globalThis.n = (globalThis.n ?? 0) + 1; postman.setNextRequest(n < 2 ? 'a' : 'd')";
    let folder = json!({ "name": "Later", "item": [item("b", "", again), item("c", "", "")] });
    let sandbox = imported(
        &api,
        &[item("a", "", ""), folder, item("d", "", "pm.execution.setNextRequest(null)"), item("e", "", "")],
    );
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/a", "/b", "/a", "/b", "/d"]);
}

#[test]
fn a_loop_without_end_fails_at_its_bound() {
    let api = Api::echo();
    let sandbox = imported(&api, &[item("a", "", "postman.setNextRequest('a')")]);
    let options = void::table("options-table", &[["dialect", "postman"], ["max_jumps", "3"]]);
    sandbox.write("api/.voiden-inherited.void", sandbox.read("api/.voiden-inherited.void") + &options);
    assert_has(sandbox.cli(&["check", "api"]).stdout, "only the first `options-table` of this file is handed down");
    sandbox.write("api/.voiden-inherited.void", options);
    let finished = sandbox.cli(&["run", "api"]);
    assert_eq!((finished.code, api.targets().len()), (1, 4));
    assert_has(finished.stdout, "max_jumps");
}

#[test]
fn a_token_that_a_script_fetches_is_sent_and_masked() {
    let api = Api::start(|request| match request.target.as_str() {
        "/token" => Reply::json(r#"{"access_token": "f3tched-s3cret-t0ken"}"#),
        _ => Reply::echo(request),
    });
    let login = r#"pm.sendRequest({ url: pm.variables.get("base") + "/token", method: "POST" }, (error, response) => {
        console.log(response.json().access_token);
        pm.request.headers.upsert({ key: "X-Who", value: response.json().access_token });
    });"#;
    let finished =
        imported(&api, &[item("a", login, "")]).cli(&["run", "api", "--verbose", "--show-req", "--show-res"]);
    assert_eq!((finished.code, api.last().header("x-who")), (0, Some("f3tched-s3cret-t0ken")));
    assert_lacks(finished.stdout + &finished.stderr, "f3tched");
}

#[test]
fn an_agents_allowed_hosts_hold_for_a_script_that_catches_errors() {
    let (api, other) = (Api::echo(), Api::echo());
    let script = format!("pm.sendRequest('{}', () => {{}})", other.url("/"));
    let sandbox = imported(&api, &[item("a", &script, "")]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-host", &api.address.to_string()]));
    assert_has(agent.refused("run_request", &section_of("api/01-shop.void", "a")), "--allow-host");
    assert_eq!((api.targets().len(), other.targets().len()), (0, 0));
}

#[test]
fn a_library_comes_from_node_modules_and_needs_trust() {
    let api = Api::echo();
    let sandbox =
        collection(&api, json!({ "item": [item("a?{{year}}", "pm.variables.set('year', require('moment')())", "")] }));
    assert_has(import(&sandbox, &["postman", "c.json"]), "run `npm install` in api");
    assert_has(sandbox.read("api/package.json"), "\"moment\"");
    assert_has(&run(&sandbox, &[])[0], "it is not in `node_modules`");

    sandbox.write("api/node_modules/moment/package.json", r#"{"main": "lib/main"}"#);
    sandbox.write("api/node_modules/moment/lib/main.js", "module.exports = () => require('./year.json');");
    sandbox.write("api/node_modules/moment/lib/year.json", "2031");
    assert_has(sandbox.agent().refused("run_request", &section_of("api/01-shop.void", "a")), "--allow-scripts");
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/a?2031"]);
}

#[test]
fn a_call_that_is_not_supported_fails_even_when_it_is_caught() {
    let api = Api::echo();
    let [result] =
        run(&imported(&api, &[item("a", "try { pm.vault.get('k') } catch {}", "")]), &[]).try_into().unwrap();
    assert_has(&result, "`pm.vault` is not supported");
    assert_eq!((&result["success"], api.targets().len()), (&json!(false), 0));
}

#[test]
fn an_error_is_shown_at_its_line_and_the_run_goes_on() {
    let api = Api::echo();
    let sandbox = imported(&api, &[item("a", "", "const a = 1;\nmissing(a);"), item("b", "", "")]);
    let line = sandbox.read("api/01-shop.void").lines().position(|line| line.contains("missing(a)")).unwrap() + 1;
    let finished = sandbox.cli(&["run", "api"]);
    assert_has(finished.stdout, &format!("01-shop.void:{line}:"));
    assert_eq!((finished.code, api.targets().len()), (1, 2));
}

#[test]
fn a_body_that_a_get_holds_back_is_sent_once_a_script_posts_it() {
    let api = Api::echo();
    let script = r#"pm.request.method = "POST";
        const url = new URL(pm.variables.get("base")), query = url.searchParams;
        url.searchParams.set("a", 1);
        query.set("b", 2);
        pm.sendRequest({ url: url.href, method: "POST", body: { mode: "urlencoded", urlencoded: [{ key: "c", value: "3" }] } });"#;
    let body = json!({ "mode": "raw", "raw": "{}", "options": { "raw": { "language": "json" } } });
    let sandbox = imported(
        &api,
        &[json!({ "name": "a", "event": events(script, ""), "request": { "url": "{{base}}/a", "body": body } })],
    );
    assert_passes(&sandbox, &[]);
    let [own, posted] = api.received().try_into().unwrap();
    assert_eq!(
        (own.target.as_str(), own.header("content-type")),
        ("/?a=1&b=2", Some("application/x-www-form-urlencoded"))
    );
    assert_eq!((posted.text().as_str(), posted.header("content-type")), ("{}", Some("application/json")));
}

#[test]
fn braces_and_backslashes_that_a_script_copies_from_a_response_stay_text() {
    let text = r"{{$guid}} x\{{y}}";
    let api = Api::start(move |_| Reply::of("text/plain", text));
    let check = "pm.test('same', () => pm.expect(pm.environment.get('copy')).to.equal(pm.response.text()))";
    let request = json!({ "url": "{{base}}/b", "header": [{ "key": "X-Copy", "value": "{{copy}}" }] });
    let second = json!({ "name": "b", "event": events("", check), "request": request });
    assert_passes(&imported(&api, &[item("a", "", "pm.environment.set('copy', pm.response.text())"), second]), &[]);
    assert_eq!(api.last().header("x-copy"), Some(text));
}
