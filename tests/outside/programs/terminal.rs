//! What `run` shows on a terminal, which util-linux's `script` provides.

use crate::support::void::*;
use crate::support::*;
use std::process::Command;

#[test]
fn a_terminal_gets_a_progress_bar_and_colour_unless_that_is_declined() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("a.void", &get(&api.url("/a"))), ("b.void", &get(&api.url("/b")))]);
    let on_terminal = |variables: &[(&str, &str)]| {
        let mut script = Command::new("script");
        script.args(["--quiet", "--return", "--command", "stty cols 100 rows 24; \"$BINARY\" run .", "/dev/null"]);
        script.env_clear().env("BINARY", env!("CARGO_BIN_EXE_voiden-ls")).env("HOME", &sandbox.home);
        script.env("PATH", std::env::var_os("PATH").expect("there is a PATH")).env("TERM", "xterm");
        Finished::of(script.envs(variables.iter().copied()).current_dir(&sandbox.root)).stdout
    };
    let (coloured, plain, piped) = (on_terminal(&[]), on_terminal(&[("NO_COLOR", "1")]), sandbox.cli(&["run", "."]));
    assert_has(&coloured, "1/2 files · 2 passed · 0 failed");
    assert_has(&coloured, "\x1b[32m✓");
    assert_has(&plain, "/2 files");
    assert_lacks(&plain, "\x1b[32m");
    assert_lacks(piped.stdout + &piped.stderr, "/2 files");
}
