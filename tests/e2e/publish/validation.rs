use super::*;

const ID: &str = "name: id, binds: id, type: string, required: true";

#[track_caller]
fn assert_excluded(text: &str, code: &str, words: &str) {
    let sandbox = Sandbox::with(&[(".env", "BASE=http://127.0.0.1:1\nTENANT=http://{{id}}.test\n")]);
    let diagnostics = sandbox.check(text, &[]);
    assert!(
        diagnostics.iter().any(|it| it.contains(&format!("[{code}]")) && it.contains(words)),
        "{diagnostics:#?}\n{text}"
    );
    let verified = sandbox.cli(&["tool", "verify", "--json"]);
    assert_eq!(verified.code, 1, "{verified:?}");
    assert_has(&verified.json()["issues"], code);
}

#[test]
fn each_issue_is_a_diagnostic_and_excludes_the_tool() {
    let plain = |attrs: &str, params: &[&str], rows: &[&str]| {
        section("A", "POST", "{{BASE}}/{{id}}") + &tool(attrs, params, rows)
    };
    let valid = plain("name: a", &[ID], &[]);
    for (text, code, words) in [
        (plain("name: a", &[ID, "name: x, binds: x, type: string"], &[]), "unbound-param", "`{{x}}`"),
        (plain("name: a", &[], &[]), "unresolved-placeholder", "`id` has no value"),
        (plain("name: a", &[ID], &["sectionLabel: B"]), "missing-section", "use one of `A`"),
        (
            plain("name: a, requestSectionLabel: A, requestFilePath: no.void", &[], &[]),
            "dangling-request-reference",
            "not exist",
        ),
        (plain("name: a, annotations: { readOnlyHint: true }", &[ID], &[]), "readonly-mutating", "POST"),
        (valid.repeat(2), "duplicate-name", "test.void:"),
        (plain("title: A", &[ID], &[]), "invalid-tool", "no `name`"),
        (plain("name: get order", &[ID], &[]), "invalid-tool", "letters"),
        (plain("name: run_request", &[ID], &[]), "invalid-tool", "built-in"),
        (plain("name: a", &["name: id, binds: id, type: strng"], &[]), "invalid-tool", "`string`?"),
        (
            plain("name: a", &["name: id, binds: id, type: string, source: enviroment"], &[]),
            "invalid-tool",
            "`environment`?",
        ),
        (plain("name: a", &[ID], &["sectionLabel: A, role: auth-chek"]), "invalid-tool", "`auth-check`?"),
        (plain("name: a", &[ID], &["sectionLabel: A, mode: non"]), "invalid-tool", "`none`?"),
        (valid.clone() + &tool("name: b", &[ID], &[]), "invalid-tool", "one `tool` block"),
        (block("type: stitch") + &tool("name: a", &[], &[]), "invalid-tool", "`stitch`"),
        (plain("name: [", &[ID], &[]), "invalid-block", "YAML"),
    ] {
        assert_excluded(&text, code, words);
    }
}

