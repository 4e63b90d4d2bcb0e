//! Tests of the public functions, in one program so that they are linked once.

mod documents;
mod evaluation;
mod limits;
mod queries;

use std::time::{Duration, Instant};

use voiden_ls_xpath::{Error, Selected, select};

fn run(document: &str, is_html: bool, query: &str) -> Result<Selected, Error> {
    select(document, is_html, query, Instant::now() + Duration::from_secs(120))
}

/// Returns what the query gives, with `|` between nodes and `error:` before a refusal.
fn shown(document: &str, is_html: bool, query: &str) -> String {
    match run(document, is_html, query) {
        Ok(Selected::Nodes(nodes)) => nodes.join("|"),
        Ok(Selected::Text(text)) => text,
        Ok(Selected::Number(number)) => number.to_string(),
        Ok(Selected::Boolean(boolean)) => boolean.to_string(),
        Err(Error::Invalid(reason)) => format!("error: {reason}"),
        Err(Error::TimedOut) => "timed out".to_owned(),
    }
}

#[track_caller]
fn check_xml(document: &str, cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        assert_eq!(shown(document, false, query), *expected, "{query}");
    }
}

#[track_caller]
fn check_html(document: &str, cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        assert_eq!(shown(document, true, query), *expected, "{query}");
    }
}
