//! `show` and `edit`.

use crate::support::void::*;
use crate::support::*;

#[cfg(unix)]
fn edit(sandbox: &Sandbox, file: &str, script: &str) -> Finished {
    sandbox.write("editor.sh", script);
    Finished::of(sandbox.command(&["edit", file]).env("EDITOR", "bash editor.sh"))
}

#[test]
fn show_needs_no_project_and_no_ending() {
    let text = section("Order", "POST", "http://a.test") + &body("json_body", "{}") + &headers(&[["Accept", "*/*"]]);
    let sandbox = Sandbox::with(&[("copy", &format!("\u{feff}{}", text.replace('\n', "\r\n")))]);
    assert_eq!(sandbox.cli(&["show", "copy"]).stdout, "### Order\nPOST http://a.test\nAccept: */*\n\n{}\n");
    let missing = sandbox.cli(&["show", "missing.void"]);
    assert_eq!(missing.code, 2);
    assert_has(missing.stderr, "`missing.void` does not exist");
}

#[cfg(unix)]
#[test]
fn edit_creates_a_file_from_a_request_as_other_clients_write_it() {
    let (api, sandbox) = (Api::echo(), Sandbox::new());
    let typed = "### Order\nPOST URL\n  ?a=1%202\n  &b=2 HTTP/1.1\nX-Trace: 1\n\n{\n  \"item\": \"tea\"\n}\n\n?? status equals 200\n\n\
        ### Form\nPOST URL\nContent-Type: application/x-www-form-urlencoded\n\na=1\n&b=2\n";
    sandbox.write("typed.http", typed.replace("URL", &api.url("/orders")));
    assert_eq!(edit(&sandbox, "new/it's $a.void", "cp typed.http \"$1\"").code, 0);
    assert_eq!(sandbox.cli(&["check", "--deny-warnings", "new"]).code, 0);
    assert_eq!(sandbox.cli(&["run", "new"]).code, 0);
    let [order, form] = &api.received()[..] else { panic!("{:?}", api.targets()) };
    assert_eq!((order.target.as_str(), order.header("x-trace")), ("/orders?a=1%202&b=2", Some("1")));
    assert_eq!(
        (order.text().as_str(), order.header("content-type")),
        ("{\n  \"item\": \"tea\"\n}", Some("application/json"))
    );
    assert_eq!(form.text(), "a=1&b=2");
}

#[cfg(unix)]
#[test]
fn edit_changes_only_what_was_edited_and_keeps_what_others_wrote_meanwhile() {
    let before = (section("One", "GET", "http://a.test/one") + &section("Two", "GET", "http://a.test/two"))
        .replace('\n', "\r\n");
    let sandbox = Sandbox::with(&[("a.void", &before)]);
    assert_eq!(edit(&sandbox, "a.void", "true").code, 0);
    assert_eq!(sandbox.read("a.void"), before);
    assert_eq!(edit(&sandbox, "a.void", "sed -i.bak s,/one,/typed, \"$1\"; sed -i.bak s,/two,/pulled, a.void").code, 0);
    assert_eq!(sandbox.read("a.void"), before.replace("/one", "/typed").replace("/two", "/pulled"));
}

#[cfg(unix)]
#[test]
fn text_that_cannot_be_applied_is_kept_and_offered_again() {
    let before = section("One", "GET", "http://a.test/one");
    let sandbox = Sandbox::with(&[("a.void", &before)]);
    let failed = edit(&sandbox, "a.void", "echo '@captur id = body.id' >> \"$1\"");
    assert_eq!((failed.code, sandbox.read("a.void")), (1, before));
    assert_has(&failed.stderr, "line 3 cannot be applied: `@captur` is not known; did you mean `@capture`?");
    let kept = failed.stderr.lines().find_map(|line| line.strip_prefix("Your text is kept in ")).unwrap();
    assert_has(std::fs::read_to_string(kept).unwrap(), "@captur id");

    assert_eq!(edit(&sandbox, "a.void", "sed -i.bak s/captur/capture/ \"$1\"").code, 0);
    assert_has(sandbox.read("a.void"), "{{$res.body.id}}");
    assert!(!std::path::Path::new(kept).exists());
}

#[cfg(unix)]
#[test]
fn an_editor_that_fails_changes_nothing() {
    let before = section("One", "GET", "http://a.test/one");
    let sandbox = Sandbox::with(&[("a.void", &before)]);
    let failed = edit(&sandbox, "a.void", "echo '?? status equals 200' >> \"$1\"; exit 1");
    assert_eq!((failed.code, sandbox.read("a.void")), (2, before));
    assert_has(failed.stderr, "your text is kept in");
}
