use crate::support::registry::*;
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

fn with_plugin(onload: &str) -> (Sandbox, Api) {
    let sandbox = Registry::start().sandbox();
    sandbox.install("p", &runner(onload));
    (sandbox, Api::echo())
}

/// The messages of a section that has to pass.
#[track_caller]
fn messages(result: &Value) -> Vec<&str> {
    assert_eq!(result["success"], true, "{result:#}");
    each(result["reportEntries"].as_array().map_or(&[], Vec::as_slice), "message")
}

#[test]
fn hooks_run_by_stage_then_priority_then_load_order_around_the_scripts() {
    let (sandbox, api) = (Registry::start().sandbox(), Api::echo());
    let say = "const say = (text) => () => console.log(text);";
    let first = "context.onProcessResponse(say('response')); hook('post-processing', say('post'));
        hook('post-processing', say('post 5'), 5); hook('pre-send', say('a 100')); hook('pre-send', say('a 10'), 10);
        hook('request-compilation', say('compile')); hook('pre-processing', say('pre')); hook('sending', say('never'));
        context.onBuildRequest(say('a build'));";
    sandbox.install("a", &runner(&format!("{say} {first}")));
    sandbox.write("z/manifest.json", r#"{"id": "z", "version": "1.0.0", "priority": 1}"#);
    let second =
        "hook('pre-send', say('z 200'), 200); hook('pre-send', say('z 100')); context.onBuildRequest(say('z build'));";
    sandbox.write("z/runner.js", runner(&format!("{say} {second}")));
    sandbox.plugin("install ./z");
    let scripts = body("pre_script", "voiden.log('pre script')") + &body("post_script", "voiden.log('post script')");
    let expected =
        "z build, a build, pre, compile, a 10, pre script, z 100, a 100, z 200, post 5, post script, post, response";
    assert_eq!(messages(&sandbox.run_one(&(get(&api.url("/")) + &scripts))).join(", "), expected);
}

#[test]
fn what_builders_return_is_merged_with_the_request_so_far() {
    let (sandbox, api) = with_plugin(
        "context.registerRequestBuilder(() => ({ headers: [{ key: 'x-b', value: 2 }, { key: 'X-Off', value: 1, enabled: false }] }));
        context.onBuildRequest(() => ({ method: 'put' }));
        hook('request-compilation', (it) => it.addQueryParam('q', 'a b&{{N}}'));",
    );
    sandbox.write(".env", "N=n");
    let text =
        get(&api.url("/")) + &headers(&[["X-A", "{{N}}"], ["X-B", "1"]]) + &body("json_body", "[9007199254740993]");
    messages(&sandbox.run_one(&text));
    let sent = api.last();
    assert_eq!([&sent.method, &sent.target, &sent.text()], ["PUT", "/?q=a%20b%26n", "[9007199254740993]"]);
    assert_eq!(["x-a", "x-b", "x-off"].map(|name| sent.all(name).concat()), ["n", "2", ""]);
}

#[test]
fn a_plugin_sets_every_kind_of_body() {
    let (sandbox, api) = with_plugin(
        "const bodies = {
            text: { body: 'a,b', contentType: 'text/csv' },
            form: { body: undefined, bodyParams: [{ key: 'a', value: '1 2' }] },
            upload: { bodyParams: [{ key: 'f', value: 'data.txt', type: 'file' }] },
            file: { binary: 'data.txt', contentType: 'x/y' },
        };
        context.onBuildRequest((request) => bodies[request.url.split('/').pop()]);",
    );
    sandbox.write("data.txt", "from disk");
    for (kind, content_type, sent) in [
        ("text", "text/csv", "a,b"),
        ("form", "application/x-www-form-urlencoded", "a=1+2"),
        ("upload", "multipart/form-data", "from disk"),
        ("file", "x/y", "from disk"),
    ] {
        messages(&sandbox.run_one(&(request("POST", &api.url(&format!("/{kind}"))) + &body("json_body", "{}"))));
        assert_has(api.last().all("content-type").concat(), content_type);
        assert_has(api.last().text(), sent);
    }
}

