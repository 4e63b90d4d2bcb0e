//! What a running script reports. The JavaScript and Python preludes send each event as one JSON text.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::edits::EditedField;
use crate::limits::shorten;
use crate::{Assertion, Log, ScriptError, operators};

/// How much of a value the condition shows, when it stands in for a message.
const OPERAND_BYTES: usize = 200;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ScriptEvent {
    Log(Log),
    Assert(Comparison),
    /// The script has read a watched name.
    Read(String),
    Set(String, Value),
    Cancel,
    Edit(EditedField, Value),
    Error(ScriptError),
    /// The script ran to its end, and all its edits are reported.
    Done,
}

/// One call of `voiden.assert`, already evaluated.
#[derive(Debug, Deserialize)]
pub(crate) struct Comparison {
    pub(crate) passed: bool,
    #[serde(default, deserialize_with = "present")]
    pub(crate) actual: Option<Value>,
    /// The operator as the script wrote it.
    pub(crate) operator: String,
    #[serde(default, deserialize_with = "present")]
    pub(crate) expected: Option<Value>,
    pub(crate) message: String,
    pub(crate) reason: Option<String>,
    pub(crate) line: Option<usize>,
}

/// Keeps `null` apart from a missing member, which stands for `undefined`.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl From<Comparison> for Assertion {
    fn from(comparison: Comparison) -> Self {
        let Comparison { passed, actual, operator, expected, message, reason, line } = comparison;
        let (operator, reason) = match operators::canonical(&operator) {
            Some(name) => (name.to_owned(), reason),
            None => (operator.clone(), Some(format!("Unsupported operator: {operator}"))),
        };
        let takes_one_value = operators::takes_one_value(&operator);
        let expected = if takes_one_value { None } else { expected };
        let message = if !message.is_empty() {
            message
        } else if takes_one_value {
            format!("{} {operator}", operand(actual.as_ref()))
        } else {
            format!("{} {operator} {}", operand(actual.as_ref()), operand(expected.as_ref()))
        };
        Self { passed, message, actual, expected, operator, reason, line, reads: Vec::new() }
    }
}

fn operand(value: Option<&Value>) -> String {
    match value {
        Some(value) => shorten(value.to_string(), OPERAND_BYTES),
        None => "undefined".to_owned(),
    }
}
