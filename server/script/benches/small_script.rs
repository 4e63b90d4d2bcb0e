//! What a typical embedded script costs, from the call of `run` to its result.

use std::time::Instant;

use voiden_ls_script::{DEFAULT_TIME_LIMIT, Host, Input, Language, Response, Script, run};

const RUNS: usize = 3000;

#[tokio::main]
#[expect(clippy::print_stdout)]
async fn main() {
    let source = r#"
        const order = voiden.response.body;
        voiden.assert(order.total, ">", 0, "order has a total");
        voiden.variables.set("order_id", order.id);
    "#;
    let script = Script { language: Language::JavaScript, source: source.to_owned() };
    let body = r#"{"id": 41, "total": 19.5, "items": [{"sku": "a-1", "count": 2}]}"#.to_owned();
    let response = Response { status: 200, body, body_is_json: true, ..Response::default() };
    let input = Input { response: Some(response), ..Input::default() };
    let host = Host {
        working_directory: ".".into(),
        os_environment: Default::default(),
        trusted: false,
        time_limit: DEFAULT_TIME_LIMIT,
    };

    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let effects = run(&script, &input, &host).await;
        times.push(start.elapsed());
        assert!(effects.is_ok_and(|effects| effects.error.is_none() && effects.variables.len() == 1));
    }
    let first = times[0];
    times.sort();
    println!("first {first:?}, median {:?}, 95th percentile {:?}", times[RUNS / 2], times[RUNS * 95 / 100]);
}
