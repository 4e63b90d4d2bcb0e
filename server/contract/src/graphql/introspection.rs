//! Asks a server for its schema, and writes the answer in GraphQL's own language.

use serde_json::Value;

/// It keeps to what every revision of the standard has.
pub const INTROSPECTION_QUERY: &str = "query IntrospectionQuery { __schema {
  queryType { name } mutationType { name } subscriptionType { name }
  types {
    kind name description
    fields(includeDeprecated: true) { name description args { ...Input } type { ...Type } isDeprecated deprecationReason }
    inputFields { ...Input } interfaces { name } possibleTypes { name }
    enumValues(includeDeprecated: true) { name description isDeprecated deprecationReason }
  }
  directives { name locations args { ...Input } }
} }
fragment Input on __InputValue { name description type { ...Type } defaultValue }
fragment Type on __Type {
  kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } } }
}";

const BUILT_IN: [&str; 10] =
    ["String", "Int", "Float", "Boolean", "ID", "skip", "include", "deprecated", "specifiedBy", "oneOf"];

/// An error continues a sentence that starts with where the JSON is from.
pub fn schema_text(json: &str) -> Result<String, String> {
    let answer: Value =
        serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| format!("is not JSON: {error}"))?;
    let schema = answer["data"].get("__schema").or(answer.get("__schema")).filter(|it| it.is_object());
    let schema = schema.ok_or("holds no `__schema`; the server may have introspection turned off")?;
    let mut text = "schema {\n".to_owned();
    for root in ["query", "mutation", "subscription"] {
        if let Some(name) = schema[format!("{root}Type")]["name"].as_str() {
            text += &format!("  {root}: {name}\n");
        }
    }
    text += "}\n";
    let is_own = |it: &&Value| !name(it).starts_with("__") && !BUILT_IN.contains(&name(it));
    for directive in items(&schema["directives"]).iter().filter(is_own) {
        let locations: Vec<&str> = items(&directive["locations"]).iter().filter_map(Value::as_str).collect();
        text += &format!(
            "\ndirective @{}{} repeatable on {}\n",
            name(directive),
            arguments(directive),
            locations.join(" | ")
        );
    }
    for definition in items(&schema["types"]).iter().filter(is_own) {
        text += &format!("\n{}{}\n", description(definition, "\n"), type_text(definition));
    }
    Ok(text)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn name(named: &Value) -> &str {
    named["name"].as_str().unwrap_or_default()
}

/// A string of JSON is one of GraphQL too.
fn description(described: &Value, gap: &str) -> String {
    Some(&described["description"]).filter(|it| it.is_string()).map(|it| format!("{it}{gap}")).unwrap_or_default()
}

fn type_text(definition: &Value) -> String {
    let names = |key: &str, lead: &str, between: &str| match Vec::from_iter(items(&definition[key]).iter().map(name)) {
        names if names.is_empty() => String::new(),
        names => format!("{lead}{}", names.join(between)),
    };
    let body = |key: &str| match String::from_iter(
        items(&definition[key]).iter().map(|it| format!("  {}\n", member(it, "\n  "))),
    ) {
        lines if lines.is_empty() => lines,
        lines => format!(" {{\n{lines}}}"),
    };
    let (own, implements) = (name(definition), names("interfaces", " implements ", " & "));
    match definition["kind"].as_str().unwrap_or_default() {
        "OBJECT" => format!("type {own}{implements}{}", body("fields")),
        "INTERFACE" => format!("interface {own}{implements}{}", body("fields")),
        "INPUT_OBJECT" => format!("input {own}{}", body("inputFields")),
        "ENUM" => format!("enum {own}{}", body("enumValues")),
        "UNION" => format!("union {own}{}", names("possibleTypes", " = ", " | ")),
        _ => format!("scalar {own}"),
    }
}

fn arguments(field: &Value) -> String {
    let arguments: Vec<String> = items(&field["args"]).iter().map(|it| member(it, " ")).collect();
    if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) }
}

/// A field, an argument or a value of an enum.
fn member(member: &Value, gap: &str) -> String {
    let mut text = format!("{}{}{}", description(member, gap), name(member), arguments(member));
    if member["type"].is_object() {
        text += &format!(": {}", reference(&member["type"]));
    }
    if let Some(default) = member["defaultValue"].as_str() {
        text += &format!(" = {default}");
    }
    match &member["deprecationReason"] {
        reason @ Value::String(_) => text + &format!(" @deprecated(reason: {reason})"),
        _ if member["isDeprecated"] == true => text + " @deprecated",
        _ => text,
    }
}

fn reference(ty: &Value) -> String {
    match ty["kind"].as_str() {
        Some("NON_NULL") => format!("{}!", reference(&ty["ofType"])),
        Some("LIST") => format!("[{}]", reference(&ty["ofType"])),
        _ => name(ty).to_owned(),
    }
}
