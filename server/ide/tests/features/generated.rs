//! Requests that are generated from a schema get no warning, and one once they are broken.

use crate::fixture::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

/// A schema, a value that fits it, and values that differ from that by one fault each.
#[derive(Clone, Debug)]
struct Case {
    schema: Value,
    fitting: Value,
    broken: Vec<Value>,
}

fn scalar() -> impl Strategy<Value = Case> {
    let case =
        |schema, fitting, broken: Value| Case { schema, fitting, broken: broken.as_array().expect("a list").clone() };
    prop_oneof![
        (-50..50_i64, 0..9_i64).prop_map(move |(least, more)| {
            let schema = json!({ "type": "integer", "minimum": least, "maximum": least + 9 });
            case(schema, json!(least + more), json!([least - 1, least + 10, "1", least as f64 + 0.5]))
        }),
        "[a-zé ]{1,6}".prop_map(move |text| {
            case(json!({ "type": "string", "minLength": 1, "maxLength": 6 }), json!(text), json!(["", "seven..", 1]))
        }),
        (0..3_usize).prop_map(move |index| case(
            json!({ "enum": ["a", 2, true] }),
            json!(["a", 2.0, true])[index].clone(),
            json!(["2", false])
        )),
        Just(case(json!({ "type": "string", "pattern": "^\\d+$" }), json!("007"), json!(["7a"]))),
        Just(case(json!({ "type": "number", "multipleOf": 0.01 }), json!(19.99), json!([0.015]))),
        Just(case(json!({ "type": ["boolean", "null"] }), Value::Null, json!([0, {}]))),
        Just(case(
            json!({ "anyOf": [{ "type": "string" }, { "type": "integer" }] }),
            json!(9_007_199_254_740_993_u64),
            json!([true])
        )),
    ]
}

fn object(members: Vec<(Case, bool)>, is_split: bool) -> Case {
    let fitting: Map<String, Value> =
        members.iter().enumerate().map(|(index, it)| (format!("m{index}"), it.0.fitting.clone())).collect();
    let changed = |name: &str, value: Option<Value>| {
        let mut all = fitting.clone();
        match value {
            Some(value) => all.insert(name.to_owned(), value),
            None => all.remove(name),
        };
        Value::from(all)
    };
    let (mut parts, mut broken) = (Vec::new(), Vec::new());
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, (member, is_required)) in fitting.keys().zip(members) {
        broken.extend(member.broken.into_iter().map(|value| changed(name, Some(value))));
        broken.extend(is_required.then(|| changed(name, None)));
        required.extend(is_required.then_some(name));
        parts.push(
            json!({ "properties": { name: member.schema }, "required": if is_required { vec![name] } else { vec![] } }),
        );
        properties.insert(name.clone(), member.schema);
    }
    broken.push(changed("surplus", Some(json!(1))));
    let schema = match is_split {
        true => json!({ "type": "object", "allOf": parts, "unevaluatedProperties": false }),
        false => {
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
        }
    };
    Case { schema, fitting: fitting.clone().into(), broken }
}

fn case() -> impl Strategy<Value = Case> {
    scalar().prop_recursive(3, 8, 3, |inner| {
        let list = |item: Case| Case {
            schema: json!({ "type": "array", "items": item.schema, "minItems": 1 }),
            broken: item.broken.iter().map(|wrong| json!([item.fitting, wrong])).chain([json!([])]).collect(),
            fitting: json!([item.fitting]),
        };
        let members = prop::collection::vec((inner.clone(), any::<bool>()), 1..4);
        prop_oneof![
            inner.prop_map(list),
            (members, any::<bool>()).prop_map(|(members, is_split)| object(members, is_split))
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_fitting_body_gets_no_warning_and_a_broken_one_gets_one(case in case()) {
        let body = json!({ "content": { "application/json": { "schema": { "$ref": "#/components/schemas/It" } } } });
        let paths = json!({ "/it": { "post": { "requestBody": body } } });
        let description = json!({ "openapi": "3.1.0", "paths": paths, "components": { "schemas": { "It": case.schema } } }).to_string();
        let oracle = jsonschema::validator_for(&case.schema).unwrap();
        for (value, count) in [(&case.fitting, 0)].into_iter().chain(case.broken.iter().map(|value| (value, 1))) {
            let text = from_short(&format!("@openapi api.json\nPOST http://h/it\nContent-Type: application/json\n\n{value:#}"));
            prop_assert_eq!(contract_marks(&[("api.json", &description), ("a.void", &text)]).len(), count, "{}", value);
            prop_assert_eq!(oracle.is_valid(value), count == 0, "{}", value);
        }
    }
}
