//! `voiden-ls show`. It reads nothing but the file, since Git hands it copies that are in no project.

use crate::{Verdict, output};
use anyhow::anyhow;
use clap::Args;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_convert::short;
use voiden_ls_format::Document;

#[derive(Args)]
pub(crate) struct Show {
    /// A .void file
    file: PathBuf,
}

impl Show {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        let text =
            voiden_ls_store::read_text(&self.file).map_err(|error| anyhow!("`{}` {error}", self.file.display()))?;
        let view = short::show(&Arc::new(Document::parse(text)));
        output::stream(|output| output.write_all(view.as_bytes()))?;
        Ok(Verdict::Passed)
    }
}
