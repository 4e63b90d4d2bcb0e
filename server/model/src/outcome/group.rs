//! The outcome of a block that runs other sections: one check for each of them.

use crate::outcome::{Check, Outcome};
use std::time::Duration;
use voiden_ls_format::{Problem, Span};

/// How many passes are listed, and how many failures. All are counted.
const MAX_LISTED: usize = 100;

/// The results of the sections that one block has run.
#[derive(Debug, Default)]
pub struct Group {
    span: Span,
    checks: Vec<Check>,
    passed: usize,
    failed: usize,
    skipped_files: usize,
    skipped_requests: usize,
}

impl Group {
    /// An empty group, whose failures are shown at `span`.
    pub fn new(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    /// Both texts are masked already.
    pub fn add(&mut self, message: String, failure: Option<String>) {
        let passed = failure.is_none();
        let count = if passed { &mut self.passed } else { &mut self.failed };
        *count += 1;
        if *count <= MAX_LISTED {
            let operator = "passes".to_owned();
            self.checks.push(Check { span: self.span, message, passed, reason: failure, operator, ..Check::default() });
        }
    }

    pub fn skip_request(&mut self) {
        self.skipped_requests += 1;
    }

    pub fn skip_file(&mut self) {
        self.skipped_files += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.skipped_requests == 0
    }

    fn tally(&self) -> String {
        let mut skipped = match self.skipped_files {
            0 => String::new(),
            1 => " · 1 file skipped".to_owned(),
            count => format!(" · {count} files skipped"),
        };
        if self.skipped_requests > 0 {
            skipped += &format!(" · {} skipped", self.skipped_requests);
        }
        format!("{} of {} requests passed{skipped}", self.passed, self.passed + self.failed)
    }
}

impl Outcome {
    pub fn of_group(group: Group, problems: Vec<Problem>, duration: Duration) -> Self {
        let tally = Some(if group.is_empty() { "not run".to_owned() } else { group.tally() });
        Self { method: "STITCH".to_owned(), tally, checks: group.checks, problems, duration, ..Self::default() }
    }
}
