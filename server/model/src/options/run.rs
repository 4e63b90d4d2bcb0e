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
const ALWAYS: &str = "always";
const NAMES: [&str; 7] = [RETRY, "retry_delay", "delay", "skip", ALWAYS, "tags", DATA];
const STITCH_NAMES: [&str; 4] = ["delay", "skip", ALWAYS, "tags"];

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
    /// Whether any option is set that a stitch takes too, whatever its value.
    pub steers_stitch: bool,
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
        rows.retain(|row| !row.is_empty() && run_option_of(row).is_some());
        let (mut options, mut problems) = (Options::default(), Vec::from_iter(super::check(&rows)));
        // A clean-up whose `always` is wrong has to say so even in a run that has been stopped.
        options.run.is_cleanup = rows.iter().any(|row| run_option_of(row) == Some(ALWAYS));
        options.run.steers_stitch = rows.iter().filter_map(run_option_of).any(|name| STITCH_NAMES.contains(&name));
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

/// The one of these options that a row sets, or misspells.
fn run_option_of(row: &Pair) -> Option<&'static str> {
    let name = super::option_type(&row.key.value).map(|option| option.name);
    name.or_else(|| super::meant_by(&row.key.value)).filter(|name| NAMES.contains(name))
}
