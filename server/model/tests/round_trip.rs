//! A plan that is written as blocks, parsed and read again is the same request.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use voiden_ls_format::{Document, Span, Text, app_text};
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::auth::{AUTH_TYPES, Auth, OAUTH2};
use voiden_ls_model::operators::OPERATORS;
use voiden_ls_model::plan::protocol::{CAPABILITIES, GraphQl, Grpc, Mcp, WebSocket};
use voiden_ls_model::plan::{Body, OPTIONS, Pair, Plan, Protocol, ScriptBlock};
use voiden_ls_model::script::Language;
use voiden_ls_model::write::NewSection;
use voiden_ls_project::{Section, SectionBlock};

/// Pieces of text that YAML, a fence or a template could mistake for its own.
const TRICKY: &str =
    "(```|---|\n|\n\n|\r| |\t|#|: |, |[\"'\\\\\\[\\]{}&*!|>%@-]|\\{\\{A\\}\\}|true|null|007|\u{2028}|😀|é){0,6}";

/// Writes the plan and reads it back.
fn rewritten(plan: &Plan) -> (Plan, String) {
    let written = NewSection { label: "A".to_owned(), plan: plan.clone() }.text(&[]) + "\n";
    let document = Document::parse(written.clone());
    let mut section = Section::default();
    for block in document.blocks().iter().filter(|block| !block.is_separator) {
        assert_eq!(block.problems.iter().find(|problem| problem.is_error()), None, "{written}");
        section.blocks.push(SectionBlock { node: block.node.clone().expect("a block"), is_imported: false });
    }
    (Plan::read(&section), written)
}

/// Every field of a plan, without its problems and without the places of its texts.
fn described(plan: &Plan) -> String {
    let whole = format!("{:?}", Plan { problems: Vec::new(), ..plan.clone() });
    let mut pieces = whole.split("Span { start: ");
    let mut description = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        description += piece.split_once('}').map_or("", |(_, rest)| rest);
    }
    description
}

fn text(value: impl Into<String>) -> Text {
    Text::new(value, Span::default())
}

/// Any text that is not empty. A fence with a language has a test of its own, since it is spelt differently.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = (TRICKY, TRICKY).prop_map(|(before, after)| format!("{before}x{after}"));
    pieces.prop_filter("a fence with a language", |text| !app_text::has_moved_fence(text))
}

/// A cell drops the blanks around its text.
fn cell() -> impl Strategy<Value = String> {
    let trimmed = any_text().prop_map(|text| text.trim().to_owned());
    trimmed.prop_filter("a fence with a language", |text| !app_text::has_moved_fence(text))
}

fn json() -> impl Strategy<Value = String> {
    let object = any_text().prop_map(|value| format!("{:#}", serde_json::json!({ "a": value })));
    object.prop_filter("a fence with a language", |text| !app_text::has_moved_fence(text))
}

fn rows(names: impl Strategy<Value = String>, count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Pair>> {
    let row = (names, cell(), any::<bool>());
    vec(row.prop_map(|(key, value, omit_if_unresolved)| Pair { omit_if_unresolved, ..Pair::new(key, value) }), count)
}

fn text_body() -> impl Strategy<Value = Body> {
    let of_type = |content_type: &'static str| {
        move |value: String| Body::Text { text: text(value), content_type: content_type.to_owned() }
    };
    prop_oneof![
        json().prop_map(of_type("application/json")),
        any_text().prop_map(of_type("application/xml")),
        any_text().prop_map(of_type("application/x-yaml")),
    ]
}

fn json_or_nothing() -> impl Strategy<Value = Body> {
    option::of(json()).prop_map(|json| json.map_or(Body::None, Body::of_text))
}

