//! Help, completions and the changelog.

use super::run::assert_refused;
use crate::support::*;
use std::process::Command;

#[test]
fn the_manual_has_every_flag_that_the_help_has() {
    let (sandbox, manual) = (Sandbox::new(), include_str!("../../../docs/cli.md"));
    for command in
        ["run", "check", "report", "report generate", "session vars", "init", "import curl", "demo", "changelog"]
    {
        let help = sandbox.cli(&command.split(' ').chain(["--help"]).collect::<Vec<_>>()).stdout;
        let flags = help.split([' ', ',', ']', '\n']).filter(|word| word.starts_with("--") && *word != "--help");
        flags.for_each(|flag| assert!(manual.contains(&format!("`{flag}")), "{command} {flag}"));
    }
    assert_has(sandbox.cli(&["run", "--help"]).stdout, "Examples:\n  voiden-ls run api/");
}

#[test]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.cli(&["completions", "bash"]).stdout);
    let ask = "source ./script; COMP_WORDS=(voiden-ls run --ju); COMP_CWORD=2
        $(complete -p voiden-ls | sed 's/.*-F //; s/ .*//') voiden-ls --ju run; echo \"${COMPREPLY[@]}\"";
    assert_eq!(Finished::of(Command::new("bash").args(["-c", ask]).current_dir(&sandbox.root)).stdout, "--junit\n");
    assert_has(sandbox.cli(&["completions", "zsh"]).stdout, "#compdef voiden-ls");
}

#[test]
fn the_changelog_has_this_release() {
    let (sandbox, version) = (Sandbox::new(), env!("CARGO_PKG_VERSION"));
    let [all, latest, own] = [&[][..], &["--latest"], &[&format!("v{version}")]]
        .map(|arguments| sandbox.cli(&[&["changelog"], arguments].concat()).stdout);
    assert!(own.starts_with(&format!("## {version}\n")), "{own}");
    assert!(all.starts_with(latest.trim_end()) && all.contains(&own), "{all}");
    assert_eq!(latest.lines().filter(|line| line.starts_with("## ")).count(), 1);
    assert_refused(&sandbox, &["changelog", "9.9"], "there is no release `9.9`");
}

#[test]
fn a_mistyped_command_is_named_with_the_one_that_is_meant() {
    let sandbox = Sandbox::with(&[]);
    for (arguments, meant) in [(&["chekc"][..], "'check'"), (&["runn", "api"], "'run'")] {
        let finished = sandbox.cli(arguments);
        assert_eq!(finished.code, 2);
        assert_has(&finished.stderr, &format!("unrecognized subcommand '{}'", arguments[0]));
        assert_has(&finished.stderr, meant);
    }
    assert_has(sandbox.cli(&["api", "--mcp", "--wrong"]).stderr, "unexpected argument '--wrong'");
}
