//! Any text, typed as a short form over any file, is marked or comes back, and every place in it can be converted.

#![no_main]

use libfuzzer_sys::fuzz_target;
use std::sync::Arc;
use voiden_ls_convert::short::{ShortForm, show};
use voiden_ls_format::{Document, Span};

fuzz_target!(|text: &str| {
    // What stands before a form feed is an earlier version, or a `.void` file.
    let (earlier, view) = text.split_once('\u{c}').unwrap_or(("", text));
    let mut form = ShortForm::of(&Document::parse(earlier.to_owned()));
    assert_eq!(form.edited(Document::plain(form.view().text().to_owned())).source().text(), earlier);
    if !earlier.contains("```") {
        let typed = ShortForm::of(&Document::parse(String::new())).edited(Document::plain(earlier.to_owned()));
        form = ShortForm::of(typed.source());
    }

    let form = form.edited(Document::plain(view.to_owned()));
    if form.problems().is_empty() {
        let read_afresh = Arc::new(Document::parse(form.source().text().to_owned()));
        assert_eq!(show(&read_afresh), form.formatted());
    }
    for (offset, _) in view.char_indices() {
        form.spot(offset);
        let in_source = form.in_source(offset);
        assert!(form.source().text().is_char_boundary(in_source));
        assert!(view.get(form.in_view(Span::empty(in_source)).range()).is_some());
        assert!(view.get(form.in_view(form.line_in_source(offset)).range()).is_some());
    }
});
