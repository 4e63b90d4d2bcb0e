//! What is drawn on the text. Each is asked before and after an edit above it, so that it comes from the cache.

use crate::fixture::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::Span;
use voiden_ls_ide as ide;

#[track_caller]
fn check(feature: fn(&Snapshot) -> Vec<String>, expected: &[&str]) {
    let second = section("B", "{{HOST}}/{{process.id}}/{{NOWHERE}}") + &table("query-table", "page, \"\"");
    let text = format!("Prose.\n\n{}{}{second}", section("A", "http://a.test/first"), capture("id"));
    let (snapshot, _) = open(&[(".env", "HOST=a.test"), ("a.void", &text)]);
    assert_eq!(feature(&snapshot), expected);
    assert_eq!(feature(&edited(&snapshot, "Prose.", "Longer prose.")), expected);
}

#[test]
fn lenses_stand_on_each_section() {
    let lenses = |it: &Snapshot| {
        ide::lenses(it, &[])
            .iter()
            .map(|lens| format!("{} {}", it.document.line_number(lens.span.start), lens.title))
            .collect()
    };
    check(
        lenses,
        &[
            "3 ▶ Run section",
            "3 Record result",
            "33 ▶ Run section",
            "33 Run with needed",
            "33 Record result",
            "3 Run all",
            "3 Open short form",
        ],
    );
}

#[test]
fn a_fold_starts_at_its_fence_and_sums_it_up() {
    let folds = |it: &Snapshot| {
        let all = ide::folds(it);
        assert!(all.iter().all(|fold| it.document.slice(fold.span).starts_with("```void")));
        all.into_iter().map(|fold| fold.summary).collect()
    };
    let url = "GET {{HOST}}/{{process.id}}/{{NOWHERE}}";
    check(folds, &["§ A", "GET http://a.test/first", "capture id", "§ B", url, "query page:"]);
}

#[test]
fn each_reference_has_its_standing() {
    let highlights = |it: &Snapshot| {
        ide::highlights(it)
            .iter()
            .map(|(span, standing)| format!("{} {standing:?}", it.document.slice(*span)))
            .collect()
    };
    check(
        highlights,
        &["{{$res.body.id}} Captured", "{{HOST}} Defined", "{{process.id}} Captured", "{{NOWHERE}} Undefined"],
    );
}

#[test]
fn hints_give_values_and_mark_empty_rows() {
    let hints = |it: &Snapshot| {
        let (text, whole) = (it.document.text(), Span::new(0, it.document.text().len()));
        let all = ide::value_hints(it, whole).into_iter().chain(ide::empty_row_hints(it, whole));
        all.map(|hint| format!("{} {}", &text[hint.offset - 8..hint.offset], hint.label)).collect()
    };
    check(hints, &["{{HOST}} = a.test", "page, \"\" empty, so not sent"]);
}
