//! A command is refused, or becomes a section without errors that holds its method and URL.

#![no_main]

use libfuzzer_sys::fuzz_target;
use voiden_ls_convert::curl;
use voiden_ls_format::{Document, Kind};

fuzz_target!(|text: &str| {
    let Ok((sections, length)) = curl::parse(text, &curl::Variables::default()) else { return };
    assert!(text.is_char_boundary(length));
    for section in sections {
        let document = Document::parse(section.text(&[]) + "\n");
        let mut problems = document.blocks().iter().flat_map(|block| &block.problems);
        assert_eq!(problems.find(|problem| problem.is_error()), None, "{}", document.text());

        let request = document.blocks()[1].node.as_ref().unwrap();
        let written = |kind| request.child(kind).unwrap().text.clone().unwrap().value;
        assert_eq!([written(Kind::Method), written(Kind::Url)], [section.plan.method.value, section.plan.url.value]);
    }
});
