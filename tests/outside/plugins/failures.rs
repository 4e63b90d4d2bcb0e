use crate::support::registry::*;
use crate::support::void::*;
use crate::support::*;
use serde_json::json;

#[test]
fn a_hook_that_throws_hangs_or_crashes_fails_its_section_by_name_and_the_server_lives_on() {
    let (mut sandbox, api) = (Registry::start().sandbox(), Api::echo());
    sandbox.variables.push(("VOIDEN_LS_PLUGIN_TIMEOUT", "3s".to_owned()));
    let cases = [
        ("throws", "throw new Error('no key')", "failed in its `pre-send` hook: no key"),
        ("rejects", "return Promise.reject('text')", "failed in its `pre-send` hook: 'text'"),
        ("spins", "for (;;);", "did not finish within 3s in its `pre-send` hook"),
        ("waits", "return new Promise(() => {})", "did not finish within 3s"),
        ("exits", "process.exit(0)", "crashed in its `pre-send` hook"),
        ("spoils", "it.requestState.headers = {}", "failed in its `pre-send` hook: `headers` must be a list"),
        (
            "cancels",
            "Object.assign(it.metadata, { scriptCancelled: true, preScriptError: 'why' })",
            "cancelled the request: why",
        ),
    ];
    let branches = cases.map(|(name, code, _)| format!("if (it.requestState.url.endsWith('{name}')) {{ {code} }}"));
    sandbox.install("calm", &runner("hook('pre-send', () => {}, 50); hook('pre-send', () => {}, 200);"));
    sandbox.install("wild", &runner(&format!("hook('pre-send', (it) => {{ {} }});", branches.concat())));
    let names = cases.iter().map(|case| case.0).chain(["fine"]);
    sandbox.write(FILE, names.map(|name| section(name, "GET", &api.url(&format!("/{name}")))).collect::<String>());

    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-scripts"]));
    for (name, _, reason) in cases {
        assert_has(agent.refused("run_request", &section_of(FILE, name)), &format!("the plugin `wild` {reason}"));
        agent.run(FILE, "fine");
    }
    assert_eq!(api.targets(), ["/fine"; 7]);
}

#[test]
fn a_failure_after_sending_keeps_the_response_and_what_was_logged() {
    for register in
        ["hook('post-processing', fail)", "hook('post-processing', fail, 1)", "context.onProcessResponse(fail)"]
    {
        let (sandbox, api) = (Registry::start().sandbox(), Api::echo());
        sandbox
            .install("late", &runner(&format!("const fail = () => {{ console.warn('so far'); null.x; }}; {register}")));
        let result = sandbox.run_one(&get(&api.url("/")));
        assert_eq!((&result["success"], &result["status"]), (&json!(false), &json!(200)));
        assert_has(&result["error"], "the plugin `late` failed");
        assert_eq!(sandbox.cli(&["run", "test.void"]).code, 1);
        assert_eq!(result["reportEntries"], json!([{ "type": "log", "message": "so far", "level": "warn" }]));
    }
}

#[test]
fn without_trust_or_node_no_code_runs_and_nothing_is_sent() {
    let (mut sandbox, api) = (Registry::start().sandbox(), Api::echo());
    sandbox.install("mark", &runner("require('fs').writeFileSync('loaded', '')"));
    let text = section("A", "GET", &api.url("/"));
    sandbox.write(FILE, &text);
    assert_has(sandbox.agent().refused("run_request", &section_of(FILE, "A")), "--allow-scripts");
    sandbox.check(&text, &[]);
    sandbox.variables.push(("PATH", sandbox.home.display().to_string()));
    assert_has(&sandbox.run_one(&text)["error"], "the plugin `mark` needs Node, but there is no `node` on PATH");
    assert_eq!((api.targets().len(), sandbox.root.join("loaded").exists()), (0, false));
    sandbox.variables.pop();
    sandbox.run_one(&text);
    assert!(sandbox.root.join("loaded").exists());
}

#[test]
fn sections_that_run_at_once_do_not_share_a_runners_state() {
    let (sandbox, both_sent) = (Registry::start().sandbox(), std::sync::Barrier::new(2));
    let api = Api::start(move |request| {
        both_sent.wait();
        Reply::echo(request)
    });
    let hooks = "let url; hook('pre-send', (it) => { url = it.requestState.url; });
        hook('post-processing', (it) => context.report.add({ type: 'assertion', passed: url === it.responseState.url }));";
    sandbox.install("state", &runner(hooks));
    sandbox.write(FILE, section("A", "GET", &api.url("/a")) + &section("B", "GET", &api.url("/b")));
    std::thread::scope(|scope| {
        for label in ["A", "B"] {
            let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-scripts"]));
            scope.spawn(move || assert_eq!(agent.run(FILE, label)["reportEntries"][0]["passed"], true));
        }
    });
}
