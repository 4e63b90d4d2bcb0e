//! Wildcards, filters and steps in assertions and captures, and the operators that go with them.

use super::*;

const ISSUES: &str = r#"{"items": [{"id": 1, "name": "A", "state": "open"}, {"id": 2, "name": "O'B", "state": "closed"},
    {"name": "C", "state": "open", "password": "tiger-7Hq2"}], "none": [], "at": "2026-03-01T09:30:00+01:00",
    "uid": "123e4567-e89b-12d3-a456-426614174000", "nothing": null, "access_token": "tk_9f8e7d6c5b4a39281706"}"#;

/// Why each row has failed, or nothing for one that has passed.
fn verdicts(api: &Api, rows: &[[&str; 3]]) -> Vec<String> {
    let sandbox = Sandbox::new();
    let sections: String = rows.iter().map(|row| section("Row", "GET", &api.url("/")) + &assertions(&[*row])).collect();
    sandbox.write("a.void", sections);
    let results = sandbox.editor().execute("voiden.runFile", "a.void", &json!({ "quiet": true }))["results"].clone();
    let failure = |result: &Value| result["problems"][0]["message"].as_str().unwrap_or_default().to_owned();
    results.as_array().unwrap().iter().map(failure).collect()
}

#[track_caller]
fn check_rows(api: &Api, cases: &[([&str; 3], &str)]) {
    let found = verdicts(api, &Vec::from_iter(cases.iter().map(|(row, _)| *row)));
    assert_eq!(found.len(), cases.len());
    for ((row, expected), found) in cases.iter().zip(found) {
        assert!(found.contains(expected) && found.is_empty() == expected.is_empty(), "{row:?}: {found}");
    }
}

#[test]
fn a_row_holds_for_every_item_and_selecting_none_fails() {
    check_rows(
        &serving_json(ISSUES),
        &[
            (["body.items[*].name", "exists", ""], ""),
            (["body.items[?@.id==2].state", "equals", "closed"], ""),
            (["$.items[*].id", "exists", ""], "expected `exists`, got nothing at `$.items[2].id`; 1 of 3 items fail"),
            (["items[*].state", "equals", "open"], "got \"closed\" at `items[1].state`"),
            (["body.items[*].state | any", "equals", "closed"], ""),
            (["body.items[*].state | any", "equals", "gone"], "it holds for none of the 3 items"),
            (["body.items[?@.name=='Z'].state", "not-equals", "open"], "the path selects no item"),
            (["body.none[*].flag", "is-falsy", ""], "the path selects no item"),
            (["body.items[?@.name=='Z']", "not-exists", ""], ""),
            (["body.items[*].id", "not-exists", ""], "2 of 3 items fail"),
            (["body.items[?@.state=='open'] | count", "equals", "2"], ""),
            (["body.itmes[*] | count", "equals", "0"], "got nothing"),
            (["body.items | count gt", "", "2"], ""),
        ],
    );
}

