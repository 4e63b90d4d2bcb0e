//! `voiden-ls completions`.

use crate::{Arguments, Verdict, output};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  voiden-ls completions bash > ~/.local/share/bash-completion/completions/voiden-ls
  voiden-ls completions fish > ~/.config/fish/completions/voiden-ls.fish";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell to write a script for
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "voiden-ls", &mut script);
        // For bash, the generator spells a program name with a hyphen in two ways, and then no subcommand completes.
        let script = String::from_utf8(script)?.replace("voiden__subcmd__ls", "voiden__ls");
        output::stream(|stdout| stdout.write_all(script.as_bytes()))?;
        Ok(Verdict::Passed)
    }
}
