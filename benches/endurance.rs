//! That the hub's memory stays flat over a long day: 100,000 edits, then 10,000 runs. It needs Linux.
//!
//! `cargo bench --bench endurance -- EDITS RUNS` takes other counts.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use support::void::*;
use support::*;

const STAGES: usize = 10;
/// By then the ledger and the caches are full, at the default counts.
const WARM_STAGES: usize = 3;
/// The allocator's own slack. A leak of 30 bytes an edit, or 300 a run, is more.
const TOLERATED_MIB: f64 = 2.0;
const SECTIONS: usize = 10;

/// Prints the memory after each stage, and gives its growth since the warm-up.
fn growth_over(count: usize, name: &str, hub: u32, mut step: impl FnMut(usize)) -> f64 {
    let after_stage = |stage| {
        (count * stage / STAGES..count * (stage + 1) / STAGES).for_each(&mut step);
        // Without the pages of the program itself, which the system takes back as it likes and which could hide a leak.
        memory_of(hub, "RssAnon")
    };
    let sizes: Vec<f64> = (0..STAGES).map(after_stage).collect();
    let growth = sizes[STAGES - 1] - sizes[WARM_STAGES - 1];
    println!("{count:>7} {name:<5}  MiB after each tenth {sizes:.1?}   growth once warm {growth:+.1}");
    growth
}

fn main() {
    let mut counts = std::env::args().filter_map(|argument| argument.parse().ok());
    let [edits, runs] = [100_000, 10_000].map(|default| counts.next().unwrap_or(default));

    let api = Api::echo();
    let numbered = |n: usize| {
        section(&n.to_string(), "GET", &api.url(&format!("/{n}/edit-0/{{{{$faker.string.uuid()}}}}")))
            + &headers(&[["X-Key", "{{KEY}}"]])
            + &captures(&[["last", "{{$res.body.target}}"]])
            + &assertions(&[["status", "equals", "200"]])
    };
    let Opened { editor, sandbox, .. } = &mut open(&(0..SECTIONS).map(numbered).collect::<String>(), &[LOCAL, PRIVATE]);
    let mut agent = sandbox.agent();
    let hub = hub_of(sandbox);

    // No text comes twice, so that a cache by content would show.
    let after_edits = growth_over(edits, "edits", hub, |n| {
        assert!(editor.replace(FILE, &format!("/0/edit-{n}/"), &format!("/0/edit-{}/", n + 1)).is_empty());
        editor.heard.clear();
    });
    let after_runs = growth_over(runs, "runs", hub, |n| {
        let label = (n % SECTIONS).to_string();
        match n % 100 {
            0 => assert_eq!(editor.run(FILE, &label)["success"], true),
            _ => drop(agent.run(FILE, &label)),
        }
        editor.serve_until(|| true);
        editor.heard.clear();
    });
    assert!(after_edits.max(after_runs) <= TOLERATED_MIB, "the hub grew by more than {TOLERATED_MIB} MiB");
}
