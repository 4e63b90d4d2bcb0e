//! Reports as files.

use crate::{ReportFormat, Summary};
use anyhow::Context;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use voiden_ls_store::Spool;

/// A report that is to be written to disk.
pub struct Export {
    pub format: ReportFormat,
    /// The file, or a folder to make one in.
    pub target: PathBuf,
}

/// A report that has been written to disk.
pub struct ReportFile {
    pub format: ReportFormat,
    pub path: PathBuf,
}

impl Export {
    /// The file to write. A folder gets one that is named after the time.
    pub fn path(&self) -> PathBuf {
        if !self.target.is_dir() && !self.target.to_string_lossy().ends_with(std::path::is_separator) {
            return self.target.clone();
        }
        let time = format!("{:.0}", jiff::Timestamp::now()).trim_end_matches('Z').replace(':', "-");
        self.target.join(format!("voiden-report-{time}.{}", self.format.extension()))
    }

    pub fn write(&self, summary: &Summary, spool: &mut Spool) -> anyhow::Result<ReportFile> {
        let path = self.path();
        self.write_to(&path, summary, spool).with_context(|| format!("`{}` cannot be written", path.display()))?;
        Ok(ReportFile { format: self.format, path })
    }

    fn write_to(&self, path: &Path, summary: &Summary, spool: &mut Spool) -> io::Result<()> {
        let mut file = BufWriter::new(create(path, summary.reveals_secrets)?);
        self.format.write(summary, spool, &mut file)?;
        file.flush()
    }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "there, a file has the rights of its folder"))]
fn create(path: &Path, holds_secrets: bool) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = File::create(path)?;
    #[cfg(unix)]
    if holds_secrets && file.metadata()?.is_file() {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(file)
}
