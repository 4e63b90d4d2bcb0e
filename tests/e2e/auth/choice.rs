//! Which block applies, and which of its rows.

use super::*;
use void::{auth, block, get, linked_file};

fn bearer(token: &str) -> String {
    auth("bearer", &[["token", token]])
}

fn only(auth_type: &str) -> String {
    block(&format!("type: auth\nattrs:\n  authType: {auth_type}"))
}

#[test]
fn a_local_block_comes_before_a_linked_and_an_inherited_one() {
    let api = Api::echo();
    let sandbox =
        Sandbox::with(&[(".voiden-inherited.void", &bearer("inherited")), ("shared.void", &bearer("linked"))]);
    let link = linked_file("shared.void");
    for (blocks, expected) in [
        (String::new(), Some("Bearer inherited")),
        (only("inherit"), Some("Bearer inherited")),
        (only("inherit") + &link, Some("Bearer linked")),
        (link.clone() + &bearer("local"), Some("Bearer local")),
        (only("none"), None),
        (link + &only("none"), None),
    ] {
        assert_passed(&sandbox.run_one(&(get(&api.url("/")) + &blocks)));
        assert_eq!(api.last().header("authorization"), expected, "{blocks}");
    }
}

#[test]
fn a_disabled_row_is_skipped() {
    let api = Api::echo();
    let rows =
        bearer("on").replace("\n---\n```", "\n      - attrs: {disabled: true}\n        row: [token, stale]\n---\n```");
    assert_has(&rows, "stale");
    assert_passed(&Sandbox::new().run_one(&(get(&api.url("/")) + &rows)));
    assert_eq!(authorizations(&api), ["Bearer on"]);
}

#[test]
fn letter_case_line_ends_and_a_bom_make_no_difference() {
    let api = Api::echo();
    let text = get(&api.url("/")) + &auth("APIKEY", &[["Key", "k"], ["VALUE", "v"], ["Add_To", "Query"]]);
    assert_passed(&Sandbox::new().run_one(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_eq!(api.targets(), ["/?k=v"]);
}

#[test]
fn no_type_goes_out_without_its_credentials() {
    let (api, sandbox) = (Api::echo(), Sandbox::new());
    let types = "bearer basic apiKey oauth2 oauth1 digest ntlm awsSignature hawk atlassianAsap";
    for name in types.split(' ') {
        let text = get(&api.url("/")) + &only(name);
        assert_failed(&sandbox.run_one(&text), &format!("`{name}` auth has no `"));
        assert_has(sandbox.check(&text, &[]).concat(), &format!("error[invalid-auth]: `{name}` auth has no `"));
    }
    assert_failed(&sandbox.run_one(&(get(&api.url("/")) + &only("netrc"))), ".netrc");
    assert_failed(&sandbox.run_one(&(get(&api.url("/")) + &only("bearr"))), "`bearr` is not an auth type");
    assert!(api.received().is_empty());
}

#[test]
fn a_check_names_a_misspelt_row_and_leaves_variables_to_the_run() {
    let block = auth("hawk", &[["id", "i"], ["key", "k"], ["algorithm", "{{HASH}}"], ["exd", "x"]]);
    let found =
        Sandbox::with(&[(".env", "HASH=sha1")]).check(&(void::section("A", "GET", "http://127.0.0.1/") + &block), &[]);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_has(&found[0], "warning[invalid-auth]");
    assert_has(&found[0], "`exd`");
}
