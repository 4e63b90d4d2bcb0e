//! Tags, exclusions, patterns, needed sections, shards and the default environment.

use super::*;

fn tagged(tags: &str) -> String {
    options(&[["tags", tags]])
}

fn project(api: &Api) -> Sandbox {
    let make = step(api, "/unrelated") + &step(api, "/make/{{process.token}}") + &capturing("id");
    let read =
        step(api, "/read/{{process.id}}") + &tagged("Smoke, fast") + &step(api, "/report") + &tagged("smoke slow");
    Sandbox::with(&[
        ("1-login.void", &(step(api, "/login") + &capturing("token"))),
        ("api/2.void", &make),
        ("api/3.void", &read),
    ])
}

const NEEDED: &str = "/login /make/id-login /read/id-make-id-login";

#[test]
fn tags_patterns_and_exclusions_narrow_a_run() {
    let api = shop();
    let sandbox = project(&api);
    assert_eq!(sandbox.cli(&["run", "."]).code, 0);
    let read = "/read/id-make-id-login";
    for (flags, paths) in [
        (&["--tag", "SMOKE"][..], format!("{read} /report")),
        (&["--tag", "smoke", "--skip-tag", "slow"], read.to_owned()),
        (&["--tag", "fast,slow", "--section", "rep*"], "/report".to_owned()),
        (&["--section", "re*", "--section", "l?gin"], format!("/login {read} /report")),
        (&["--exclude", "api"], "/login".to_owned()),
        (&["--exclude", "2.*", "--exclude", "./api/3.void"], "/login".to_owned()),
    ] {
        assert_sends(&api, &sandbox, &[&["."], flags].concat(), 0, &paths);
    }
}

#[test]
fn a_choice_that_fits_nothing_sends_nothing() {
    let api = shop();
    let sandbox = project(&api);
    for (flags, reason) in [
        (&["--tag", "nightly"][..], "the tags are `fast`, `slow`, `smoke`"),
        (&["--skip-tag", "slwo"], "did you mean `slow`?"),
        (&["--section", "x*"], "no section has the label"),
        (&["--tag", "fast", "--skip-tag", "smoke"], "leave no section to run"),
        (&["--exclude", "*.void"], "leave no section to run"),
    ] {
        let refused = sandbox.cli(&[&["run", "."], flags].concat());
        assert_eq!(refused.code, 2);
        assert_has(refused.stderr, reason);
    }
    assert_eq!(api.targets(), [""; 0]);
    assert_has(sandbox.cli(&["run", ".", "--exclude", "gone"]).stderr, "`--exclude gone` matches none of the files");
}

#[test]
fn tags_and_exclusions_hold_inside_a_stitch() {
    let api = shop();
    let sandbox = project(&api);
    sandbox.write("all.void", block("type: stitch\nattrs: { uid: all }"));
    assert_sends(&api, &sandbox, &["all.void", "--tag", "slow"], 0, "/report");
    assert_sends(&api, &sandbox, &["all.void", "--skip-tag", "smoke", "--exclude", "2.void"], 0, "/login");
}

#[test]
fn needed_sections_are_found_in_the_run_and_in_the_project() {
    let api = shop();
    let sandbox = project(&api);
    assert_sends(&api, &sandbox, &[".", "--tag", "fast"], 1, "");
    assert_sends(&api, &sandbox, &[".", "--tag", "fast", "--with-needed"], 0, NEEDED);
    assert_sends(&api, &sandbox, &["api/3.void", "--section", "read", "--with-needed"], 0, NEEDED);

    sandbox.write("1-other.void", step(&api, "/admin") + &capturing("token"));
    let refused = sandbox.cli(&["run", "api", "--with-needed"]);
    assert_has(refused.stderr, "`process.token` is captured in several files: `1-login.void`, `1-other.void`");
    assert_sends(
        &api,
        &sandbox,
        &["api/3.void", "--section", "read", "--with-needed", "--exclude", "1-other.void"],
        0,
        NEEDED,
    );
}

#[test]
fn a_lens_and_an_agent_run_only_what_is_missing() {
    let api = shop();
    let sandbox = project(&api);
    assert_eq!(sandbox.cli(&["run", "1-login.void"]).code, 0);
    let mut editor = sandbox.editor();
    editor.open("api/3.void");
    let offers =
        |editor: &mut Editor| editor.lenses("api/3.void").iter().filter(|it| it["title"] == "Run with needed").count();
    assert_eq!(offers(&mut editor), 1);
    assert_eq!(
        editor.execute("voiden.runWithNeeded", "api/3.void", &json!({ "sectionLabel": "read" }))["success"],
        true
    );
    assert_eq!((offers(&mut editor), api.targets().join(" ")), (0, NEEDED.to_owned()));

    sandbox.cli(&["session", "clear"]);
    sandbox.agent().ok("run_request", &json!({ "filePath": "api/3.void", "sectionLabel": "read", "withNeeded": true }));
    assert_eq!(api.targets()[3..].join(" "), NEEDED);
}

#[test]
fn a_shard_runs_what_its_files_need_and_uses_no_stored_value_for_it() {
    let api = shop();
    let sandbox = project(&api);
    assert_eq!(sandbox.cli(&["run", "."]).code, 0);
    assert_sends(&api, &sandbox, &[".", "--shard", "3/3"], 0, &format!("{NEEDED} /report"));
    assert_sends(&api, &sandbox, &[".", "--shard", "1/3"], 0, "/login");
}

#[test]
fn a_job_gets_the_latest_capture_and_not_one_that_was_passed_on() {
    let api = shop();
    let sandbox = Sandbox::with(&[
        ("1.void", &(step(&api, "/old") + &capturing("id") + &capturing("token"))),
        ("2.void", &(step(&api, "/new") + &capturing("id"))),
        ("3.void", &(step(&api, "/other/{{process.token}}") + &capturing("other"))),
        ("4.void", &step(&api, "/use/{{process.id}}/{{process.other}}")),
    ]);
    assert_eq!(sandbox.cli(&["run", ".", "--jobs", "4"]).code, 0);
    assert_eq!(api.last().target, "/use/id-new/id-other-id-old");
}

#[test]
fn a_variable_names_the_default_environment() {
    let api = shop();
    let environments = "one:\n  variables: { AT: one }\ntwo:\n  variables: { AT: two }\n";
    let mut sandbox = Sandbox::with(&[
        ("a.void", &section("A", "GET", &api.url("/{{AT}}"))),
        (".voiden/env-public.yaml", environments),
        (".env", "VOIDEN_ENVIRONMENT=one"),
    ]);
    assert_sends(&api, &sandbox, &["a.void"], 0, "/one");
    sandbox.variables.push(("VOIDEN_ENVIRONMENT", "two".to_owned()));
    assert_sends(&api, &sandbox, &["a.void"], 0, "/two");
    assert_sends(&api, &sandbox, &["a.void", "--environment", "one"], 0, "/one");
    sandbox.agent().run("a.void", "A");
    sandbox.editor().run("a.void", "A");
    assert_eq!(api.targets()[3..], ["/two", "/two"]);

    sandbox.variables.push(("VOIDEN_ENVIRONMENT", "three".to_owned()));
    let refused = sandbox.cli(&["run", "a.void"]);
    assert_eq!(refused.code, 2);
    assert_has(refused.stderr, "`VOIDEN_ENVIRONMENT` cannot be used: there is no environment `three`");
}
