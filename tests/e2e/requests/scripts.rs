//! Embedded JavaScript and bash. Node and Python are in the suites under `tests/outside`.

use super::*;

fn shell(kind: &str, source: &str) -> String {
    body(kind, source).replace("attrs:", "attrs:\n  language: shell")
}

#[test]
fn a_pre_script_edits_every_part_and_may_write_references() {
    let source = "const { request } = vd;
request.method = 'put';
request.url += '/{id}';
request.pathParams.push({ key: 'id', value: 'a/b' });
request.queryParams = { page: 2 };
request.headers.find((it) => it.key === 'X-Old').enabled = false;
request.headers.push({ key: 'X-New', value: '{{NAME}}' });
request.body = { ...JSON.parse(request.body), b: voiden.env.get('NAME') };";
    let blocks = headers(&[["X-Old", "1"]]) + &body("json_body", r#"{"a": "{{NAME}}"}"#) + &body("pre_script", source);
    let received = sent_from(&Sandbox::with(&[(".env", "NAME=n")]), "POST", "/x", &blocks);
    assert_eq!(
        [&*received.method, &received.target, &received.text()],
        ["PUT", "/x/a%2Fb?page=2", r#"{"a":"n","b":"n"}"#]
    );
    assert_eq!([received.header("x-old"), received.header("x-new")], [None, Some("n")]);
}

#[test]
fn one_entry_assigned_to_the_headers_is_one_header() {
    let received = sent("GET", "/", &body("pre_script", "voiden.request.headers = { key: 'X-A', value: '1' }"));
    assert_eq!([received.header("x-a"), received.header("key")], [Some("1"), None]);
}

#[test]
fn a_variable_that_a_pre_script_sets_is_used_by_its_own_request_or_else_a_warning_says_so() {
    let api = Api::echo();
    let step = |script: String| section("Step", "GET", &api.url("/{{process.n}}")) + &script;
    let text = step(body("pre_script", "voiden.variables.set('n', 1)"))
        + &step(body("pre_script", "voiden.variables.set('n', voiden.variables.get('n') + 1)"))
        + &step(shell("pre_script", "voiden.variables.set n $(($(voiden.variables.get n) + 1))"))
        + &step(body("pre_script", "voiden.variables.set('n', 4); voiden.request.url += '/more'"));
    let results = Sandbox::new().run(&text, &[]);
    assert_eq!(api.targets(), ["/1", "/2", "/3", "/3/more"]);
    assert_eq!(results[..3].iter().map(logs).collect::<String>(), "");
    assert_has(logs(&results[3]), "rewrote this with the old value of `process.n`");
}

#[test]
fn a_post_script_sees_the_captures_and_the_real_time_and_size() {
    let source = "voiden.assert(voiden.variables.get('id'), '===', 7);
voiden.assert(voiden.response.time, '>', 0);
voiden.assert(voiden.response.size, '===', 9);";
    let blocks = body("post_script", source) + &captures(&[["id", "{{$res.body.id}}"]]);
    let result = Sandbox::new().run_one(&(get(&serving_json(r#"{"id": 7}"#).url("/")) + &blocks));
    assert_passed(&result);
    assert_eq!(entries(&result, "assertion").len(), 3);
}

#[test]
fn a_pre_script_that_throws_or_cancels_sends_nothing_and_keeps_its_logs() {
    let api = Api::echo();
    for (ending, expected) in [("throw new Error('no')", "Error: no"), ("voiden.cancel()", "Request cancelled")] {
        let result = Sandbox::new()
            .run_one(&(get(&api.url("/")) + &body("pre_script", &format!("voiden.log('why'); {ending}"))));
        assert_has(error_of(&result), expected);
        assert_eq!(logs(&result), "why");
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn a_post_script_fails_the_run_at_its_line_in_the_file() {
    let api = Api::echo();
    for (script, expected) in [
        (body("post_script", "// fine\nnull.x"), "TypeError"),
        (body("post_script", "// fine\nvoiden.assert(1, '>', 2, 'order')"), "order: expected `> 2`, got 1"),
        (shell("post_script", "false"), "exited with status 1"),
    ] {
        let text = get(&api.url("/")) + &script;
        let last_line = text[..text.rfind("\n---").unwrap()].lines().count();
        let run = Sandbox::with(&[("a.void", &text)]).cli(&["run", "a.void"]);
        assert_eq!(run.code, 1);
        assert_has(&run.stdout, expected);
        assert_has(&run.stdout, &format!("a.void:{last_line}:5"));
    }
}

#[test]
fn what_scripts_print_is_logged_and_stays_off_the_protocol() {
    let scripts =
        body("pre_script", "console.log('from', { js: 1 })") + &shell("post_script", "echo out; echo err >&2");
    let (text, sandbox) = (section("A", "GET", &Api::echo().url("/")) + &scripts, Sandbox::new());
    let expected = "from {\"js\":1}\nout\nerr";
    assert_eq!(logs(&sandbox.run_one(&text)), expected);
    assert_eq!(logs(&Agent::start(sandbox.command(&["--mcp", "--allow-scripts"])).run("test.void", "A")), expected);
}

#[test]
fn an_agent_runs_only_confined_scripts_unless_it_is_allowed_more() {
    let api = Api::echo();
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    for script in [shell("post_script", "touch ran"), body("pre_script", "require('fs').writeFileSync('ran', '')")] {
        sandbox.write("a.void", section("A", "GET", &api.url("/")) + &script);
        assert_has(agent.refused("run_request", &section_of("a.void", "A")), "--allow-scripts");
    }
    assert!(api.targets().is_empty() && !sandbox.root.join("ran").exists());
}

#[test]
fn an_endless_loop_ends_in_a_timeout() {
    assert_has(refused("/", &body("pre_script", "for (;;);")), "did not finish within 10s");
}
