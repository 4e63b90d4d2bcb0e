//! Each feature of the editor answers at any place of any text, with spans that can be sliced. `$0` marks the place.

#![no_main]

#[expect(dead_code, reason = "the editor's tests use the rest")]
#[path = "../../server/ide/tests/features/fixture.rs"]
mod fixture;

use libfuzzer_sys::fuzz_target;
use voiden_ls_format::Span;
use voiden_ls_ide as ide;
use voiden_ls_model::Outcome;

fuzz_target!(|text: &str| {
    if text.matches("$0").count() != 1 {
        return;
    }
    let (snapshot, offset) = fixture::open(&[("a.void", text)]);
    let mut spans = Vec::from_iter(ide::completions(&snapshot, offset).iter().map(|it| it.span));
    spans.extend(ide::hover(&snapshot, offset, &|_, _| Outcome::default()).map(|it| it.span));
    spans.extend(ide::renamable(&snapshot, offset));
    spans.extend(ide::diagnostics(&snapshot).iter().map(|it| it.span));
    for span in spans {
        assert!(snapshot.document.text().get(span.range()).is_some(), "{span:?}");
    }
    ide::definitions(&snapshot, offset);
    ide::references(&snapshot, offset, true);
    ide::code_actions(&snapshot, Span::new(offset, offset), &[]);
    fixture::short_completions(&[], text);
});
