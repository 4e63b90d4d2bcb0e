use super::*;

const LOGIN: &str = r#"{"ID": 1, "id": 9007199254740993, "Name": "A \"B\"\n", "tags": ["x", "y"], "user": {"n": 1.50},
    "books": [{}, {"title": "T"}], "echo": "{{HIDDEN}}"}"#;

/// Runs a request with `blocks`, and gives the body of a second one with `template`.
#[track_caller]
fn next_body(blocks: &str, template: &str) -> String {
    let api = Api::start(|_| Reply::json(LOGIN).header("Set-Cookie", "sid=abc; Path=/"));
    let first = section("First", "POST", &api.url("/u/{id}?q=1")) + &table("path-table", &[["id", "7"]]);
    let text = first + blocks + &section("Next", "POST", &api.url("/")) + template;
    Sandbox::with(&[(".env", "HIDDEN=environment")]).run(&text, &[]).iter().for_each(assert_passed);
    api.last().text()
}

#[track_caller]
fn assert_captured(blocks: &str, cases: &[[&str; 2]]) {
    let names: Vec<String> = (0..cases.len()).map(|index| format!("v{index}")).collect();
    let rows: Vec<_> = names.iter().zip(cases).map(|(name, [expression, _])| [name, *expression]).collect();
    let template: Vec<_> = names.iter().map(|name| format!("{{{{process.{name}}}}}")).collect();
    let sent = next_body(&(captures(&rows) + blocks), &body("xml_body", &template.join("|")));
    assert_eq!(sent.split('|').collect::<Vec<_>>(), cases.iter().map(|case| case[1]).collect::<Vec<_>>());
}

#[test]
fn every_root_of_the_request_and_the_response_is_found() {
    let size = LOGIN.len().to_string();
    let cases = [
        ["{{$res.status}} {{$res.statusCode}} {{$res.statusText}}", "200 200 OK"],
        ["{{$res.size}}", &size],
        ["{{$res.bytesContent}}", &size],
        ["{{$res.contentType}} {{$res.headers.Content-Type}}", "application/json application/json"],
        ["{{$res.headers.set-cookie.sid.value}} {{$res.headers.set-cookie.sid.Path}}", "abc /"],
        ["{{$req.method}} {{$res.requestMeta.method}} {{$req.headers.accept}}", "POST POST */*"],
        ["{{$req.queryParams.q}} {{$req.query.q}}", "1 1"],
        ["{{$req.pathParams.id}} {{$req.params.id}}", "7 7"],
        ["{{$req.bodyParams.f}} {{$req.body}} {{$req.contentType}}", "a b f=a+b application/x-www-form-urlencoded"],
    ];
    assert_captured(&table("url-table", &[["f", "a b"]]), &cases);
}

#[test]
fn paths_prefer_the_exact_key_and_reach_into_lists() {
    let cases = [
        ["{{$res.body.ID}}", "1"],
        ["{{$res.body.id}}", "9007199254740993"],
        ["{{$res.body.USER.n}}", "1.50"],
        ["{{$res.body.books.title}}", "T"],
        ["{{$res.body.tags.0}} {{$res.body.tags[1]}} {{$res.body.tags.length}}", "x y 2"],
        ["is {{$res.body.user}}", r#"is {"n":1.50}"#],
    ];
    assert_captured("", &cases);
}

#[test]
fn captured_values_are_data_in_a_json_body() {
    let rows = captures(&[["all", "{{$res.body}}"], ["user", "{{$res.body.user}}"]]);
    let template = r#"{"name": "{{process.all.Name}}", "id": {{process.all.id}}, "echo": "{{process.all.echo}}"}"#;
    assert_eq!(
        next_body(&rows, &body("json_body", template)),
        r#"{"name": "A \"B\"\n", "id": 9007199254740993, "echo": "{{HIDDEN}}"}"#
    );
    assert_eq!(next_body(&rows, &body("json_body", "{{process.user}}")), r#"{"n":1.50}"#);
}

#[test]
fn captured_text_stays_data_when_a_script_moves_it() {
    let script = body("pre_script", "voiden.request.body = voiden.request.body + ' ' + voiden.variables.get('echo');");
    let rows = captures(&[["echo", "{{$res.body.echo}}"]]);
    assert_eq!(next_body(&rows, &(body("xml_body", "{{process.echo}}") + &script)), "{{HIDDEN}} {{HIDDEN}}");
}

#[test]
fn a_capture_that_fails_leaves_no_stale_value() {
    let (api, (_reserved, closed)) = (serving_json(LOGIN), closed_port());
    let capture =
        |url: &str, path: &str| section("Get", "GET", url) + &captures(&[["id", &format!("id-{{{{$res.{path}}}}}")]]);
    let use_it = section("Use", "GET", &api.url("/{{process.id}}"));
    let (good, missing) = (capture(&api.url("/"), "body.ID"), capture(&api.url("/"), "body.gone"));
    let down = capture(&closed.to_string(), "body.ID");
    let results = Sandbox::new().run(&[&*good, &use_it, &missing, &use_it, &good, &down, &use_it].concat(), &[]);
    assert_has(logs(&results[2]), "`process.id` is now unset: `$res.body.gone` found nothing");
    assert_has(error_of(&results[3]), "`process.id` has not been captured");
    assert_eq!(results[6]["skipReason"], "`process.id` has no value, since \"Get\" failed");
    assert_eq!(api.targets(), ["/", "/id-1", "/", "/"]);
}

#[test]
fn a_row_without_an_expression_leaves_its_variable_alone() {
    let blocks = body("pre_script", "voiden.variables.set('kept', 'yes')") + &captures(&[["kept", ""]]);
    assert_eq!(next_body(&blocks, &body("xml_body", "{{process.kept}}")), "yes");
}

#[test]
fn captures_outlast_a_run_for_their_project_and_environment_only() {
    let api = serving_json(LOGIN);
    let sandbox =
        Sandbox::with(&[(".voiden/env-public.yaml", "one:\ntwo:\n"), ("other/.voiden/env-public.yaml", "one:\n")]);
    sandbox.run(&(get(&api.url("/")) + &captures(&[["id", "{{$res.body.ID}}"]])), &["--environment", "one"]);
    let text = section("Use", "GET", &api.url("/{{process.id}}"));
    ["use.void", "other/use.void"].into_iter().for_each(|name| sandbox.write(name, &text));
    let code = |file, environment| sandbox.cli(&["run", file, "--environment", environment]).code;
    assert_eq!([code("use.void", "one"), code("use.void", "two"), code("other/use.void", "one")], [0, 1, 1]);

    let mut agent = sandbox.agent();
    for (environment, is_known) in [("one", true), ("two", false)] {
        agent.ok("select_environment", &json!({ "profile": "default", "environment": environment }));
        assert_eq!(agent.call("run_request", &section_of("use.void", "Use")).is_error, !is_known);
    }
    assert_eq!(api.targets(), ["/", "/1", "/1"]);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&sandbox.state().metadata().unwrap()) & 0o077, 0);
}
