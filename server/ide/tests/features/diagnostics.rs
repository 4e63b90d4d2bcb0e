use crate::fixture::*;
use voiden_ls_analysis::Snapshot;

/// Each problem as `code: the text that it marks`.
fn problems(snapshot: &Snapshot) -> Vec<String> {
    let all = voiden_ls_ide::diagnostics(snapshot);
    all.iter().map(|it| format!("{}: {}", it.code.name(), snapshot.document.slice(it.span))).collect()
}

#[track_caller]
fn check_problems(files: Fixture<'_>, expected: &[&str]) {
    assert_eq!(problems(&open(files).0), expected);
}

fn tool(name: &str) -> String {
    block(&format!("type: tool\nattrs: {{ name: {name} }}"))
}

#[test]
fn a_capture_counts_only_below_its_section() {
    let (user, capturer) =
        (section("Use", "http://a.test/{{process.id}}"), section("Get", "http://a.test") + &capture("id"));
    check_problems(&[("a.void", &format!("{capturer}{user}"))], &[]);
    check_problems(&[("a.void", &format!("{user}{capturer}"))], &["undefined-variable: {{process.id}}"]);
}

#[test]
fn an_environment_value_may_reach_into_what_will_be_captured() {
    let text = section("Get", "http://a.test") + &capture("user") + &section("Use", "http://a.test/{{USER_ID}}");
    check_problems(&[(".env", "USER_ID={{process.user.id}}"), ("a.void", &text)], &[]);
}

#[test]
fn renaming_a_capture_shows_in_the_sections_that_were_not_edited() {
    let text = section("Get", "http://a.test") + &capture("old") + &section("Use", "http://a.test/{{process.old}}");
    let (before, _) = open(&[("a.void", &text)]);
    assert_eq!(problems(&before), [""; 0]);
    let renamed = edited(&before, "[old", "[newer");
    assert_eq!(problems(&renamed), ["undefined-variable: {{process.old}}"]);
    assert_eq!(problems(&edited(&renamed, "[newer", "[old")), [""; 0]);
}

#[test]
fn a_problem_moves_with_its_section() {
    let (before, _) = open(&[("a.void", &(section("A", "http://a.test") + &section("B", "{{NOWHERE}}")))]);
    assert_eq!(problems(&before), ["undefined-variable: {{NOWHERE}}"]);
    assert_eq!(problems(&edited(&before, "a.test", "a.test/longer")), ["undefined-variable: {{NOWHERE}}"]);
}

#[test]
fn a_link_into_the_file_itself_follows_its_target() {
    let text = section("A", "http://a.test") + &table("query-table", "a, b") + &section("B", "http://a.test");
    let (before, _) = open(&[("a.void", &(text + &link("a.void", "query-table")))]);
    assert_eq!(problems(&before), [""; 0]);
    assert_eq!(problems(&edited(&before, "uid: query-table", "uid: other")), ["broken-link: \"query-table\""]);
}

#[test]
fn a_tool_may_not_share_its_name_with_one_in_another_file() {
    let text = get("http://a.test") + &tool("find");
    check_problems(&[("a.void", &text)], &[]);
    check_problems(&[("other.void", &text), ("a.void", &text)], &["duplicate-name: find"]);
}

#[test]
fn a_stitch_pattern_has_to_match_a_file() {
    let text = block("type: stitch\nattrs: { uid: s, include: [\"api/*.void\"] }");
    check_problems(&[("api/b.void", ""), ("a.void", &text)], &[]);
    check_problems(&[("a.void", &text)], &["invalid-stitch: [\"api/*.void\"]"]);
}

#[test]
fn an_inherited_file_may_use_what_other_files_capture() {
    let text = table("headers-table", "X-Order, \"{{process.order}}$0\"");
    let (snapshot, _) = open(&[(".voiden-inherited.void", &text)]);
    assert_eq!(voiden_ls_ide::diagnostics(&snapshot), []);
}