fn http() -> impl Strategy<Value = Plan> {
    let uploads = vec((cell(), cell()).prop_map(|(name, path)| Pair::of_file(name, path)), 0..3);
    let body = prop_oneof![
        Just(Body::None),
        text_body(),
        rows(cell(), 1..3).prop_map(Body::Form),
        (rows(cell(), 1..3), uploads).prop_map(|(fields, uploads)| Body::Multipart([fields, uploads].concat())),
        cell().prop_map(Body::of_file),
    ];
    (select(&["GET", "POST", "M-SEARCH", "NULL"][..]), cell(), body)
        .prop_map(|(method, url, body)| Plan { body, ..Plan::new(method, url) })
}

fn graphql() -> impl Strategy<Value = Plan> {
    (cell(), any_text(), option::of(cell()), json_or_nothing()).prop_map(|(url, query, name, body)| {
        let options = name.iter().map(|name| Pair::new("operation_name", name)).collect();
        let protocol = Protocol::GraphQl(GraphQl { query: text(query), operation_name: name.map(text) });
        Plan { protocol, options, body, ..Plan::new("POST", url) }
    })
}

fn websocket() -> impl Strategy<Value = Plan> {
    let plain = any_text().prop_map(|value| Body::Text { text: text(value), content_type: "text/plain".to_owned() });
    (cell(), any::<bool>(), vec(prop_oneof![text_body(), plain], 0..4)).prop_map(|(url, is_secure, frames)| {
        let mut frames = frames.into_iter();
        let body = frames.next().unwrap_or_default();
        let protocol = Protocol::WebSocket(WebSocket { is_secure, later_frames: frames.collect() });
        Plan { protocol, body, ..Plan::new(if is_secure { "WSS" } else { "WS" }, url) }
    })
}

fn grpc() -> impl Strategy<Value = Plan> {
    let name = || cell().prop_map(text);
    let call = (any::<bool>(), option::of(name()), option::of((name(), name())), option::of(name()));
    (cell(), call, json_or_nothing()).prop_map(|(url, (is_secure, file, service_and_method, package), body)| {
        let call = Grpc { is_secure, file, service_and_method, package, message_span: Span::default() };
        Plan { protocol: Protocol::Grpc(call), body, ..Plan::new("GRPC", url) }
    })
}

fn mcp() -> impl Strategy<Value = Plan> {
    (cell(), 0..CAPABILITIES.len(), option::of(cell()), json_or_nothing()).prop_map(|(url, index, target, body)| {
        let capability = &CAPABILITIES[index];
        let body = if target.is_some() && capability.name != "resource" { body } else { Body::None };
        Plan { protocol: Protocol::Mcp(Mcp { capability, target: target.map(text) }), body, ..Plan::new("MCP", url) }
    })
}

fn auth() -> impl Strategy<Value = Auth> {
    select(AUTH_TYPES).prop_flat_map(|auth_type| {
        let rows = rows(select(auth_type.rows).prop_map(str::to_owned), 0..4);
        (rows, cell(), any::<bool>()).prop_map(move |(rows, value, refreshes)| {
            let mut auth = Auth::new(auth_type.name, rows).expect("a known type");
            if auth_type.name == OAUTH2.name {
                auth.config = vec![
                    Pair::new("grantType", "password"),
                    Pair::new("autoRefresh", refreshes.to_string()),
                    Pair::new(format!("customParams.{value}"), "a=1"),
                    Pair::new("customParams.b", "{{B}}"),
                    Pair::new("headerPrefix", &value),
                ];
                if auth.rows.iter().all(|row| row.key.value != "client_id") {
                    auth.config.push(Pair::new("client_id", value));
                }
            }
            auth
        })
    })
}

fn assertion() -> impl Strategy<Value = Assertion> {
    let field = select(&["status", "body.items[0].id", "header.etag", "body[\"a, b\"]", "body.{{A}}"][..]);
    let cells = (option::of(cell()), field, 0..OPERATORS.len(), option::of(cell()));
    cells.prop_map(|(description, field, operator, expected)| {
        let with = |expected: &str| Assertion::new(field, OPERATORS[operator].name, expected);
        // Some operators take only a number, a type or a pattern, or else a variable.
        let assertion = with(&expected.unwrap_or_default()).or_else(|_| with("{{A}}")).expect("a valid assertion");
        Assertion { description: description.unwrap_or_default(), ..assertion }
    })
}

