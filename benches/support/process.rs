//! What a process costs.

use std::process::{Command, Stdio};
use std::time::Duration;

/// From start to exit. The command has to succeed.
pub(crate) fn time_of(command: &mut Command) -> Duration {
    super::timed(|| {
        let output = command.stdout(Stdio::null()).output().expect("the program is on PATH");
        assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    })
}

/// The most resident memory in one more run of the command, in MiB.
pub(crate) fn peak_of(command: &Command) -> f64 {
    let mut time = Command::new("time");
    time.args(["--format", "%M"]).arg(command.get_program()).args(command.get_args());
    time.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    time.current_dir(command.get_current_dir().expect("the command runs in a sandbox"));
    let output = time.stdout(Stdio::null()).output().expect("GNU time is on PATH");
    assert!(output.status.success());
    let kibibytes = String::from_utf8_lossy(&output.stderr).lines().last().and_then(|line| line.parse::<f64>().ok());
    kibibytes.expect("GNU time prints the peak last") / 1024.0
}

/// A size from a running process's status, such as `VmRSS` or its peak `VmHWM`, in MiB.
pub(crate) fn memory_of(process: u32, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).expect("the process runs");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok());
    kibibytes.map(|size: f64| size / 1024.0).expect("the status has that field")
}

/// How long a running process's threads have been on a processor.
pub(crate) fn cpu_time_of(process: u32) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).expect("the process runs").flatten();
    let statistics = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    Duration::from_nanos(statistics.filter_map(|line| line.split(' ').next()?.parse::<u64>().ok()).sum())
}

/// The one child process that this thread has running.
pub(crate) fn only_child() -> u32 {
    let children = std::fs::read_to_string("/proc/thread-self/children").expect("the kernel lists children");
    children.trim().parse().expect("there is exactly one")
}

pub(crate) fn hub_of(sandbox: &super::Sandbox) -> u32 {
    let status = sandbox.cli(&["hub", "status", "--json"]).json();
    status["pid"].as_u64().and_then(|it| it.try_into().ok()).expect("the hub runs")
}
