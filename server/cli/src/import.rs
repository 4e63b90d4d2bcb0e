//! `voiden-ls import`.

use crate::{Verdict, block_on, flags, output};
use anyhow::{Context, anyhow};
use clap::Subcommand;
use std::path::{Path, PathBuf};
use voiden_ls_convert::curl;
use voiden_ls_model::write;
use voiden_ls_store::Settings;

#[derive(Subcommand)]
pub(crate) enum Import {
    /// From curl commands. Nothing is sent.
    Curl {
        /// Add the sections to this file, which is created if need be, instead of printing them
        #[arg(long, value_name = "FILE")]
        into: Option<PathBuf>,
        /// The section's label [default: its method and path]
        #[arg(long)]
        label: Option<String>,
        /// Whole commands in quotes, or the words of one; without any, they are read from standard input
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
}

impl Import {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let Self::Curl { into, label, command } = self;
        let session = flags::session(&[], Settings::default())?;
        // What is printed is made for a file in the working directory.
        let view = session.view_or_empty(into.as_deref().unwrap_or(Path::new(".printed.void")))?;
        let variables = voiden_ls_ide::curl_variables(&view);
        let parsed = match &command[..] {
            [] => {
                let input = std::io::read_to_string(std::io::stdin()).context("the command cannot be read")?;
                curl::parse_all(&input, &variables)
            }
            [whole] if whole.lines().any(curl::starts) => curl::parse_all(whole, &variables),
            words => curl::from_words(words, &variables),
        };
        let mut drafts = parsed.map_err(|reason| anyhow!("this command cannot become a section: {reason}"))?;
        if let Some(label) = label {
            for draft in &mut drafts {
                draft.label.clone_from(&label);
            }
        }
        write::number_labels(&mut drafts, view.labels());
        match into {
            Some(path) => {
                block_on(async {
                    session.append(&path, &drafts).await.with_context(|| format!("`{}`", path.display()))
                })?;
                for draft in &drafts {
                    output::line(output::inert(format!("Added \"{}\" to {}", draft.label, path.display())));
                }
            }
            None => output::line(write::text_of(&drafts, &view.sources.inherited_tables(view.files()))),
        }
        Ok(Verdict::Passed)
    }
}
