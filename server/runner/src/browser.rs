//! Opens a login page for the person at the command line.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};
use voiden_ls_model::OsEnvironment;

/// With no browser and no terminal there is nobody to wait for, which is an error.
pub(crate) async fn open(page: &str, environment: &OsEnvironment) -> Result<(), String> {
    // The address holds the client's id, which does not belong in a log.
    let is_watched = io::stderr().is_terminal();
    let _ = writeln!(
        io::stderr(),
        "Waiting for a login in the browser{}",
        if is_watched { format!(": {page}") } else { String::new() }
    );
    let chosen = environment.get("BROWSER").and_then(|line| command_of(line, page));
    for command in chosen.map_or_else(|| open::commands(page), |command| vec![command]) {
        if succeeds(command).await {
            return Ok(());
        }
    }
    let remedy = "no browser could be opened; name one in `BROWSER`, or run this once in a terminal or an editor";
    if is_watched { Ok(()) } else { Err(remedy.to_owned()) }
}

/// A program and its arguments. The page takes the place of `%s`, or else comes last.
fn command_of(line: &str, page: &str) -> Option<Command> {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next()?);
    command.args(words.map(|word| word.replace("%s", page))).args((!line.contains("%s")).then_some(page));
    Some(command)
}

async fn succeeds(mut command: Command) -> bool {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Interrupting the run must not close the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    tokio::process::Command::from(command).status().await.is_ok_and(|status| status.success())
}
