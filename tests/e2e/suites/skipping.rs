//! The option `skip`, and sections whose captures have failed.

use super::*;

#[test]
fn a_failed_login_is_one_failure_and_the_rest_is_skipped_with_the_reason() {
    let api = shop();
    let sandbox = Sandbox::with(&[
        (
            "1.void",
            &(step(&api, "/fail") + &capturing("token") + &step(&api, "/make/{{process.token}}") + &capturing("id")),
        ),
        ("2.void", &(step(&api, "/use/{{process.id}}") + &step(&api, "/free"))),
        ("3.void", &(step(&api, "/check") + &assertions(&[["body.id", "equals", "{{process.token}}"]]))),
    ]);
    for jobs in ["1", "3"] {
        let run = sandbox.cli(&["run", ".", "--json", "--jobs", jobs]);
        let report = run.json();
        assert_has(&report["summary"], r#""total":5,"passed":1,"failed":1,"#);
        assert_eq!((run.code, &report["summary"]["skipped"]), (1, &json!(3)));
        let skipped = report["requests"].as_array().unwrap().iter().find(|it| it["label"] == "use").unwrap();
        assert_eq!(skipped["skipped"], true);
        assert_eq!(skipped["skipReason"], "`process.id` has no value, since \"fail\" failed");
    }
    assert_eq!(api.targets(), ["/fail", "/free", "/fail", "/free"]);
}

#[test]
fn a_capture_that_finds_nothing_fails_the_run_once() {
    let api = shop();
    let uses = step(&api, "/use/{{process.id}}");
    let text = step(&api, "/make") + &captures(&[["id", "{{$res.body.gone}}"]]) + &uses + &uses;
    let results = Sandbox::new().run(&text, &[]);
    assert_has(error_of(&results[1]), "`process.id` has not been captured");
    assert_has(&results[2]["skipReason"], "a capture of \\\"make\\\" found nothing");
}

#[test]
fn the_option_skips_alike_for_a_command_a_lens_and_an_agent() {
    let api = shop();
    let text = step(&api, "/make")
        + &options(&[["skip", "{{IS_QUICK}}"]])
        + &capturing("id")
        + &step(&api, "/use/{{process.id}}");
    let sandbox = Sandbox::with(&[("a.void", &text), (".env", "IS_QUICK=TRUE")]);
    let run = sandbox.cli(&["run", "a.void", "--record"]);
    assert_eq!((run.code, sandbox.read("a.void")), (0, text));
    assert_has(&run.stdout, "○ make  skipped: it has the option `skip`");
    assert_has(&run.stdout, "2 requests · 0 passed · 0 failed · 2 skipped");

    let mut editor = sandbox.editor();
    editor.open("a.void");
    assert_eq!(editor.run("a.void", "make")["results"][0]["skipped"], true);
    assert_has(&editor.lenses("a.void")[0], "○ Run section · skipped");
    let mut agent = sandbox.agent();
    assert_eq!(agent.run("a.void", "make")["skipped"], true);
    assert_has(agent.refused("write_result", &section_of("a.void", "make")), "was skipped");
    assert_eq!(api.targets(), [""; 0]);

    assert_sends(&api, &sandbox, &["a.void", "--env-var", "IS_QUICK=false"], 0, "/make /use/id-make");
    assert_sends(&api, &sandbox, &["a.void", "--env-var", "IS_QUICK=maybe"], 1, "");
}

#[test]
fn a_wrong_option_sends_nothing() {
    let api = shop();
    for (row, reason) in [
        (["skp", "true"], "did you mean `skip`?"),
        (["retry-interval", "1s"], "did you mean `retry_delay`?"),
        (["retry", "often"], "write a whole number"),
        (["delay", "soon"], "write a time"),
        (["always", "{{X}}"], "`always` takes no variable"),
        (["tags", "[\"a\"]"], "write words with commas"),
        (["skip", "{{GONE}}"], "`GONE` has no value"),
    ] {
        let error = error_of(&Sandbox::new().run_one(&(step(&api, "/a") + &options(&[row]))));
        assert_eq!(error.matches(reason).count(), 1, "{error}");
    }
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn the_options_of_a_stitch_hold_when_its_folder_is_run() {
    let api = shop();
    let stitch = block("type: stitch\nattrs:\n  include: '[\"1.void\"]'") + &options(&[["skip", "true"]]);
    let sandbox =
        Sandbox::with(&[("all.void", &stitch), ("1.void", &step(&api, "/one")), ("2.void", &step(&api, "/two"))]);
    assert_sends(&api, &sandbox, &["."], 0, "/two");
    assert_sends(&api, &sandbox, &[".", "--exclude", "{1,2}.void"], 2, "");
}
