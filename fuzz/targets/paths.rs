//! A path is refused, or can be read from any body. The first line is the path, and the rest the body.

#![no_main]

use libfuzzer_sys::fuzz_target;
use std::time::{Duration, Instant};
use voiden_ls_model::query::{Query, Surroundings};
use voiden_ls_model::value_path::Matching;
use voiden_ls_model::{Found, Secrets};

fuzz_target!(|input: &str| {
    let (path, body) = input.split_once('\n').unwrap_or((input, "{}"));
    let Ok(query) = Query::parse(path) else { return };
    let steps = query.path.head_in_body();
    let mut around = Surroundings {
        body: Some(body),
        starts_at_body: steps.is_empty(),
        is_html: body.starts_with("<html"),
        matching: Matching::Exact,
        deadline: Instant::now() + Duration::from_secs(1),
        secrets: &mut Secrets::default(),
    };
    let Ok(selection) = query.select(Found::in_text(body).find(steps, Matching::Exact), &mut around) else { return };
    for found in selection.items.iter().filter_map(|item| item.value.as_ref()) {
        std::hint::black_box(found.tree());
    }
});
