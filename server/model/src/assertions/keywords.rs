//! Finds typing mistakes in a JSON Schema. The standard lets unknown words pass, so such a schema would accept anything.

use serde_json::Value;
use voiden_ls_format::closest;

/// Keywords whose value is a schema, or a list of them.
#[rustfmt::skip]
const WITH_SCHEMAS: [&str; 16] = [
    "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
    "unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema",
];
/// Keywords whose value has a schema under each name.
const WITH_NAMED_SCHEMAS: [&str; 5] = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
/// The other keywords of JSON Schema, and those that OpenAPI adds.
#[rustfmt::skip]
const OTHERS: [&str; 37] = [
    "type", "enum", "const", "required", "dependentRequired", "dependencies", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern", "format", "minItems", "maxItems",
    "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties", "contentEncoding",
    "contentMediaType", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "example",
    "nullable", "discriminator", "xml", "externalDocs", "$ref",
];
#[rustfmt::skip]
const FORMATS: [&str; 26] = [
    "date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6", "uri",
    "uri-reference", "iri", "iri-reference", "uuid", "uri-template", "json-pointer", "relative-json-pointer", "regex",
    "int32", "int64", "float", "double", "byte", "binary", "password",
];

/// Describes the first word of `schema` that has no effect.
pub(super) fn idle_part(schema: &Value) -> Option<String> {
    if let Some(schemas) = schema.as_array() {
        return schemas.iter().find_map(idle_part);
    }
    schema.as_object()?.iter().find_map(|(keyword, value)| match keyword.as_str() {
        "format" => unknown(value.as_str()?, "format", &FORMATS),
        _ if WITH_SCHEMAS.contains(&keyword.as_str()) => idle_part(value),
        _ if WITH_NAMED_SCHEMAS.contains(&keyword.as_str()) => value.as_object()?.values().find_map(idle_part),
        _ if keyword.starts_with('$') || keyword.starts_with("x-") => None,
        _ => unknown(keyword, "keyword", &[&OTHERS[..], &WITH_SCHEMAS, &WITH_NAMED_SCHEMAS].concat()),
    })
}

fn unknown(word: &str, what: &str, known: &[&'static str]) -> Option<String> {
    if known.contains(&word) {
        return None;
    }
    let hint = closest(word, known.iter().copied()).map(|meant| format!("; did you mean `{meant}`?"));
    Some(format!("`{word}` is not a {what} of JSON Schema, so it checks nothing{}", hint.unwrap_or_default()))
}
