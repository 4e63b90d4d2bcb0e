//! A named set of variables, from the block or from a JSON or YAML file.

use serde_json::Value;
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_project::{Environment, Origin};

/// One row of data that a stitch runs its files with.
pub struct Scenario {
    pub name: String,
    pub variables: Environment,
}

impl Scenario {
    /// `position` counts from zero.
    pub(super) fn new(name: &str, position: usize, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let name = if name.is_empty() { format!("Scenario {}", position + 1) } else { name.to_owned() };
        let mut scenario = Self { name, variables: Environment::default() };
        for (name, value) in variables {
            scenario.variables.set(&name, &value, Origin::Argument);
        }
        scenario
    }
}

/// The enabled ones. An error continues a sentence about the list.
pub(super) fn read_list(list: &Value) -> Result<Vec<Scenario>, String> {
    let is_enabled = |item: &Value| !text_of(&item["enabled"]).eq_ignore_ascii_case("false");
    let read = |(position, item): (usize, &Value)| {
        let wrong = |what: &str| format!("has an item, number {}, {what}", position + 1);
        let members = item
            .as_object()
            .ok_or_else(|| wrong("that is not a map such as {\"name\": \"EU\", \"REGION\": \"eu\"}"))?;
        let pair = |(name, value): (&String, &Value)| (name.clone(), text_of(value));
        let variables: Vec<(String, String)> = match &item["variables"] {
            Value::Object(variables) => variables.iter().map(pair).collect(),
            Value::Array(rows) if rows.iter().all(|row| row["key"].is_string()) => rows
                .iter()
                .filter(|row| is_enabled(row))
                .map(|row| (text_of(&row["key"]), text_of(&row["value"])))
                .collect(),
            Value::Null => members.iter().filter(|(key, _)| *key != "name" && *key != "enabled").map(pair).collect(),
            _ => return Err(wrong("whose `variables` are neither a map nor a list of `key` and `value`")),
        };
        Ok(Scenario::new(&text_of(&item["name"]), position, variables))
    };
    let items = list.as_array().ok_or("is not a list of scenarios")?;
    items.iter().enumerate().filter(|(_, item)| is_enabled(item)).map(read).collect()
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// With every scalar as text, so that `007` and `1.10` stay as they are.
pub(super) fn as_written(node: &Yaml) -> Value {
    match &node.value {
        yaml::Value::Null => Value::Null,
        yaml::Value::Scalar { text, .. } => text.as_str().into(),
        yaml::Value::List(items) => items.iter().map(as_written).collect(),
        yaml::Value::Map(entries) => {
            entries.iter().map(|(key, value)| (key.value.clone(), as_written(value))).collect()
        }
    }
}
