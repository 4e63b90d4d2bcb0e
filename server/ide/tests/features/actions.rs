use crate::fixture::*;
use voiden_ls_format::Span;
use voiden_ls_ide::Effect;

/// The text after the action with this title.
#[track_caller]
fn applied(files: Fixture<'_>, title: &str) -> String {
    let (snapshot, offset) = open(files);
    let actions = voiden_ls_ide::code_actions(&snapshot, Span::empty(offset), &[]);
    let titles: Vec<String> = actions.iter().map(|action| action.title.clone()).collect();
    let Some(Effect::Edit(edits)) = actions.into_iter().find(|action| action.title == title).map(|it| it.effect) else {
        panic!("no such edit among {titles:?}");
    };
    snapshot.document.merged(edits).expect("the edits do not overlap").applied_to(snapshot.document.text())
}

#[test]
fn a_misspelt_variable_is_respelt() {
    assert_eq!(
        applied(&[(".env", "HOST=a.test"), ("a.void", &get("{{HO$0TS}}"))], "Change to `HOST`"),
        get("{{HOST}}")
    );
}

#[test]
fn a_captured_name_gets_its_prefix() {
    let text = |url| section("Get", "http://a.test") + &capture("id") + &section("Use", url);
    assert_eq!(applied(&[("a.void", &text("a/{{i$0d}}"))], "Change to `process.id`"), text("a/{{process.id}}"));
}

#[test]
fn the_section_that_captures_is_moved_up() {
    let (user, capturer) = (|url| section("Use", url), section("Get", "http://a.test") + &capture("id"));
    let moved = applied(&[("a.void", &(user("a/{{process.$0id}}") + &capturer))], "Move \"Get\" above this section");
    assert_eq!(moved, capturer + &user("a/{{process.id}}"));
}

#[test]
fn a_row_is_disabled() {
    let text = applied(&[("a.void", &table("query-table", "a, $0b"))], "Disable this row");
    assert!(text.contains("- attrs: { disabled: true }\n        row: [a, b]"), "{text}");
}

#[test]
fn all_stamps_are_mended_at_once() {
    let stamped = |kind, version| {
        block(&format!("type: {kind}\nattrs:\n  pluginId: voiden-rest-api\n  pluginVersion: {version}"))
    };
    let text = get("http://a.test") + &stamped("json_body", "9.$00.0") + &stamped("headers-table", "9.0.0");
    assert!(!applied(&[("a.void", &text)], "Stamp all 2 blocks of this file").contains("9.0.0"));
}
