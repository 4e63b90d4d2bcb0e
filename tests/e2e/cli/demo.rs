use crate::support::*;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn the_demo_passes_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let demo = sandbox.cli(&["demo"]);
    assert_eq!(demo.code, 0, "{demo:#?}");
    assert_has(&demo.stdout, "3 requests · 3 passed · 0 failed");
    assert_has(&demo.stdout, "/orders/9007199254740993  200 OK");
    assert_eq!([&sandbox.home, &sandbox.root].map(|folder| folder.read_dir().unwrap().count()), [0, 0]);
}

#[test]
fn the_served_demo_answers_its_copy_of_the_examples() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["demo", "--serve", "--port", "0"]);
    let mut server = command.env("TMPDIR", &sandbox.root).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let file = line.rsplit(' ').next().unwrap();
    let (check, run) = (sandbox.cli(&["check", file]), sandbox.cli(&["run", file]));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_has(check.stdout, "0 errors, 0 warnings");
    assert_eq!(run.code, 0, "{run:#?}");
}