fn script() -> impl Strategy<Value = Option<ScriptBlock>> {
    let language = select(&[Language::JavaScript, Language::Python, Language::Shell][..]);
    let block = (language, any_text()).prop_map(|(language, source)| ScriptBlock::new(language, source));
    option::of(block.prop_filter("only comments", |block| !block.script.is_blank()))
}

fn plan() -> impl Strategy<Value = Plan> {
    let request = prop_oneof![http().boxed(), graphql().boxed(), websocket().boxed(), grpc().boxed(), mcp().boxed()];
    let names: Vec<String> = OPTIONS.iter().map(|option| option.name.to_owned()).collect();
    // That one is part of the protocol.
    let options = rows(select(names).prop_filter("the operation", |name| name != "operation_name"), 0..3);
    let tables = (vec(rows(cell(), 0..3), 5), options, any::<bool>()).boxed();
    let others = (option::of(auth()), any::<bool>(), vec(assertion(), 0..3), script(), script()).boxed();
    (request, tables, others).prop_map(|(mut plan, (tables, options, has_empty_row), others)| {
        [plan.headers, plan.query, plan.path, plan.cookies, plan.captures] = tables.try_into().expect("five tables");
        plan.options.extend(options);
        if has_empty_row {
            plan.query.push(Pair::new("empty", ""));
            plan.options.push(Pair::new("send_empty_values", "true"));
        }
        (plan.auth, plan.is_auth_off, plan.assertions, plan.pre_script, plan.post_script) = others;
        plan.is_auth_off &= plan.auth.is_none();
        plan
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_plan_comes_back_whole(plan in plan()) {
        let (read, written) = rewritten(&plan);
        prop_assert_eq!(described(&read), described(&plan), "{}", written);
    }
}

#[test]
fn what_the_apps_blocks_cannot_say_gets_a_row() {
    let body = Body::Text { text: text("see http://a"), content_type: "text/plain".to_owned() };
    let (read, _) = rewritten(&Plan { body, query: vec![Pair::new("a", "")], ..Plan::new("POST", "h") });
    assert_eq!(read.header("content-type").unwrap().value.value, "text/plain");
    assert_eq!((read.body.text().unwrap().value.as_str(), read.query.len()), ("see http://a", 1));

    let call = GraphQl { query: text("query A { a } query B { b }"), operation_name: Some(text("B")) };
    let (read, written) = rewritten(&Plan { protocol: Protocol::GraphQl(call), ..Plan::new("POST", "h") });
    assert!(
        matches!(read.protocol, Protocol::GraphQl(GraphQl { operation_name: Some(name), .. }) if name.value == "B")
    );
    assert!(!written.contains("operationName"), "{written}");
}

#[test]
fn json_that_holds_a_comment_keeps_it() {
    let (read, _) = rewritten(&Plan { body: Body::of_text("{} // Sent too."), ..Plan::new("POST", "h") });
    assert_eq!(read.header("content-type").unwrap().value.value, "application/json");
    assert_eq!(read.body.text().unwrap().value, "{} // Sent too.");
}

#[test]
fn a_fence_with_a_language_is_split_once_by_a_reference_to_nothing() {
    let body = Body::Text { text: text("```js\na\n```"), content_type: "application/xml".to_owned() };
    let (read, _) = rewritten(&Plan { body, ..Plan::new("POST", "h") });
    assert_eq!(read.body.text().unwrap().value, format!("```{}js\na\n```", app_text::EMPTY_REFERENCE));
    assert_eq!(described(&rewritten(&read).0), described(&read));
}
