//! Redirects, and the cookies that are kept along them and between requests.

use super::*;

/// Answers `/STATUS?LOCATION` with that redirect, and `/set?COOKIE` by setting the cookie.
fn redirecting() -> Api {
    Api::start(|request| match request.target[1..].split_once('?') {
        Some(("set", cookie)) => Reply::status(200).header("Set-Cookie", cookie),
        Some((status, location)) => {
            Reply::status(status.parse().unwrap()).header("Location", location).header("Set-Cookie", "hop=1")
        }
        None => Reply::status(200),
    })
}

fn cookies(api: &Api) -> Vec<String> {
    api.received().iter().map(|request| request.all("cookie").join(" | ")).collect()
}

#[test]
fn method_and_body_are_kept_or_dropped_as_the_standard_says() {
    let (api, sandbox) = (redirecting(), Sandbox::new());
    for (status, method, then) in [
        (301, "POST", "GET"),
        (302, "POST", "GET"),
        (302, "PUT", "PUT"),
        (303, "PUT", "GET"),
        (307, "POST", "POST"),
        (308, "DELETE", "DELETE"),
    ] {
        assert_passed(
            &sandbox.run_one(&(request(method, &api.url(&format!("/{status}?end"))) + &body("json_body", "[1]"))),
        );
        let last = api.last();
        let (text, content_type) = if then == "GET" { ("", None) } else { ("[1]", Some("application/json")) };
        assert_eq!((&*last.method, &*last.target, &*last.text()), (then, "/end", text), "{status} {method}");
        assert_eq!(last.header("content-type"), content_type);
    }
}

#[test]
fn credentials_stay_on_their_origin() {
    let (api, other) = (redirecting(), redirecting());
    let sandbox = Sandbox::with(&[(".env", "MY_SECRET=hush-hush")]);
    let rows = [["X-Api-Key", "k"], ["X-Odd", "v {{MY_SECRET}}"], ["Cookie", "a=1"], ["X-Plain", "p"]];
    let url = api.url(&format!("/302?/302?{}", other.url("/end").replace("127.0.0.1", "localhost")));
    assert_passed(&sandbox.run_one(&(get(&url) + &headers(&rows) + &auth("bearer", &[["token", "t"]]))));
    let seen =
        |api: &Api| ["authorization", "x-api-key", "x-odd", "cookie", "x-plain"].map(|it| api.last().all(it).concat());
    assert_eq!(seen(&api), ["Bearer t", "k", "v hush-hush", "hop=1; a=1", "p"]);
    assert_eq!(seen(&other), ["", "", "", "", "p"]);
}

#[test]
fn a_cookie_set_on_the_way_returns_only_to_its_host() {
    let (api, other) = (redirecting(), Api::echo());
    let back = api.url("/end");
    let detour = Api::start(move |_| Reply::status(302).header("Location", &back));
    let text = get(&api.url(&format!("/302?http://localhost:{}/", detour.address.port())));
    let results = Sandbox::new().run(&(text + &section("Later", "GET", &other.url("/"))), &[]);
    results.iter().for_each(assert_passed);
    assert_eq!([cookies(&api), cookies(&detour), cookies(&other)].concat(), ["", "hop=1", "", ""]);
}

#[test]
fn following_can_be_turned_off() {
    let api = redirecting();
    let result = Sandbox::new().run_one(&(get(&api.url("/302?/end")) + &options(&[["follow_redirects", "false"]])));
    assert_eq!((&result["status"], &result["responseHeaders"]["location"]), (&json!(302), &json!("/end")));
    assert_eq!(api.targets(), ["/302?/end"]);
}

#[test]
fn a_loop_or_another_scheme_ends_the_chain() {
    let endless = Api::start(|_| Reply::status(302).header("Location", "/"));
    assert_has(error_of(&Sandbox::new().run_one(&get(&endless.url("/")))), "more than the limit of 20");
    assert_eq!(endless.targets().len(), 21);
    let result = Sandbox::new().run_one(&get(&redirecting().url("/302?myapp://done")));
    assert_has(error_of(&result), "`myapp://done`, which is not an HTTP URL");
}

#[test]
fn the_jar_serves_the_requests_that_opt_in() {
    let api = redirecting();
    let jar = options(&[["cookie_jar", "true"]]);
    let steps = [
        ("/set?ignored=1", String::new()),
        ("/set?sid=1", jar.clone()),
        ("/set?admin=2;Path=/admin", jar.clone()),
        ("/admin", jar.clone()),
        ("/admin", String::new()),
        ("/typed", jar.clone() + &table("cookies-table", &[["sid", "mine"]])),
        ("/set?sid=;Max-Age=0", jar.clone()),
        ("/after", jar),
    ];
    let text = steps.map(|(path, blocks)| section(path, "GET", &api.url(path)) + &blocks).concat();
    Sandbox::new().run(&text, &[]).iter().for_each(assert_passed);
    assert_eq!(cookies(&api), ["", "", "sid=1", "admin=2; sid=1", "", "sid=mine", "sid=1", ""]);
}

#[test]
fn each_environment_has_its_own_jar() {
    let api = redirecting();
    let jar = options(&[["cookie_jar", "true"]]);
    let text = section("In", "GET", &api.url("/set?sid=1")) + &jar + &section("Me", "GET", &api.url("/me")) + &jar;
    let sandbox = Sandbox::with(&[("a.void", &text), (".voiden/env-public.yaml", "one:\ntwo:\n")]);
    let mut agent = sandbox.agent();
    for (environment, label) in [("one", "In"), ("two", "Me"), ("one", "Me")] {
        agent.ok("select_environment", &json!({ "profile": "default", "environment": environment }));
        agent.run("a.void", label);
    }
    assert_eq!(cookies(&api), ["", "", "sid=1"]);
}

#[test]
fn a_location_that_a_gateway_repeats_is_followed() {
    let api = Api::start(|request| match &*request.target {
        "/" => Reply::status(302).header("Location", "/end").header("Location", "/end"),
        _ => Reply::status(200),
    });
    assert_passed(&Sandbox::new().run_one(&get(&api.url("/"))));
    assert_eq!(api.targets(), ["/", "/end"]);
}
