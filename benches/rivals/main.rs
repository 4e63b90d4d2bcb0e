//! `run` beside Hurl and curl, which have to be on PATH, with a bare socket loop as the floor.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod server;
#[path = "../support/mod.rs"]
mod support;
mod work;

use std::net::SocketAddr;
use std::process::Command;
use std::time::{Duration, Instant};
use support::*;
use work::Work;

const ROUNDS: usize = 21;
/// For work at a larger size, and for work that has taken `ENOUGH_TIME`.
const FEW_ROUNDS: usize = 5;
const ENOUGH_TIME: Duration = Duration::from_secs(20);

fn main() {
    for program in ["hurl", "curl"] {
        let version = Command::new(program).arg("--version").output();
        let version = version.unwrap_or_else(|_| panic!("{program} has to be on PATH; see docs/performance.md"));
        println!("{}", String::from_utf8_lossy(&version.stdout).split(" (").next().unwrap_or_default());
    }
    let server = server::start().expect("loopback has a free port");
    compare("Cold run, one GET", server, &Work::gets(server, 1), None);
    compare("1,000 GETs in a row", server, &Work::gets(server, 1000), Some((10, Work::gets(server, 10_000))));
    compare("200 chained", server, &Work::chain(server, 200), Some((10, Work::chain(server, 2000))));
    compare("A filter over 10 MB", server, &Work::filter(server), None);
    compare("100 MB, one assertion", server, &Work::last_item(server), None);
    compare_jobs();
    // Ten times would pass the limit on a response.
    compare("100 MB, not inspected", server, &Work::download(server, 100), Some((5, Work::download(server, 500))));
}

/// 200 files of one request each, 8 at once, over TLS and HTTP/2.
fn compare_jobs() {
    let authority = tls::Certificate::authority("Benchmarks");
    let api = tls::server(&authority.issue("localhost"), None, |_| Reply::json(r#"{"id":1}"#));
    let work = Work::files(&format!("https://localhost:{}", api.address.port()), &authority, 200);
    let mut commands = work.with_jobs("8");
    let rounds = [(); ROUNDS].map(|()| commands.each_mut().map(time_of));
    assert!(api.received().iter().all(|request| request.header(":version") == Some("HTTP/2.0")));
    let [ours, hurl] = [0, 1].map(|program| median(rounds.map(|round| round[program])));
    println!(
        "\n200 files, 8 at once\n  voiden-ls {ours:.2?}, hurl {hurl:.2?}: {:.2} × Hurl",
        ours.div_duration_f64(hurl)
    );
}

fn compare(name: &str, server: SocketAddr, work: &Work, larger: Option<(usize, Work)>) {
    let mut commands = [work.ours(), work.hurl(), work.curl()];
    let floor = || timed(|| server::fetch_all(server, &work.paths).expect("the server answers"));
    // In turns, so that a busy machine weighs on all alike.
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < FEW_ROUNDS || (rounds.len() < ROUNDS && started.elapsed() < ENOUGH_TIME) {
        rounds.push((floor(), commands.each_mut().map(time_of)));
    }
    let floor = median(rounds.iter().map(|round| round.0));
    let times = [0, 1, 2].map(|program| median(rounds.iter().map(|round| round.1[program])));
    let peaks = commands.each_ref().map(peak_of);

    println!("\n{name}\n  {:<10} {floor:>9.2?}", "floor");
    for ((program, time), peak) in ["voiden-ls", "hurl", "curl"].into_iter().zip(times).zip(peaks) {
        let [of_hurl, of_floor] = [times[1], floor].map(|other| time.div_duration_f64(other));
        println!("  {program:<10} {time:>9.2?} {of_hurl:>6.2} × Hurl {of_floor:>7.2} × floor {peak:>5.0} MiB");
    }
    if let Some((factor, work)) = larger {
        let (time, peak) = (median([(); FEW_ROUNDS].map(|()| time_of(&mut work.ours()))), peak_of(&work.ours()));
        let (time_growth, memory_growth) = (time.div_duration_f64(times[0]), peak / peaks[0]);
        println!(
            "  voiden-ls at {factor} times the size: {time_growth:.1} times the time, {memory_growth:.1} the memory"
        );
    }
}
