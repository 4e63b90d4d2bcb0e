//! The path language, on bodies in memory.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use voiden_ls_model::query::{Quantity, Query, Surroundings, TIME_LIMIT};
use voiden_ls_model::value_path::Matching;
use voiden_ls_model::{Found, Secrets};

/// The selected values, of which a missing one is absent.
fn select_within(body: &str, text: &str, limit: Duration) -> Result<(Quantity, Vec<Option<Value>>), String> {
    let query = Query::parse(text).map_err(|error| error.to_string())?;
    let steps = query.path.head_in_body();
    let mut around = Surroundings {
        body: Some(body),
        starts_at_body: steps.is_empty(),
        is_html: false,
        matching: Matching::Exact,
        deadline: Instant::now() + limit,
        secrets: &mut Secrets::default(),
    };
    let selection = query.select(Found::in_text(body).find(steps, Matching::Exact), &mut around)?;
    let values = selection.items.iter().map(|item| item.value.as_ref().map(|found| found.tree().into_owned()));
    Ok((selection.quantity, values.collect()))
}

/// One value as JSON, or several between angle brackets. `-` is a missing one.
fn shown(body: &str, query: &str) -> String {
    match select_within(body, query, TIME_LIMIT) {
        Ok((quantity, values)) => {
            let texts =
                Vec::from_iter(values.iter().map(|it| it.as_ref().map_or_else(|| "-".to_owned(), Value::to_string)));
            if quantity == Quantity::One { texts.concat() } else { format!("<{}>", texts.join(" ")) }
        }
        Err(error) => error,
    }
}

#[track_caller]
fn check(body: &str, cases: &[(&str, &str)]) {
    // Blanks make the same body long, so that it is walked as text.
    let long = body.replacen(':', &format!(":{}", " ".repeat(5000)), 1);
    for body in [body].into_iter().chain(body.starts_with('{').then_some(long.as_str())) {
        for (query, expected) in cases {
            assert_eq!(shown(body, query), *expected, "{query}");
        }
    }
}

const SHOP: &str = r#"{"limit": 2, "items": [
    {"id": 1, "name": "A", "tags": ["x", "y"], "unit-price": 1.50},
    {"id": 2, "name": "B", "tags": [], "unit-price": 10},
    {"name": "it's | C", "tags": ["y"]}], "none": [], "a.b": {"first name": 7}}"#;

