//! The schema of a tool's arguments, and a caller's values checked against it.

use super::{Definition, Parameter};
use serde_json::{Map, Value, json};
use voiden_ls_format::quoted_list;
use voiden_ls_model::arguments::Arguments;

impl Definition {
    pub fn input_schema(&self) -> Map<String, Value> {
        let mut properties = Map::new();
        for parameter in self.arguments() {
            let mut property = json!({ "type": parameter.kind });
            if let Some(description) = parameter.public_description() {
                property["description"] = description.into();
            }
            if parameter.kind == "array" {
                // Some hosts reject an array without it.
                property["items"] = json!({});
            }
            properties.insert(parameter.public_name().to_owned(), property);
        }
        let required: Vec<&str> = self.arguments().filter(|it| it.required).map(Parameter::public_name).collect();
        let required = (!required.is_empty()).then(|| ("required", required.into()));
        let keys =
            [("type", "object".into()), ("properties", properties.into()), ("additionalProperties", false.into())];
        keys.into_iter().chain(required).map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// An error names all that is wrong. Null stands for an omitted argument, since some hosts send all of them.
    pub fn bind(&self, mut given: Map<String, Value>) -> Result<Arguments, String> {
        let (mut arguments, mut errors) = (Arguments::default(), Vec::new());
        for parameter in self.arguments() {
            let (name, binds) = (parameter.public_name(), parameter.binds.clone());
            let mut value = given.shift_remove(name).or_else(|| given.shift_remove(&parameter.name));
            // Some hosts and models send every value as text.
            if let Some(meant) = value.as_ref().and_then(|value| parameter.parse(value.as_str()?)) {
                value = Some(meant);
            }
            match value.filter(|value| !value.is_null()).map(without_zero_fraction) {
                Some(value) if parameter.accepts(&value) => drop(arguments.given.insert(binds, value)),
                Some(_) => errors.push(format!("`{name}` must be of type {}", parameter.kind)),
                None if parameter.required => errors.push(format!("`{name}` is required")),
                None => drop(arguments.omitted.insert(binds)),
            }
        }
        if !given.is_empty() {
            let known = Some(quoted_list(self.arguments().map(Parameter::public_name))).filter(|list| !list.is_empty());
            errors.push(format!("it takes {}, not {}", known.as_deref().unwrap_or("none"), quoted_list(given.keys())));
        }
        if errors.is_empty() {
            Ok(arguments)
        } else {
            Err(format!("wrong arguments for `{}`: {}", self.public_name(), errors.join("; ")))
        }
    }
}

/// JSON Schema counts `41.0` as an integer.
fn without_zero_fraction(value: Value) -> Value {
    let whole = value.as_number().and_then(|number| number.to_string().strip_suffix(".0")?.parse().ok());
    whole.map_or(value, Value::Number)
}
