//! `run` at scale, with every report on: 10,000 requests in under 100 MiB and at most 11 times the time of 1,000.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use std::process::Command;
use support::void::*;
use support::*;

const MAX_MIB: f64 = 100.0;
const MAX_RATIO: f64 = 11.0;
const ROUNDS: usize = 7;
const REPORTS: [&str; 8] = ["--output-json", "r.json", "--csv", "r.csv", "--junit", "r.xml", "--html", "r.html"];

fn suite(api: &Api, requests: usize, in_each_file: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let order = |number: usize| {
        section(&format!("Order {number}"), "GET", &api.url(&format!("/orders/{number}")))
            + &assertions(&[["status", "equals", "200"], ["body.id", "exists", ""]])
    };
    for file in 0..requests / in_each_file {
        sandbox.write(&format!("api/{file}.void"), (0..in_each_file).map(order).collect::<String>());
    }
    sandbox
}

/// It starts as a CI job does, with no earlier reports to replace and no history to prune.
fn fresh_run(sandbox: &Sandbox) -> Command {
    REPORTS.iter().for_each(|name| drop(std::fs::remove_file(sandbox.root.join(name))));
    drop(std::fs::remove_dir_all(sandbox.state()));
    sandbox.command(&[&["run", "api"], &REPORTS[..]].concat())
}

/// Each file captures a name of its own.
fn capturing(api: &Api, files: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in 0..files {
        let capture = captures(&[[&format!("id{file}"), "{{$res.body.id}}"]]);
        sandbox.write(&format!("api/{file}.void"), section("Order", "GET", &api.url("/orders/1")) + &capture);
    }
    sandbox
}

fn with_secrets(api: &Api, secrets: usize) -> Sandbox {
    let sandbox = suite(api, 200, 200);
    let lines = (0..secrets).map(|number| format!("TOKEN_{number}=tk{:x}Zq\n", (number + 1) * 0x9e37_79b9_7f4a));
    sandbox.write(".env", lines.collect::<String>());
    sandbox
}

/// Prints how the time of a first run grows with ten times the size.
fn print_growth(name: &str, size: usize, flags: &[&str], make: impl Fn(usize) -> Sandbox) {
    let first_run = |size| {
        let sandbox = make(size);
        time_of(&mut sandbox.command(&[&["run", "api"], flags].concat()))
    };
    let rounds = [(); 3].map(|()| [size, 10 * size].map(first_run));
    let [small, large] = [0, 1].map(|size| median(rounds.map(|round| round[size])));
    println!("{name}: {size} in {small:.2?}, ten times in {large:.2?} ({:.1} times)", large.div_duration_f64(small));
}

fn main() {
    let order = serde_json::json!({ "id": 41, "note": "x".repeat(2000) }).to_string();
    let api = Api::start(move |_| Reply::json(&order));
    let mut is_within_limits = true;
    for in_each_file in [1, 100] {
        let suites = [1000, 10_000].map(|requests| suite(&api, requests, in_each_file));
        // The sizes take turns, so that a busy machine weighs on both alike.
        let rounds = [(); ROUNDS].map(|()| suites.each_ref().map(|suite| time_of(&mut fresh_run(suite))));
        let [small, large] = [0, 1].map(|size| median(rounds.map(|round| round[size])));
        let peak = peak_of(&fresh_run(&suites[1]));
        let ratio = large.div_duration_f64(small);
        println!(
            "{in_each_file:>3} to a file: 1,000 in {small:.2?}, 10,000 in {large:.2?} ({ratio:.1} times), {peak:.0} MiB"
        );
        is_within_limits &= ratio <= MAX_RATIO && peak < MAX_MIB;
    }
    print_growth("Files that each capture a name", 300, &[], |files| capturing(&api, files));
    print_growth("Secrets, with 200 requests", 100, &[], |secrets| with_secrets(&api, secrets));
    let long = serde_json::json!({ "id": 41, "notes": vec!["x".repeat(56); 300] }).to_string();
    let api = Api::start(move |_| Reply::json(&long));
    print_growth("Records of 18 kB in one file", 30, &["--record"], |requests| suite(&api, requests, requests));
    assert!(is_within_limits, "the limits are {MAX_RATIO} times and {MAX_MIB} MiB");
}
