//! Input schemas in few bytes, and in the plain subset that every host takes.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Agents write `200` as often as `"200"`. The schema says only "string", since some hosts refuse a list of types.
#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(description = "", extend("type" = "string"))]
pub(super) struct Scalar(pub(super) Value);

impl Scalar {
    pub(super) fn text(self) -> String {
        self.0.as_str().map_or_else(|| self.0.to_string(), str::to_owned)
    }
}

pub(crate) fn of<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema = settings.with_transform(RecursiveTransform(trim)).into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    // Some hosts reject a schema without it.
    schema.entry("properties").or_insert_with(|| JsonObject::new().into());
    schema
}

/// Some hosts and models send every value as text. Where the schema wants another type, JSON of that type is taken too.
fn read_quoted(value: &mut Value, schema: &Value) {
    if let Some(text) = value.as_str().filter(|_| schema["type"] != "string") {
        let meant: Value = serde_json::from_str(text).unwrap_or_default();
        let kind = match meant {
            Value::Bool(_) => "boolean",
            Value::Number(_) => "integer",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
            Value::Null | Value::String(_) => return,
        };
        if schema["type"] == kind {
            *value = meant;
        }
    }
    match value {
        Value::Array(items) if schema["type"] == "array" => {
            for item in items {
                read_quoted(item, &schema["items"]);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                if let Some(property) = schema["properties"].get(name) {
                    read_quoted(member, property);
                }
            }
        }
        _ => {}
    }
}

/// A tool's arguments as the struct that [`of`] describes.
pub(crate) fn arguments<T: JsonSchema + DeserializeOwned>(tool: &str, given: JsonObject) -> Result<T, String> {
    let mut given = Value::Object(given);
    read_quoted(&mut given, &of::<T>().into());
    serde_path_to_error::deserialize(given).map_err(|error| format!("wrong arguments for `{tool}`: {error}"))
}

fn trim(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| {
        !matches!(key.as_str(), "title" | "format" | "minimum") && *value != "" && *value != false
    });
    // `required` already says what may be left out.
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if types.len() == 1 {
            schema["type"] = types.remove(0);
        }
    }
}