#[test]
fn the_selecting_part_picks_items_and_the_rest_is_read_from_each() {
    check(
        SHOP,
        &[
            ("$.items[*].id", "<1 2 ->"),
            ("items.*.tags.length", "<2 0 1>"),
            ("items[*].tags[*]", r#"<"x" "y" "y">"#),
            ("items[?@.name=='B'].id", "<2>"),
            ("items[?(@.name == \"it's | C\")].tags[0]", r#"<"y">"#),
            (r"items[?@.name=='it\'s | C'].tags.0", r#"<"y">"#),
            ("items[?!@.id || @.id > 1].name", r#"<"B" "it's | C">"#),
            ("items[?@.id == $.limit].name", r#"<"B">"#),
            ("items[?@.unit-price == 1.5].id", "<1>"),
            ("items[?@.tags.length == 2].id", "<1>"),
            ("items[?length(@.tags) < 1 && match(@.name, '[A-Z]')].id", "<2>"),
            ("items[?@.tags[?@ == 'x']].id", "<1>"),
            ("items[-1].tags[0]", r#""y""#),
            ("items[1:].name", r#"<"B" "it's | C">"#),
            ("items[::-2].id", "<- 1>"),
            ("items[0,1].id", "<1 2>"),
            ("$..id", "<1 2>"),
            ("none[*].id", "<>"),
            ("['a.b'].first name", "7"),
        ],
    );
}

#[test]
fn long_numbers_are_told_apart() {
    let body = r#"{"ids": [9007199254740992, 9007199254740993, 123456789012345678901234567890123456789012, 1e2]}"#;
    check(
        body,
        &[
            ("ids[?@ == 9007199254740993]", "<9007199254740993>"),
            ("ids[?@ > 123456789012345678901234567890123456789011]", "<123456789012345678901234567890123456789012>"),
            ("ids[?@ == 100.0] | count", "1"),
        ],
    );
}

#[test]
fn steps_count_and_pick() {
    check(
        SHOP,
        &[
            ("items | count", "3"),
            ("items[*].id | count", "2"),
            ("items[?@.id > 5]|count", "0"),
            ("none | COUNT", "0"),
            ("gone | count", "-"),
            ("gone[*] | count", "-"),
            ("items[*].name | first", r#""A""#),
            ("items | last | json name", r#""it's | C""#),
            ("$ .items[*] .name | count", "3"),
            ("$ ['a.b'] ['first name']", "7"),
            ("none | first", "<>"),
            ("items[0].tags | any", r#"<"x" "y">"#),
        ],
    );
}

#[test]
fn steps_read_what_is_inside_a_text() {
    let body = json!({
        "link": "<http://a/2>; rel=\"next\", <http://a/9>; rel=\"last\"",
        "inner": "{\"list\": [{\"n\": 1}, {\"n\": 2}]}",
        "encoded": "eyJhIjoiw6k+In0=",
        "jwt": "Bearer e30.eyJzdWIiOiJhZGEiLCJyb2xlcyI6WyJhIl19.c2ln",
        "xml": "<a xmlns='urn:a' xmlns:p='urn:p'><b id='1'> one </b><p:b>two</p:b></a>",
    });
    check(
        &body.to_string(),
        &[
            (r#"link | regex <([^>]+)>; rel="last""#, r#""http://a/9""#),
            (r"link | regex (first)|(next)", r#""next""#),
            (r"link | regex \d{1} | json", "2"),
            ("link | regex prev", "-"),
            ("inner | json list[*].n", "<1 2>"),
            ("inner | json $.list[?@.n > 1] | count", "1"),
            ("encoded | base64 | json a", r#""é>""#),
            ("jwt | jwt sub", r#""ada""#),
            ("jwt | jwt roles[*]", r#"<"a">"#),
            ("xml | xpath /a/b", r#"<"one">"#),
            ("xml | xpath //b | //p:b | last", r#""two""#),
            ("xml | xpath count(//*)", "3"),
            ("gone | base64", "-"),
        ],
    );
    check(r#"{ "spaced": 1 }"#, &[(r#"$ | regex "spaced": +(\d)"#, r#""1""#)]);
}

#[test]
fn what_is_wrong_is_named() {
    for (query, expected) in [
        ("items | cuont", "`cuont` is not a step; did you mean `count`?"),
        ("items |", "a step is missing after `|`"),
        ("items | count 3", "`count` takes nothing after it"),
        ("items | regex", "write `regex PATTERN`"),
        ("items[?@.name='B']", "did you mean `==`?"),
        ("items[?name=='B']", "write `@.name` for a member"),
        ("items[?@.name==B]", "`'B'` for a text"),
        ("items[?lenght(@.tags)==1]", "did you mean `length`?"),
        ("items[?@.tags[*]=='x']", "may lead to several values"),
        ("items[?match(@.name, '(')]", "not a valid pattern"),
        ("items[?@.name=='B]", "this quote is not closed"),
        ("items[0", "the path ends where it needs `]`"),
        ("items[]", "where the path needs an index"),
        ("items[0]id", "`id` is not understood"),
        ("items.length()", "`body.items | count`"),
        ("items.", "a name is missing after this dot"),
        ("items?.id", "is not understood"),
        ("//item", "XPath is a step"),
        ("limit[*]", "neither a list nor an object"),
        ("limit | count", "needs a list"),
        ("items[*].tags.name", "`name` is asked of a list"),
        ("items[0].name | json a", "needs JSON"),
        ("items[0].name | jwt sub", "three parts"),
        ("items[0].name | base64", "needs Base64"),
    ] {
        assert!(shown(SHOP, query).contains(expected), "{query}: {}", shown(SHOP, query));
    }
    assert!(shown(SHOP, &format!("$[?{}", "(".repeat(10_000))).contains("the limit of 32 levels"));
}

#[test]
fn voidens_own_paths_stay_plain() {
    for path in
        ["a.b[0]", "a.$ref", "$schema", "a[\"*\"].b", "a['x|y']", "a.first name", "a[b]", "a./b", "a.@id", "o'clock"]
    {
        assert!(Query::parse(path).is_ok_and(|query| query.is_plain()), "{path}");
    }
}

#[test]
fn a_runaway_query_stops_at_its_time_limit() {
    let body = "[".repeat(100) + &"]".repeat(100);
    let query = "$..[?@..[?@..[?@..[?@..[?@..[?@..[?@..x]]]]]]]";
    let error = select_within(&body, query, Duration::from_millis(50)).expect_err("it cannot end in time");
    assert!(error.contains("time limit"), "{error}");
}

fn document() -> impl Strategy<Value = Value> {
    let scalars = prop::sample::select(vec![
        json!(null),
        json!(true),
        json!(0),
        json!(1),
        json!(1.0),
        json!(-2.5),
        json!("a"),
        json!("é\"b"),
    ]);
    scalars.prop_recursive(4, 40, 4, |inner| {
        let member = (prop::sample::select(vec!["a", "b", "c d"]), inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(Value::from),
            prop::collection::vec(member, 0..4).prop_map(|members| members.into_iter().collect()),
        ]
    })
}

fn segments() -> impl Strategy<Value = String> {
    let one_of = |choices: &[&'static str]| prop::sample::select(choices.to_vec());
    let operands = [
        "@",
        "@.a",
        "@['c d']",
        "@[0]",
        "$.b",
        "1",
        "-2.5",
        "'a'",
        "'é\"b'",
        "null",
        "length(@)",
        "count(@..*)",
        "value(@.*)",
    ];
    // That library takes one list for greater than another, and compares no negative index, so those are left to the examples.
    let comparison = (one_of(&operands), one_of(&["==", "!=", "<"]), one_of(&operands))
        .prop_map(|(a, sign, b)| format!("{a} {sign} {b}"));
    let others =
        one_of(&["@.a", "!@[0]", "@..b", "@[?@.a]", "match(@, '.')", "search(@.a, 'b$')"]).prop_map(str::to_owned);
    let test = prop_oneof![comparison, others].prop_recursive(2, 4, 2, move |inner| {
        (inner.clone(), one_of(&["&&", "||", "&& !"]), inner).prop_map(|(a, sign, b)| format!("{a} {sign}({b})"))
    });
    let fixed = one_of(&[
        "[*]",
        ".*",
        "..a",
        "..*",
        "..[0]",
        "[0,-1]",
        "['a','c d']",
        "[1:]",
        "[:-1]",
        "[::-1]",
        "[3:0:-2]",
        "[::0]",
    ]);
    let segment = prop_oneof![fixed.prop_map(str::to_owned), test.prop_map(|test| format!("[?{test}]"))];
    prop::collection::vec(segment, 1..4).prop_map(|segments| segments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(9535), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_selects_what_another_reading_of_the_standard_does(items in [document(), document()], segments in segments()) {
        let (body, query) = (json!({ "a": items[0], "b": items[1] }), format!("${segments}"));
        // That library takes two equal values inside lists for different if one is written `1.0`.
        prop_assume!(!body.to_string().contains("1.0") || !query.contains("= @") && !query.contains("= $") && !query.contains("= value"));
        let expected = serde_json_path::JsonPath::parse(&query)?.query(&body).all().into_iter().cloned().map(Some).collect();
        prop_assert_eq!(select_within(&format!("{body:#}"), &query, TIME_LIMIT).map(|(_, values)| values), Ok(expected));
    }

    #[test]
    fn no_text_makes_it_panic(query in r#"(items|regex |xpath |json |count|[\[\]()'"\\|?@$.*:,!=<é0 -]){0,14}"#) {
        prop_assert!(!shown(SHOP, &query).is_empty());
    }
}