#[test]
fn an_argument_cannot_stand_where_it_could_choose_the_host_or_the_shape() {
    let at = |url: &str| section("A", "POST", url);
    for (request, words) in [
        (at("http://{{id}}.test/"), "host"),
        (at("{{BASE}}{{id}}"), "host"),
        (at("http:///{{id}}"), "host"),
        (at("http://{name}.test/") + &table("path-table", &[["name", "{{id}}"]]), "host"),
        (at("{{BASE}}") + &headers(&[["Host", "{{id}}"]]), "how the request is sent"),
        (at("{{BASE}}") + &headers(&[["X-{{id}}", "1"]]), "name a field"),
        (at("{{BASE}}") + &body("json_body", r#"{"{{id}}": 1}"#), "reshape"),
        (at("{{BASE}}") + &body("xml_body", "<a {{id}}/>"), "reshape"),
        (at("{{BASE}}") + &body("yml_body", "a: x{{id}}"), "reshape"),
    ] {
        assert_excluded(&(request + &tool("name: a", &[ID], &[])), "unsafe-param", words);
    }
    assert_excluded(
        &(at("{{TENANT}}/{{id}}") + &tool("name: a", &[ID], &[])),
        "unresolved-placeholder",
        "`id` has no value",
    );
}

#[test]
fn only_the_resolved_request_is_checked() {
    let shared = block(&format!("type: headers-table\nattrs: {{ uid: h }}\n{}", rows(&[["X-Id", "{{ id }}"]])));
    let sandbox = Sandbox::with(&[(".env", "BASE=http://127.0.0.1:1\n"), ("shared.void", &shared)]);
    let request = section("A", "GET", "{{BASE}}/{{$faker.string.uuid()}}")
        + &linked_block("shared.void", "h")
        + &captures(&[["next", "{{$res.body.next}}"]])
        + &block("type: response\nattrs: { body: \"{{recorded}}\" }");
    assert_eq!(
        sandbox.check(&(request.clone() + &tool("name: a, description: \"{{prose}}\"", &[ID], &[])), &[]),
        [""; 0]
    );
    assert_eq!(sandbox.cli(&["tool", "verify"]).code, 0);
    assert_has(
        json!(sandbox.check(&(request + &tool("name: a", &[], &[])), &[])),
        "`id` has no value (in `shared.void:",
    );
}

#[test]
fn references_stay_in_the_project_and_names_are_unique_in_it() {
    let api = Api::echo();
    let outside = section("A", "GET", &api.url("/outside"));
    let twin = section("A", "GET", &api.url("/")) + &tool("name: a, enabled: false", &[], &[]);
    let sandbox = Sandbox::with(&[("../outside.void", &outside), ("sub/twin.void", &twin)]);
    let text =
        section("A", "GET", &api.url("/")) + &tool("name: a", &[], &["filePath: ../outside.void, sectionLabel: A"]);
    let diagnostics = json!(sandbox.check(&text, &[]));
    assert_has(&diagnostics, "is outside the project");
    assert_has(&diagnostics, "also used in `sub/twin.void:");
    let checked = sandbox.cli(&["publish", "--check"]);
    assert_eq!((checked.code, checked.stdout.matches("[EXCLUDED] a").count(), api.targets().len()), (1, 2, 0));
}

#[test]
fn the_editor_shows_issues_and_verifies_by_a_lens() {
    let (api, answer) = switchable_api();
    let sandbox = Sandbox::with(&[(FILE, &proven("a", &api.url("/first"), "role: happy-path"))]);
    let mut editor = sandbox.editor();
    assert_eq!(editor.open(FILE).len(), 0);
    assert_has(json!(editor.lenses(FILE)), "▶ Verify tool\"");
    assert_eq!(api.targets().len(), 0);
    assert_eq!(editor.execute("voiden.verifyTool", FILE, &json!({ "sectionLabel": "a" }))["state"], "verified");
    assert_has(json!(editor.lenses(FILE)), "✓ Verify tool · verified");
    editor.replace(FILE, "/first", "/second");
    assert_has(json!(editor.lenses(FILE)), "verified · edited since");
    answer(500);
    editor.execute("voiden.verifyTool", FILE, &json!({ "sectionLabel": "a" }));
    assert_has(json!(editor.lenses(FILE)), "✗ Verify tool · failing");
    assert_eq!(each(&editor.replace(FILE, "happy-path", "hapy-path"), "code"), ["invalid-tool"]);
    assert_eq!(api.targets(), ["/first", "/second"]);
}

#[test]
fn check_file_finds_what_a_verification_could_not_send() {
    let api = Api::echo();
    let login = section("Log in", "POST", &api.url("/")) + &captures(&[["who", "{{$res.body.method}}"]]);
    let order = section("Order", "GET", &api.url("/{{id}}/{{process.who}}"));
    let file = |parameter: &str, rows: &[&str]| {
        login.clone() + &order + &tool("name: order, description: One order.", &[parameter], rows)
    };
    let parameter = "name: id, binds: id, type: string, required: true";
    let sandbox = Sandbox::with(&[(FILE, &file(parameter, &["sectionLabel: Order"]))]);
    let mut agent = sandbox.agent();
    agent.run(FILE, "Log in");
    let mut errors = || {
        let diagnostics =
            agent.ok("check_file", &json!({ "filePath": FILE }))["diagnostics"].as_array().unwrap().clone();
        diagnostics
            .iter()
            .filter(|it| it["severity"] == "error")
            .map(|it| it["message"].to_string())
            .collect::<Vec<_>>()
    };
    let found = errors();
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has(&found[0], "give the parameter `id` a `testValue`");
    assert_has(&found[1], "add an `auth-check` row");
    assert_eq!(sandbox.cli(&["tool", "verify"]).code, 1);

    sandbox.write(
        FILE,
        file(
            &format!("{parameter}, testValue: '1'"),
            &["sectionLabel: Order", "sectionLabel: Log in, role: auth-check"],
        ),
    );
    assert_eq!((errors(), api.targets().len()), (Vec::new(), 1));
    assert_eq!(sandbox.cli(&["tool", "verify"]).code, 0);
}

#[test]
fn a_published_tool_takes_the_place_of_a_fixed_one_whose_name_is_not_reserved() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(FILE, &proven("list_runs", &api.url("/ours"), "role: happy-path"))]);
    let mut agent = Agent::start(sandbox.command(&["mcp", "serve"]));
    assert_eq!(each(&tools(&mut agent), "name").iter().filter(|name| **name == "list_runs").count(), 1);
    assert_has(agent.ok("list_runs", &json!({})), "/ours");
}
