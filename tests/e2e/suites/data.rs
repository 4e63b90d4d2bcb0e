//! The option `data`.

use super::*;

fn with_data(api: &Api, data: &str) -> String {
    section("Add", "POST", &api.url("/{{name}}/{{enabled}}")) + &options(&[["data", data]])
}

#[test]
fn each_row_is_a_run_and_every_column_a_variable() {
    let api = shop();
    let sandbox = Sandbox::with(&[
        ("rows.csv", "\u{feff}name;enabled\r\n007;true\r\n\r\nb;false\r\n"),
        ("rows.YAML", "- { name: 007, enabled: true }\n- { name: b, enabled: false }"),
        (".env", "FILE=rows.csv\nname=weaker"),
    ]);
    for data in
        ["rows.csv", "rows.YAML", "{{FILE}}", r#"[{"name": "007", "enabled": true}, {"name": "b", "enabled": false}]"#]
    {
        assert_eq!(sandbox.check(&with_data(&api, data), &[]), [""; 0]);
        assert_sends(&api, &sandbox, &["test.void"], 0, "/007/true /b/false");
    }
    assert_sends(&api, &sandbox, &["test.void", "--env-var", "enabled=no"], 0, "/007/no /b/no");
    assert_has(sandbox.cli(&["run", "test.void", "--junit", "r.xml"]).stdout, "✓ Add [007]  POST");
    assert_has(sandbox.read("r.xml"), r#"<testcase name="Add [b]""#);
}

#[test]
fn a_row_that_fails_shows_in_the_lens_and_fails_an_agents_call() {
    let api = shop();
    let sandbox = Sandbox::with(&[("a.void", &with_data(&api, "rows.csv")), ("rows.csv", "name,enabled\nfail,1\nb,2")]);
    let mut editor = sandbox.editor();
    assert_eq!(editor.open("a.void"), [Value::Null; 0]);
    assert_has(editor.hover("a.void", "{{na$0me}}"), "fail\nb\n```\n\nA column of this section's `data`.");
    assert_eq!(editor.run("a.void", "Add")["success"], false);
    let lens = editor.lenses("a.void")[0]["title"].to_string();
    assert!(lens.contains("✗ Run section · 401") && lens.contains("[fail]"), "{lens}");

    let reply = sandbox.agent().call("run_request", &section_of("a.void", "Add"));
    let rows = Vec::from_iter(reply.json()["results"].as_array().unwrap().iter().map(|it| it["result"]["row"].clone()));
    assert_eq!((reply.is_error, rows), (true, vec![json!("fail"), json!("b")]));
    assert_sends(&api, &sandbox, &["a.void", "--bail"], 1, "/fail/1");
}

#[test]
fn a_section_with_rows_gets_one_record() {
    let api = shop();
    let rows = "name,enabled\na,1\nb,2\nc,3";
    let sandbox =
        Sandbox::with(&[("a.void", &(with_data(&api, "rows.csv") + &step(&api, "/next"))), ("rows.csv", rows)]);
    assert_eq!(sandbox.cli(&["run", "a.void", "--record"]).code, 0);
    let text = sandbox.read("a.void");
    assert_eq!(text.matches("type: response").count(), 2);
    assert!(
        text.find("id-c-3") < text.find("label: \"next\"") && text.contains("id-c-3") && text.contains("id-next"),
        "{text}"
    );
}

#[test]
fn data_that_cannot_be_read_is_a_diagnostic_and_sends_nothing() {
    let api = shop();
    let sandbox = Sandbox::with(&[("empty.csv", "name,enabled\n")]);
    for (data, reason) in [
        ("gone.csv", "does not exist"),
        ("empty.csv", "has no row to run"),
        ("[1]", "that is not a map"),
        ("[{a}]", "is not JSON"),
    ] {
        assert_has(error_of(&sandbox.run_one(&with_data(&api, data))), reason);
        assert_has(sandbox.check(&with_data(&api, data), &[]).concat(), reason);
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn rows_cannot_come_from_a_captured_variable() {
    let api = shop();
    let text =
        step(&api, "/list") + &capturing("rows") + &step(&api, "/each") + &options(&[["data", "{{process.rows}}"]]);
    let sandbox = Sandbox::with(&[("a.void", &text)]);
    for command in ["run", "check"] {
        assert_has(sandbox.cli(&[command, "a.void"]).stdout, "it cannot come from a captured variable");
    }
}

#[test]
fn each_row_keeps_its_own_binary_body() {
    let api = Api::start(|request| Reply::of("application/octet-stream", [&[0], request.target.as_bytes()].concat()));
    let text = get(&api.url("/{{n}}")) + &options(&[["data", r#"[{"n": 1}, {"n": 2}]"#]]);
    let sandbox = Sandbox::new();
    let results = sandbox.run(&text, &[]);
    assert_eq!(
        each(&results, "bodyFile").iter().map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>(),
        [b"\0/1", b"\0/2"]
    );
}
