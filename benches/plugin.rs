//! What a third-party plugin's hooks add to a request, through the relay and the hub. It needs Node.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use support::registry::*;
use support::void::*;
use support::*;

const RUNS: usize = if cfg!(debug_assertions) { 100 } else { 1000 };
const ONE_HOOK: &str = "hook('pre-send', (it) => it.requestState.headers.push({ key: 'X-Plugin', value: '1' }));";
const TWO_MORE: &str = "hook('request-compilation', (it) => it.addQueryParam('a', '1'));
    hook('post-processing', (it) => context.report.add({ type: 'assertion', passed: it.responseState.body.id === 41 }));";

fn main() {
    let api = Api::start(|_| Reply::json(r#"{"id": 41}"#));
    let sandbox = Registry::start().sandbox();
    sandbox.write(FILE, section("A", "GET", &api.url("/")));
    let mut agent = Agent::start(sandbox.command(&["--mcp", "--allow-scripts"]));
    let mut run = |name| measure(name, RUNS, || drop(agent.run(FILE, "A")));

    let without = run("no third-party plugin");
    sandbox.install("bench", &runner(ONE_HOOK));
    let one = run("one hook");
    assert_eq!(api.last().header("x-plugin"), Some("1"));
    sandbox.install("bench", &runner(&format!("{ONE_HOOK} {TWO_MORE}")));
    let three = run("three hooks, at different stages");
    sandbox.plugin("disable bench");
    run("the plugin disabled");
    println!("one hook adds {:.2?}, and three add {:.2?}", one.saturating_sub(without), three.saturating_sub(without));
}
