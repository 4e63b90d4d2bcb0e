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
