//! What a `tool` block says. It serialises with the keys of Voiden's `tool list --json`.

use serde::Serialize;
use serde_json::{Map, Value};
use std::path::PathBuf;
use std::time::Duration;
use voiden_ls_format::{Span, Text};

/// The tools that a server has of its own.
pub const RESERVED_NAMES: &[&str] = &[
    "add_request",
    "call_tool",
    "check_file",
    "edit_document",
    "install_plugin",
    "list_environments",
    "list_plugins",
    "list_requests",
    "list_void_files",
    "read_document",
    "read_result",
    "run_request",
    "search_tools",
    "select_environment",
    "update_plugin",
    "write_result",
];

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    /// Where hosts would refuse the written name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub description: String,
    pub annotations: Map<String, Value>,
    pub tool_block_uid: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_uid: Option<String>,
    #[serde(flatten, serialize_with = "as_request_keys")]
    pub request: Option<Reference>,
    pub params: Vec<Parameter>,
    pub verifies: Vec<VerificationRow>,
    pub enabled: bool,
    pub file_path: PathBuf,
    /// Of the section that holds the block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section_label: Option<String>,
    #[serde(skip)]
    pub name_span: Span,
}

/// A section, by its file and label.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    /// Absent for the tool's own file.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_optional_text")]
    pub file_path: Option<Text>,
    /// Empty for the section that has no label.
    #[serde(serialize_with = "as_text")]
    pub section_label: Text,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    pub name: String,
    /// Where hosts would refuse the written name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub served_name: Option<String>,
    pub binds: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<&'static str>,
    #[serde(skip)]
    pub span: Span,
}

/// A request that shows whether the tool works.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VerificationRow {
    #[serde(flatten)]
    pub reference: Reference,
    pub role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cadence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<&'static str>,
    pub on_failure: &'static str,
    #[serde(skip)]
    pub interval: Duration,
}

impl Definition {
    /// The parameters that a caller sees.
    pub fn arguments(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.params.iter().filter(|parameter| !parameter.is_hidden())
    }

    /// The name that clients see.
    pub fn public_name(&self) -> &str {
        self.served_name.as_ref().unwrap_or(&self.name)
    }

    pub fn shown_name(&self) -> &str {
        if self.name.is_empty() { "(unnamed)" } else { &self.name }
    }
}

impl Parameter {
    /// The name that clients see.
    pub fn public_name(&self) -> &str {
        self.served_name.as_ref().unwrap_or(&self.name)
    }

    /// It has the written name if that is not served, since `date<` and `date>` differ only in what was taken out.
    pub fn public_description(&self) -> Option<String> {
        match (&self.served_name, &self.description) {
            (None, description) => description.clone(),
            (Some(_), None) => Some(format!("`{}`", self.name)),
            (Some(_), Some(description)) => Some(format!("`{}`: {description}", self.name)),
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.source == Some("environment")
    }

    pub fn accepts(&self, value: &Value) -> bool {
        match (self.kind, value) {
            ("integer", Value::Number(number)) => !number.to_string().contains(['.', 'e', 'E']),
            ("string", Value::String(_))
            | ("number", Value::Number(_))
            | ("boolean", Value::Bool(_))
            | ("object", Value::Object(_))
            | ("array", Value::Array(_)) => true,
            _ => false,
        }
    }

    /// A text as the value that it spells, if it is of that type.
    pub fn parse(&self, text: &str) -> Option<Value> {
        let value = if self.kind == "string" { Some(text.into()) } else { serde_json::from_str(text).ok() };
        value.filter(|value| self.accepts(value))
    }
}

impl VerificationRow {
    pub fn label(&self) -> &str {
        Some(self.reference.section_label.value.as_str()).filter(|label| !label.is_empty()).unwrap_or("(no label)")
    }

    pub fn is_auth_check(&self) -> bool {
        self.role == "auth-check"
    }

    pub fn is_runnable(&self) -> bool {
        self.mode != Some("none")
    }
}

fn as_text<S: serde::Serializer>(text: &Text, serializer: S) -> Result<S::Ok, S::Error> {
    text.value.serialize(serializer)
}

fn as_optional_text<S: serde::Serializer>(text: &Option<Text>, serializer: S) -> Result<S::Ok, S::Error> {
    text.as_ref().map(|text| &text.value).serialize(serializer)
}

fn as_request_keys<S: serde::Serializer>(request: &Option<Reference>, serializer: S) -> Result<S::Ok, S::Error> {
    let keys = request
        .iter()
        .flat_map(|it| [("requestFilePath", it.file_path.as_ref()), ("requestSectionLabel", Some(&it.section_label))]);
    serializer.collect_map(keys.filter_map(|(key, text)| Some((key, &text?.value))))
}
