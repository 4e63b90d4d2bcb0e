//! The options that decide whether, when and how often a section is sent.

use super::Options;
use crate::rows::{self, Pair, has_references};
use std::time::Duration;
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Problem, Span, Text};
use voiden_ls_project::Section;

/// The option that names a section's rows of data.
pub const DATA: &str = "data";
pub(super) const RETRY: &str = "retry";
const NAMES: [&str; 7] = [RETRY, "retry_delay", "delay", "skip", "always", "tags", DATA];

/// Whether, when and how often a section is sent.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// How many attempts may follow the first.
    pub retries: Option<u32>,
    /// Where `retry` is written.
    pub retry_span: Option<Span>,
    pub retry_delay: Option<Duration>,
    pub delay: Duration,
    pub is_skipped: bool,
    /// Whether it has the option `always`.
    pub is_cleanup: bool,
    /// The tags, in lower case.
    pub tags: Vec<String>,
    /// A path or a JSON list, as it is written.
    pub data: Option<Text>,
    /// What is wrong with these options. It stops the section.
    pub problems: Vec<Problem>,
}

impl RunOptions {
    /// Reads the options whose values are spelt out.
    pub fn fixed(section: &Section) -> Self {
        Self::read(section, |_, _| String::new())
    }

    /// Reads all of them. `fill` gives the value of a cell that has references, or adds a problem.
    pub fn read(section: &Section, mut fill: impl FnMut(&Text, &mut Vec<Problem>) -> String) -> Self {
        let mut rows = rows::pooled(section, Table::Options, &mut Vec::new());
        rows.retain(|row| !row.is_empty() && NAMES.iter().any(|name| row.key.value.eq_ignore_ascii_case(name)));
        let (mut options, mut problems) = (Options::default(), Vec::from_iter(super::check(&rows)));
        for Pair { key, mut value, .. } in rows {
            if key.value.eq_ignore_ascii_case(DATA) {
                options.run.data = Some(value);
                continue;
            }
            if key.value.eq_ignore_ascii_case(RETRY) {
                options.run.retry_span = Some(key.span);
            }
            let known_problems = problems.len();
            if has_references(&value) {
                value.value = fill(&value, &mut problems);
            }
            if problems.len() == known_problems
                && let Err(problem) = options.set(&key.value, &value)
                && !problems.contains(&problem)
            {
                problems.push(problem);
            }
        }
        Self { problems, ..options.run }
    }
}