#[test]
fn operators_know_choices_and_formats() {
    check_rows(
        &serving_json(ISSUES),
        &[
            (["status", "one-of", "200, 201"], ""),
            (["status", "one-of", "[20, 2000]"], "got 200"),
            (["body.items[*].state", "one-of", r#"["open", "closed"]"#], ""),
            (["body.nothing", "one-of", "[null, 1]"], ""),
            (["body.gone", "not-one-of", "a, b"], "got nothing"),
            (["body.uid", "is-uuid", ""], ""),
            (["body.at", "isIsoDate", ""], ""),
            (["body.uid", "is-iso-date", ""], "expected `is-iso-date`"),
            (["body.items[0].id", "is-integer", ""], ""),
            (["body.at", "is-email", ""], "expected `is-email`"),
            (["response.url", "is-url", ""], ""),
        ],
    );
}

#[test]
fn two_objects_show_their_difference_without_secrets() {
    let expected = r#"{"id": 3, "name": "D", "password": "other-8Jk3"}"#;
    let [message] = verdicts(&serving_json(ISSUES), &[["body.items[2]", "equals", expected]]).try_into().unwrap();
    let lines =
        "- id: 3\n~ name: expected \"D\", got \"C\"\n~ password: expected \"***\", got \"***\"\n+ state: \"open\"";
    assert_has(message, &format!("`body.items[2]`: differs from what is expected:\n{lines}"));
}

#[test]
fn a_step_brings_no_secret_to_light() {
    let rows = [["body.access_token | regex _(.{12})", "equals", "x"], ["body.items[*].password | any", "equals", "x"]];
    let result = Sandbox::new().run_one(&(get(&serving_json(ISSUES).url("/")) + &assertions(&rows)));
    assert_eq!(entries(&result, "assertion").len(), 2);
    assert_lacks(&result, "9f8e7d6c");
    assert_lacks(&result, "tiger");
}

#[test]
fn a_capture_by_a_filter_finds_one_item_and_by_a_wildcard_a_list() {
    let api = Api::start(|_| Reply::json(ISSUES).header("Link", "<http://next.test/2>; rel=\"next\""));
    let rows = [
        ["one", "{{$res.body.items[?@.name=='{{NAME}}'].id}}"],
        ["all", "{{$.items[*].state}}"],
        ["empty", "{{$res.body.none[*].id}}"],
        ["next", "{{$res.headers.link | regex <([^>]+)>}}"],
        ["year", r"y{{$res.body.at | regex \d{4}}}"],
    ];
    let sent = "{{process.one}} {{process.all}} {{process.empty}} {{process.next}} {{process.year}}";
    let text = get(&api.url("/")) + &captures(&rows) + &section("Use", "POST", &api.url("/")) + &body("xml_body", sent);
    let sandbox = Sandbox::with(&[(".env", "NAME=\"O'B\"")]);
    assert_eq!(sandbox.check(&text, &[]), [""; 0]);
    sandbox.run(&text, &[]);
    assert_eq!(api.last().text(), r#"2 ["open","closed","open"] [] http://next.test/2 y2026"#);

    let several = get(&api.url("/")) + &captures(&[["one", "{{$res.body.items[?@.state=='open'].name}}"]]);
    assert_has(error_of(&sandbox.run_one(&several)), "has to find exactly one item, and found 2");
}

#[test]
fn a_captured_value_stays_text_inside_a_query() {
    let body =
        r#"{"evil": "x' || @.name != '", "dots": "...", "items": [{"name": "abc"}], "xml": "<a><b n='1'/></a>"}"#;
    let text = get(&serving_json(body).url("/"))
        + &captures(&[["evil", "{{$res.body.evil}}"], ["dots", "{{$res.body.dots}}"]])
        + &assertions(&[
            ["body.items[?@.name=='{{process.evil}}']", "not-exists", ""],
            ["body.items[?@.name=={{process.evil}}]", "not-exists", ""],
            ["body.items[0].name | regex {{process.dots}}", "not-exists", ""],
            ["body.xml | xpath //b[@n='{{process.evil}}']", "not-exists", ""],
        ]);
    assert_passed(&Sandbox::new().run_one(&text));
}

#[test]
fn xpath_reads_xml_and_html() {
    let feed =
        "<feed xmlns='urn:atom' xmlns:m='urn:m'><entry><m:id>7</m:id></entry><entry><m:id>8</m:id></entry></feed>";
    check_rows(
        &Api::start(move |_| Reply::of("application/xml", feed)),
        &[
            (["body | xpath /feed/entry/m:id", "greater-than", "6"], ""),
            (["body | xpath //entry | count", "equals", "2"], ""),
            (["body | xpath //x:id", "not-exists", ""], "`m`"),
            (["body.entry[*]", "not-exists", ""], "the body is not JSON"),
        ],
    );
    let page = Api::start(|_| Reply::of("text/html", "<TITLE>Shop</TITLE><p>Hi<input name=next value=a&amp;b>"));
    check_rows(&page, &[(["body | xpath //input[@name='next']/@value", "equals", "a&b"], "")]);
}

#[test]
fn a_response_knows_its_redirects_and_its_hash() {
    let api = Api::start(|request| match request.target.as_str() {
        "/end" => Reply::of("application/octet-stream", "abc"),
        _ => Reply::status(302).header("Location", "/end"),
    });
    check_rows(
        &api,
        &[
            (["response.redirects", "equals", "1"], ""),
            (["response.url", "ends-with", "/end"], ""),
            (["response.sha256", "equals", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"], ""),
            (["response.certificateDays", "not-exists", ""], "did not come over TLS"),
        ],
    );
}

#[test]
fn a_wrong_path_or_step_is_marked_at_its_place_and_nothing_is_sent() {
    for (blocks, marked, help) in [
        (assertions(&[["body.items | cuont", "equals", "1"]]), "cuont", "did you mean `count`?"),
        (assertions(&[["body.items[?@.id=1]", "exists", ""]]), "=", "did you mean `==`?"),
        (assertions(&[["body.items[?@.id=={{ID}}] | frist", "exists", ""]]), "frist", "did you mean `first`?"),
        (assertions(&[["body | regex (", "exists", ""]]), "(", "not a valid pattern"),
        (assertions(&[["body | xpath //a[", "exists", ""]]), "//a[", "XPath 1.0"),
        (assertions(&[["response.redirect", "exists", ""]]), "\"response.redirect\"", "`response.redirects`?"),
        (captures(&[["a", "id-{{$res.body.a | bas64}}"]]), "bas64", "did you mean `base64`?"),
        (captures(&[["a", "{{$res.bdy.a}}"]]), "\"{{$res.bdy.a}}\"", "did you mean `$res.body`?"),
    ] {
        assert_has(refused_in(&Sandbox::with(&[(".env", "ID=1")]), "/", &blocks), help);
        let sandbox = Sandbox::with(&[("a.void", &(get("http://a.test") + &blocks)), (".env", "ID=1")]);
        let mut editor = sandbox.editor();
        let diagnostics = editor.open("a.void");
        assert_eq!(editor.marked("a.void", &diagnostics[0]["range"]), marked);
    }
}

#[test]
fn an_agent_reads_a_result_by_the_same_paths() {
    let sandbox = Sandbox::with(&[("a.void", &section("List", "GET", &serving_json(ISSUES).url("/")))]);
    let mut agent = sandbox.agent();
    let id = agent.run("a.void", "List")["runId"].clone();
    for (path, expected) in [
        ("body.items[?@.state=='closed'].id", json!([2])),
        ("$.items[*].id", json!([1, 2, null])),
        ("items | count", json!(3)),
        ("$..password", json!(["***"])),
        ("body | regex tk_(\\w+)|(closed)", json!("closed")),
    ] {
        assert_eq!(agent.ok("read_result", &json!({ "runId": id, "path": path }))["value"], expected, "{path}");
    }
    assert_has(agent.refused("read_result", &json!({ "runId": id, "path": "items | cuont" })), "did you mean `count`?");
}

#[test]
fn hover_shows_what_a_path_selects_in_the_last_response() {
    let rows =
        [["body.items[*].state | last", "exists", ""], ["$..name", "exists", ""], ["access_token", "exists", ""]];
    let text = section("List", "GET", &serving_json(ISSUES).url("/"))
        + &assertions(&rows)
        + &captures(&[["n", "{{$res.body.items[0].id}}"]]);
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    let mut editor = sandbox.editor();
    editor.open("a.void");
    assert_has(editor.hover("a.void", "$..na$0me"), "Run this section to see what the path selects.");
    editor.run("a.void", "List");
    assert_has(
        editor.hover("a.void", "$..na$0me"),
        "\"C\"\n]\n```\n\n3 items in the last response.\n\nThe Voiden app does not know JSONPath.",
    );
    assert_has(editor.hover("a.void", "| la$0st"), "`last`: The last item.\n\n```text\n\"open\"");
    assert_has(editor.hover("a.void", "body.items[0].i$0d}}"), "```text\n1\n```");
    assert_lacks(editor.hover("a.void", "access_$0token"), "tk_9");
}

#[test]
fn near_misses_of_a_query_do_not_pass() {
    check_rows(
        &serving_json(
            r#"{"items": [{"name": "A", "tags": [1, 2, 3]}, {"name": "B", "tags": []}], "pin_token": 48151623}"#,
        ),
        &[
            (["body.items[?@.name=='A'].tags | count", "equals", "3"], ""),
            (["body.items[*].tags | count", "greater-than", "0"], "1 of 2 items fail"),
            (["body.items[*].name | count", "equals", "2"], ""),
            (["body.items[?@.name=='Z'].flag | first", "is-falsy", ""], "the path selects no item"),
            (["body.items[0].name", "not-one-of", r#""A", "B""#], "got \"A\""),
            (["body | xpath \"//a\"", "exists", ""], "this is a text and no query"),
            (["jsonpath \"$.items\"", "not-exists", ""], "is not a path"),
            (["body.items", "exists", "false"], "takes no expected value"),
            (["body", "matches-schema", r#"{"items": {"requried": ["id"]}}"#], "did you mean `required`?"),
            (["body", "matches-schema", r#"{"format": "datetime"}"#], "did you mean `date-time`?"),
            (["body.items[0].name | json a", "exists", ""], "this text is none"),
            (["body..pin_token", "equals", "1"], "***"),
        ],
    );
}

#[test]
fn a_captured_list_of_secrets_stays_hidden() {
    let api = serving_json(r#"{"users": [{"password": "sunflower"}, {"password": "tiger-7Hq2"}]}"#);
    let first = section("List", "GET", &api.url("/")) + &captures(&[["all", "{{$res.body.users[*].password}}"]]);
    let second = section("Use", "GET", &api.url("/{{process.all[0]}}/{{process.all[1]}}"));
    let sandbox = Sandbox::with(&[("a.void", &(first + &second))]);
    for arguments in [&["run", "a.void", "--json"][..], &["run", "a.void", "--section", "Use"], &["session", "vars"]] {
        let output = sandbox.cli(arguments);
        assert!(
            output.code == 0 && !output.stdout.contains("sunflower") && !output.stdout.contains("7Hq2"),
            "{}",
            output.stdout
        );
    }
}
