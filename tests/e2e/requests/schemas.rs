//! The operator `matches-schema`.

use super::*;

const ORDER: &str =
    r#"{"id": 9007199254740993, "at": "yesterday", "lines": [{"n": 1}, {"n": "two"}], "password": "tiger-7Hq2"}"#;

/// What the terminal shows for one row.
fn shown(sandbox: &Sandbox, field: &str, schema: &str) -> Finished {
    sandbox.write("a.void", get(&serving_json(ORDER).url("/")) + &assertions(&[[field, "matches-schema", schema]]));
    sandbox.cli(&["run", "a.void"])
}

#[test]
fn a_schema_in_the_cell_names_each_violation() {
    let sandbox = Sandbox::new();
    assert_eq!(shown(&sandbox, "body.id", r#"{"type": "integer", "minimum": 9007199254740993}"#).code, 0);
    assert_eq!(shown(&sandbox, "body.id", r#"{"maximum": 9007199254740992}"#).code, 1);
    assert_eq!(shown(&sandbox, "body.gone", "{}").code, 1);

    let schema =
        r#"{"required": ["name"], "properties": {"at": {"format": "date-time"}, "password": {"maxLength": 3}}}"#;
    let output = shown(&sandbox, "body", schema).stdout;
    for part in [
        "`body`: does not match the schema",
        "body: \"name\" is a required property",
        "body.at: \"yesterday\" is not a \"date-time\"",
    ] {
        assert_has(&output, part);
    }
    assert_lacks(&output, "tiger");
    let output = shown(&sandbox, "body.lines[*]", r#"{"properties": {"n": {"type": "integer"}}}"#).stdout;
    assert_has(output, "body.lines[1].n: \"two\" is not of type \"integer\"");
}

#[test]
fn a_schema_may_be_a_file_a_part_of_one_or_several() {
    let sandbox = Sandbox::with(&[
        (
            "my schemas/order.json",
            "\u{feff}{\"properties\": {\"lines\": {\"items\": {\"$ref\": \"parts.yaml#/$defs/line\"}}}}",
        ),
        (
            "my schemas/parts.yaml",
            "$defs:\r\n  line: { properties: { n: { $ref: '#/$defs/count' } } }\r\n  count: { type: integer, minimum: 1 }\r\n",
        ),
    ]);
    assert_has(shown(&sandbox, "body", "my schemas/order.json").stdout, "body.lines[1].n: \"two\" is not of type");
    assert_eq!(shown(&sandbox, "body.lines[0]", "my schemas/parts.yaml#/$defs/line").code, 0);
    assert_eq!(shown(&sandbox, "body.lines[1]", "/my schemas/parts.yaml#/$defs/line").code, 1);
}

#[test]
fn a_schema_that_cannot_be_used_stops_the_section() {
    let elsewhere = Api::echo();
    let remote = json!({ "$ref": elsewhere.url("/schema.json") }).to_string();
    let sandbox = Sandbox::with(&[("s.json", "{}")]);
    for (schema, reason) in [
        ("", "needs a JSON Schema"),
        ("{type: object}", "the schema is not JSON"),
        (r#"{"type": "int"}"#, "the schema is not valid"),
        ("gone.json", "`gone.json` does not exist"),
        ("s.json#/gone", "the schema is not valid"),
        (&remote, "which is not fetched"),
    ] {
        let row = assertions(&[["body", "matches-schema", schema]]);
        assert_has(refused_in(&sandbox, "/", &row), reason);
        assert_has(sandbox.check(&(get("http://a.test") + &row), &[]).concat(), reason);
    }
    assert_eq!(elsewhere.targets(), [""; 0]);
}

#[test]
fn an_agents_schema_stays_inside_its_root() {
    let api = serving_json(ORDER);
    let row = assertions(&[["body", "matches-schema", r#"{"$ref": "../home/s.json"}"#]]);
    let sandbox = Sandbox::with(&[("a.void", &(section("A", "GET", &api.url("/")) + &row)), ("../home/s.json", "{}")]);
    assert_has(sandbox.agent().call("run_request", &section_of("a.void", "A")).json(), "outside");
    assert_eq!(api.targets(), [""; 0]);
}
