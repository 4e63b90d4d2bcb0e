use crate::shell;
use crate::support::void::*;
use crate::support::*;

fn move_credential(files: &[(&str, &str)], setup: &str) -> (Opened, serde_json::Value) {
    let mut opened = open(&(get("http://h") + &auth("bearer", &[["token", "s3cret-value"]])), files);
    shell(&opened.sandbox, setup);
    let answer = opened.act("s3$0cret", "Move it");
    (opened, answer)
}

#[test]
fn git_ignores_the_private_file() {
    let (opened, answer) = move_credential(&[LOCAL], "git init");
    assert_eq!(answer["moved"], true);
    let listed = shell(&opened.sandbox, "git status --short --untracked-files");
    assert_eq!(listed, "?? .gitignore\n?? .voiden/env-public.yaml\n?? a.void\n");
}

#[test]
fn a_pattern_that_covers_it_already_is_enough() {
    let (opened, answer) = move_credential(&[LOCAL, (".gitignore", ".voiden/*")], "git init");
    assert_eq!((&answer["moved"], opened.sandbox.read(".gitignore").as_str()), (&true.into(), ".voiden/*"));
}

#[test]
fn a_tracked_file_gets_no_secret() {
    let (opened, answer) = move_credential(&[(".env", "A=1")], "git init && git add .env");
    assert_has(&answer["error"], "Git tracks `.env`");
    assert_eq!(opened.sandbox.read(".env"), "A=1");
    assert_has(opened.editor.text(FILE), "s3cret");
}

#[test]
fn check_tells_once_of_a_private_file_that_git_would_take() {
    let mut opened = open(&get("{{BASE}}/{{KEY}}"), &[LOCAL, PRIVATE, ("b.void", &get("{{BASE}}"))]);
    let report_after = |sandbox: &Sandbox, command: &str| {
        shell(sandbox, command);
        sandbox.cli(&["check", "."]).stdout
    };
    assert_has(report_after(&opened.sandbox, "true"), "0 warnings");
    let untracked = report_after(&opened.sandbox, "git init");
    assert_has(&untracked, "`.voiden/env-private.yaml` holds secrets, and Git does not ignore it");
    assert_has(&untracked, "1 warning");
    assert_has(report_after(&opened.sandbox, "git add ."), "git rm --cached .voiden/env-private.yaml");
    shell(&opened.sandbox, "git rm --cached .voiden/env-private.yaml");

    let answer = opened.act("```vo$0id", "Keep the private files out of Git");
    assert_eq!(answer, serde_json::json!({ "ignored": [".voiden/env-private.yaml"] }));
    assert_has(report_after(&opened.sandbox, "git check-ignore .voiden/env-private.yaml"), "0 warnings");
    opened.editor.diagnostics_when(FILE, <[serde_json::Value]>::is_empty);
}

#[test]
fn check_and_git_agree_on_what_is_ignored() {
    for (setup, is_ignored) in [
        ("echo '*-private.yaml' > .gitignore", true),
        ("echo .voiden/ > .gitignore", true),
        ("echo 'env-private.yaml' > .voiden/.gitignore", true),
        ("echo .voiden >> .git/info/exclude", true),
        ("mkdir -p ~/.config/git && echo 'env-private.*' > ~/.config/git/ignore", true),
        ("printf '.voiden/*\\r\\n' > .gitignore", true),
        ("echo /env-private.yaml > .gitignore", false),
        ("printf '*.yaml\\n!env-*.yaml' > .gitignore", false),
    ] {
        let sandbox = Sandbox::with(&[LOCAL, PRIVATE]);
        let listed = shell(&sandbox, &format!("git init -q && {setup} && git status --short --untracked-files"));
        assert_eq!(!listed.contains("env-private.yaml"), is_ignored, "{setup}");
        assert_eq!(sandbox.check(&get("{{BASE}}"), &[]).is_empty(), is_ignored, "{setup}");
    }
}

#[test]
fn diffs_and_the_log_show_the_short_form() {
    let sandbox =
        Sandbox::with(&[("api/a.void", &section("One", "GET", "http://h/old")), (".gitattributes", "*.png binary")]);
    assert_has(sandbox.cli(&["init", "--git-diff"]).stderr, "run this in a repository");
    shell(&sandbox, "git init && git add . && git -c user.name=a -c user.email=a@a.test commit -m First");
    for _ in 0..2 {
        assert_eq!(sandbox.cli(&["init", "--git-diff"]).code, 0);
    }
    assert_eq!(sandbox.read(".gitattributes"), "*.png binary\n*.void diff=voiden\n");
    sandbox.write("api/a.void", sandbox.read("api/a.void").replace("/old", "/new"));
    assert_has(shell(&sandbox, "git diff"), " ### One\n-GET http://h/old\n+GET http://h/new\n");
    assert_has(shell(&sandbox, "git log -p"), "+### One\n+GET http://h/old\n");
}
