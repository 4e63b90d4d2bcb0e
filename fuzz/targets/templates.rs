//! References come in order, never overlap, and each is its name between braces.

#![no_main]

use libfuzzer_sys::fuzz_target;
use voiden_ls_format::template::{self, Source};

fuzz_target!(|text: &str| {
    let mut done = 0;
    for reference in template::references(text) {
        assert!(reference.span.start >= done);
        done = reference.span.end;
        let written = &text[reference.span.range()];
        let inner = written.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        assert_eq!(inner.map(str::trim), Some(reference.name));
        assert!(!reference.name.is_empty());
        if let Source::Captured(path) = reference.source() {
            assert!(path.starts_with(template::captured_name(path)));
        }
    }
});
