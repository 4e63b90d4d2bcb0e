//! Collects a script's events, within limits, and turns them into its effects.

use serde_json::Value;

use crate::edits::{self, EditedField};
use crate::event::ScriptEvent;
use crate::limits::{self, LOG_ENTRIES, MESSAGE_BYTES, REPORT_BYTES};
use crate::{Assertion, Effects, Input, Log, Script, ScriptError};

#[derive(Debug, Default)]
pub(crate) struct Recorder {
    logs: Vec<Log>,
    has_dropped_logs: bool,
    assertions: Vec<Assertion>,
    /// The names that have been read since the last assertion.
    reads: Vec<String>,
    variables: Vec<(String, Value)>,
    edits: Vec<(EditedField, Value)>,
    cancelled: bool,
    error: Option<ScriptError>,
    is_done: bool,
    json_bytes: usize,
}

impl Recorder {
    pub(crate) fn record(&mut self, event: ScriptEvent) {
        match event {
            ScriptEvent::Log(Log { level, message }) => self.log(&level, message),
            ScriptEvent::Assert(comparison) => {
                self.assertions.push(Assertion { reads: std::mem::take(&mut self.reads), ..comparison.into() });
            }
            ScriptEvent::Read(name) => self.reads.push(name),
            ScriptEvent::Set(name, value) => self.variables.push((name, value)),
            ScriptEvent::Cancel => self.cancelled = true,
            ScriptEvent::Edit(field, value) => self.edits.push((field, value)),
            ScriptEvent::Error(error) => self.fail(error),
            ScriptEvent::Done => self.is_done = true,
        }
    }

    pub(crate) fn record_json(&mut self, json: &[u8]) {
        self.json_bytes += json.len();
        if self.json_bytes > REPORT_BYTES {
            return self.fail(limits::report_too_large());
        }
        match serde_json::from_slice(json) {
            Ok(event) => self.record(event),
            Err(error) => self.fail(ScriptError::new(format!("the script gave a value that cannot be read: {error}"))),
        }
    }

    pub(crate) fn log(&mut self, level: &str, message: String) {
        if self.reads.last().is_some_and(|name| !name.is_empty()) {
            self.reads.push(String::new());
        }
        if message.is_empty() {
            return;
        }
        if self.logs.len() < LOG_ENTRIES {
            self.logs.push(Log { level: level.to_owned(), message: limits::shorten(message, MESSAGE_BYTES) });
        } else {
            self.has_dropped_logs = true;
        }
    }

    /// Keeps the first error, since later ones follow from it.
    pub(crate) fn fail(&mut self, error: ScriptError) {
        self.error.get_or_insert(error);
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub(crate) fn take_logs(&mut self) -> Vec<Log> {
        if self.has_dropped_logs {
            let message = format!("only the first {LOG_ENTRIES} log entries are kept");
            self.logs.push(Log { level: "warn".to_owned(), message });
        }
        std::mem::take(&mut self.logs)
    }

    pub(crate) fn into_effects(mut self, script: &Script, input: &Input) -> Effects {
        let logs = self.take_logs();
        let edited = match self.error {
            Some(error) => Err(error),
            None if self.is_done => edits::apply(input, self.edits),
            None => Err(ScriptError::new("the script's process ended before it could report its edits")),
        };
        let ((request, response), error) = match edited {
            Ok(edited) => (edited, None),
            Err(error) => ((input.request.clone(), input.response.clone()), Some(within_source(error, script))),
        };
        Effects {
            request,
            response,
            variables: self.variables,
            assertions: self.assertions,
            logs,
            cancelled: self.cancelled && input.response.is_none(),
            error,
        }
    }
}

/// Parsers report an unclosed bracket after the last line.
fn within_source(error: ScriptError, script: &Script) -> ScriptError {
    let last_line = script.source.trim_end().lines().count();
    ScriptError {
        message: limits::shorten(error.message, MESSAGE_BYTES),
        line: error.line.map(|line| line.min(last_line).max(1)),
    }
}