#[test]
fn a_request_container_is_listed_built_with_its_defaults_and_recorded() {
    let (sandbox, api) = with_plugin(
        "context.registerBlockSchema({ name: 'rpc', attrs: { call: { default: 'ping' } } });
        context.registerRequestContainer({ type: 'rpc', urlType: 'rpc-url', defaultMethod: 'POST' });
        context.onBuildRequest((request, blocks) => ({
            url: context.runnerPrimitives.getRequestPreview(blocks).url + '/rpc',
            body: JSON.stringify({ method: blocks[0].attrs.call }),
        }));",
    );
    let rpc =
        block(&format!("type: rpc\nattrs: {{ uid: u }}\ncontent: [{{ type: rpc-url, content: '{}' }}]", api.url("")));
    sandbox.write(FILE, separator("A") + &rpc);
    assert_eq!(sandbox.check(&rpc, &[]), [""; 0]);
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-scripts"]));
    let listed = &agent.ok("list_requests", &json!({ "filePath": FILE }))[0];
    assert_eq!([&listed["method"], &listed["url"], &listed["requestUid"]], ["POST", &api.url(""), "u"]);
    agent.run(FILE, "A");
    assert_eq!([api.last().target, api.last().text()], ["/rpc", r#"{"method":"ping"}"#]);
    assert_eq!(agent.ok("write_result", &section_of(FILE, "A"))["written"], true);
}

#[test]
fn a_builder_without_a_container_makes_a_request_of_its_block_or_says_why_not() {
    let (sandbox, api) = with_plugin(
        "context.registerBlockSchema({ name: 'ping' });
        context.onBuildRequest((_, [{ attrs }]) => ({ url: attrs?.to, errorMessage: 'say where to' }));",
    );
    messages(&sandbox.run_one(&block(&format!("type: ping\nattrs: {{ to: '{}' }}", api.url("/pong")))));
    assert_eq!(api.targets(), ["/pong"]);
    assert_has(&sandbox.run_one(&block("type: ping"))["error"], "the plugin `p` built no URL: say where to");
}

#[test]
fn tables_arrive_in_both_shapes_with_numbers_as_text() {
    let (sandbox, api) = with_plugin(
        "context.onBuildRequest((_, blocks) => {
            const [table] = blocks[1].content;
            console.log(table.content[0].content[1].content[0].content[0].text);
            console.log(JSON.stringify(table.rows[0].row));
        });",
    );
    let text = get(&api.url("/")) + &block("type: query-table\ncontent: [{ type: table, rows: [{ row: [n, 42] }] }]");
    assert_eq!(messages(&sandbox.run_one(&text)), ["42", r#"["n","42"]"#]);
}

#[test]
fn responses_reports_and_variables_work_as_documented() {
    let (sandbox, api) = with_plugin(
        "hook('pre-processing', (it) => { it.requestState.metadata.variables = it.editor.__cliVars; });
        hook('post-processing', ({ responseState, metadata }) => {
            metadata.variables.seen = responseState.body.target.slice(1) + '-next';
            responseState.body = { opened: true };
            responseState.metadata.reportEntries = [{ type: 'assertion', message: 'by metadata', passed: true }];
        }, 1);
        context.onProcessResponse((response) => context.report.add({
            type: 'log', message: [response.status, response.statusCode, context.report.getEntries().length].join(),
        }));",
    );
    let text = section("A", "GET", &api.url("/a"))
        + &assertions(&[["body.opened", "equals", "true"]])
        + &section("B", "GET", &api.url("/{{process.seen}}"));
    let results = sandbox.run(&text, &[]);
    assert_eq!(messages(&results[1]), ["by metadata", "200,200,1"]);
    assert_eq!((&results[0]["success"], api.last().target.as_str()), (&json!(true), "/a-next"));
}

#[test]
fn response_handlers_also_hear_of_a_cancelled_request() {
    let (sandbox, api) = with_plugin(
        "hook('pre-processing', (it) => it.cancel()); hook('post-processing', () => console.log('never'));
        context.onProcessResponse((response) => console.log(response.statusCode, response.error));",
    );
    let result = sandbox.run_one(&get(&api.url("/")));
    assert_eq!(
        each(result["reportEntries"].as_array().unwrap(), "message"),
        ["0 the plugin `p` cancelled the request"]
    );
    assert_eq!((&result["success"], api.targets().len()), (&json!(false), 0));
}

#[test]
fn a_plugin_gets_a_minimal_environment_and_its_output_is_masked() {
    let (mut sandbox, api) = with_plugin(
        "hook('pre-processing', ({ editor: { __cliEnv } }) => {
            process.stdout.write([process.env.NAMED, __cliEnv.NAMED, __cliEnv.OTHER, __cliEnv.API_TOKEN].join());
        });",
    );
    sandbox.variables.extend([("NAMED", "named".to_owned()), ("OTHER", "other".to_owned())]);
    sandbox.write(".env", "API_TOKEN=very-secret");
    assert_eq!(messages(&sandbox.run_one(&get(&api.url("/{{NAMED}}")))), [",named,,{{API_TOKEN}}"]);
}

#[test]
fn captured_text_that_a_hook_copies_is_not_filled_in() {
    let (sandbox, api) =
        with_plugin("hook('pre-send', (it) => it.requestState.headers.forEach((row) => (row.value += '!')));");
    sandbox.write(".env", "HIDDEN=h");
    let source = Api::start(|_| Reply::json(json!({ "text": "{{HIDDEN}}" })));
    let text = section("A", "GET", &source.url("/"))
        + &captures(&[["text", "{{$res.body.text}}"]])
        + &section("B", "GET", &api.url("/"))
        + &headers(&[["X-A", "{{process.text}}"]]);
    sandbox.run(&text, &[]);
    assert_eq!(api.last().all("x-a"), ["{{HIDDEN}}!"]);
}

#[test]
fn the_scaffolds_bundle_and_an_es_module_both_load() {
    let factory = "(c) => ({ async onload() { c.registerSidebarTab(); await import('node:os');
        c.pipeline.registerHook('request-compilation', (it) => it.addHeader('X-Ui', typeof c.ui)); } })";
    for export in
        ["module.exports = { __esModule: true, default: FACTORY };", "import 'node:fs'; export default FACTORY;"]
    {
        let (sandbox, api) = (Registry::start().sandbox(), Api::echo());
        sandbox.install("p", &export.replace("FACTORY", factory));
        messages(&sandbox.run_one(&get(&api.url("/"))));
        assert_eq!(api.last().all("x-ui"), ["undefined"]);
    }
}

#[test]
fn the_connection_tests_and_the_file_search_answer() {
    let (sandbox, _) = with_plugin(
        "context.onProcessResponse(async ({ url }) => {
            const test = (how, scheme, path) => context.protocols[how]({ url: url.replace('http', scheme) + path });
            console.log((await test('executeWebSocket', 'ws', 'socket')).connected);
            console.log((await test('executeWebSocket', 'ws', '')).error);
            console.log((await context.runnerPrimitives.collectVoidFiles('.')).map((it) => it.split('/').pop()).join());
        });",
    );
    let api = Api::start(|request| match request.target.as_str() {
        "/socket" => Reply::status(101).header("Connection", "Upgrade").header("Upgrade", "websocket"),
        _ => Reply::status(200),
    });
    assert_eq!(messages(&sandbox.run_one(&get(&api.url("/")))), ["true", "the server answered 200", "test.void"]);
}
