//! `voiden-ls import`.

use crate::{Verdict, block_on, flags, output};
use anyhow::{Context, anyhow};
use clap::{Args, Subcommand};
use std::path::{Path, PathBuf};
use voiden_ls_convert::curl;
use voiden_ls_model::write;
use voiden_ls_store::Settings;
use voiden_ls_store::import::{self, Format};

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
    /// From Postman collections, with their environments and globals
    Postman(WithData),
    /// From OpenAPI descriptions. Importing again adds the new operations
    #[command(name = "openapi")]
    OpenApi(Sources),
    /// From .http and .rest files, with their environment files
    Http(Sources),
    /// From Bruno collections
    Bruno(WithData),
    /// From Insomnia exports
    Insomnia(Sources),
    /// From a browser's HAR files
    Har(Sources),
}

#[derive(Args)]
pub(crate) struct Sources {
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write to. Nothing in it is overwritten
    #[arg(long, value_name = "FOLDER")]
    into: PathBuf,
}

#[derive(Args)]
pub(crate) struct WithData {
    #[command(flatten)]
    sources: Sources,
    /// A CSV or JSON file. The collection runs once for each of its rows
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
}

impl Import {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let (format, Sources { paths, into }, data) = match self {
            Self::Curl { into, label, command } => return from_curl(into, label, &command),
            Self::Postman(WithData { sources, data }) => (Format::Postman, sources, data),
            Self::Bruno(WithData { sources, data }) => (Format::Bruno, sources, data),
            Self::OpenApi(sources) => (Format::OpenApi, sources, None),
            Self::Http(sources) => (Format::Http, sources, None),
            Self::Insomnia(sources) => (Format::Insomnia, sources, None),
            Self::Har(sources) => (Format::Har, sources, None),
        };
        let (session, import) =
            (flags::session(&[], Settings::default())?, import::Import { format, paths, into, data });
        let summary = block_on(async {
            session.import(&import).await.map_err(|error| anyhow!("{}", output::inert(error.to_string())))
        })?;
        for line in summary.to_string().lines() {
            output::line(output::inert(line));
        }
        Ok(Verdict::Passed)
    }
}

fn from_curl(into: Option<PathBuf>, label: Option<String>, command: &[String]) -> anyhow::Result<Verdict> {
    let session = flags::session(&[], Settings::default())?;
    // What is printed is made for a file in the working directory.
    let view = session.view_or_empty(into.as_deref().unwrap_or(Path::new(".printed.void")))?;
    let variables = voiden_ls_ide::curl_variables(&view);
    let parsed = match command {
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
            block_on(async { session.append(&path, &drafts).await.with_context(|| format!("`{}`", path.display())) })?;
            for draft in &drafts {
                output::line(output::inert(format!("Added \"{}\" to {}", draft.label, path.display())));
            }
        }
        None => output::line(write::text_of(&drafts, &view.sources.inherited_tables(view.files()))),
    }
    Ok(Verdict::Passed)
}
