//! Rows of data from a JSON or YAML list.

use super::{DataRow, Purpose};
use serde_json::Value;
use voiden_ls_format::yaml::{self, Yaml};

/// Reads the rows that are enabled. An error continues a sentence about the list.
pub(crate) fn read_list(list: &Value, purpose: Purpose) -> Result<Vec<DataRow>, String> {
    let is_enabled = |item: &Value| !text_of(&item["enabled"]).eq_ignore_ascii_case("false");
    let pair = |(name, value): (&String, &Value)| (name.clone(), text_of(value));
    let mut rows = Vec::new();
    for (position, item) in
        list.as_array().ok_or_else(|| format!("is not a list of {}s", purpose.noun()))?.iter().enumerate()
    {
        let wrong = |what: &str| format!("has an item, number {}, {what}", position + 1);
        let is_plain_row = purpose == Purpose::Section && item["variables"].is_null();
        if !is_plain_row && !is_enabled(item) {
            continue;
        }
        let members = item
            .as_object()
            .ok_or_else(|| wrong("that is not a map such as {\"name\": \"EU\", \"REGION\": \"eu\"}"))?;
        let variables: Vec<(String, String)> = match &item["variables"] {
            _ if is_plain_row => members.iter().map(pair).collect(),
            Value::Object(variables) => variables.iter().map(pair).collect(),
            Value::Array(rows) if rows.iter().all(|row| row["key"].is_string()) => rows
                .iter()
                .filter(|row| is_enabled(row))
                .map(|row| (text_of(&row["key"]), text_of(&row["value"])))
                .collect(),
            Value::Null => members.iter().filter(|(key, _)| *key != "name" && *key != "enabled").map(pair).collect(),
            _ => return Err(wrong("whose `variables` are neither a map nor a list of `key` and `value`")),
        };
        rows.push(DataRow::new(&text_of(&item["name"]), position, purpose, variables));
    }
    Ok(rows)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// With every scalar as text, so that `007` and `1.10` stay as they are.
pub(crate) fn as_written(node: &Yaml) -> Value {
    match &node.value {
        yaml::Value::Null => Value::Null,
        yaml::Value::Scalar { text, .. } => text.as_str().into(),
        yaml::Value::List(items) => items.iter().map(as_written).collect(),
        yaml::Value::Map(entries) => {
            entries.iter().map(|(key, value)| (key.value.clone(), as_written(value))).collect()
        }
    }
}
