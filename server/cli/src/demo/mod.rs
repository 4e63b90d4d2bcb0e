//! `voiden-ls demo`: the examples, and an API for them to talk to.

mod api;

use crate::run::Run;
use crate::{Verdict, block_on, output, paths};
use anyhow::Context;
use clap::Args;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use tokio::net::TcpListener;
use voiden_ls_runner::{BatchOptions, Runner, Workspace};
use voiden_ls_store::{Client, Policy, Settings, StateDir};

/// The port in the examples' environment.
const DEFAULT_PORT: u16 = 8787;

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../examples/", $name)))),*] };
}
const EXAMPLES: [(&str, &str); 3] = examples!["orders.void", ".voiden/env-public.yaml", ".voiden/env-private.yaml"];

#[derive(Args)]
pub(crate) struct Demo {
    /// Leave the API running, to try the examples from an editor
    #[arg(long)]
    serve: bool,
    /// The port to listen on; 0 is any free one
    #[arg(long, requires = "serve", default_value_t = DEFAULT_PORT)]
    port: u16,
}

impl Demo {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        block_on(async {
            let port = if self.serve { self.port } else { 0 };
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
            let listener =
                listener.with_context(|| format!("cannot listen on port {port}; choose another with `--port`"))?;
            let port = listener.local_addr()?.port();
            tokio::spawn(api::serve(listener));

            let folder = tempfile::Builder::new().prefix("voiden-ls-demo-").tempdir()?;
            write_examples(folder.path(), port)?;
            if self.serve { wait(folder.path(), port).await } else { run_examples(folder.path(), port).await }
        })
    }
}

fn write_examples(folder: &Path, port: u16) -> std::io::Result<()> {
    std::fs::create_dir(folder.join(".voiden"))?;
    let on_port = |text: &str| text.replace(&format!(":{DEFAULT_PORT}"), &format!(":{port}"));
    for (name, text) in EXAMPLES {
        std::fs::write(folder.join(name), on_port(text))?;
    }
    Ok(())
}

async fn wait(folder: &Path, port: u16) -> anyhow::Result<Verdict> {
    output::line(format!("The demo API is at http://127.0.0.1:{port}. Ctrl-C stops it."));
    output::line(format!(
        "Open this copy of the examples, which lasts until then: {}",
        folder.join(EXAMPLES[0].0).display()
    ));
    tokio::signal::ctrl_c().await?;
    Ok(Verdict::Passed)
}

async fn run_examples(folder: &Path, port: u16) -> anyhow::Result<Verdict> {
    output::line(format!("Running the examples against a demo API at http://127.0.0.1:{port}\n"));
    // Nothing of the user's takes part: no state, no proxy, no variable.
    let client = Client {
        root: folder.to_owned(),
        settings: Settings { no_session: true, ..Settings::default() },
        ..Client::default()
    };
    let runner = Runner::new(Workspace::new(StateDir::at(folder.join("state"))), Policy::COMMAND_LINE, client);
    let found = paths::expand(&[folder.to_owned()], false)?;
    let files: Vec<PathBuf> = found.iter().filter_map(|file| file.strip_prefix(folder).ok()).map(Into::into).collect();
    let verdict = Run::default().run_files(&runner, BatchOptions::default(), &files).await?;
    output::line("\nTo try them from an editor: voiden-ls demo --serve");
    Ok(verdict)
}
