//! `check` on a project of 5,000 files, and on ten times as many.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use support::void::*;
use support::*;

const FILES_IN_A_FOLDER: usize = 50;
const ROUNDS: usize = 5;

fn project(files: usize) -> Sandbox {
    let inherited = headers(&[["Accept", "application/json"]]);
    let sandbox = Sandbox::with(&[LOCAL, PRIVATE, (".voiden-inherited.void", &inherited)]);
    for number in 0..files {
        sandbox.write(&format!("api/{}/{number}.void", number / FILES_IN_A_FOLDER), order(number));
    }
    sandbox
}

fn main() {
    for files in [5000, 50_000] {
        let project = project(files);
        let mut check = project.command(&["check", "api"]);
        let time = median([(); ROUNDS].map(|()| time_of(&mut check)));
        println!("check on {files:>6} files: {time:>8.2?}, {:.0} MiB", peak_of(&check));
    }
}
