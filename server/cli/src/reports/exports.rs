//! A flag for each format, and the writing of the files that they name.

use super::{FORMATS, Format, Summary};
use crate::output;
use anyhow::Context;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use voiden_ls_store::{Spool, is_void_file};

#[derive(Default)]
pub(crate) struct Exports(Vec<(&'static Format, PathBuf)>);

pub(super) struct Written {
    pub(super) path: PathBuf,
    pub(super) media_type: &'static str,
}

impl Args for Exports {
    fn augment_args(command: Command) -> Command {
        let flag = |format: &Format| {
            Arg::new(format.flag)
                .long(format.flag)
                .value_name("PATH")
                .value_parser(PathBufValueParser::new().try_map(report_path))
                .help(format.help)
        };
        command.args(FORMATS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Exports {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let chosen = |format: &'static Format| Some((format, matches.get_one::<PathBuf>(format.flag)?.clone()));
        let all: Vec<_> = FORMATS.iter().filter_map(chosen).collect();
        let is_shared =
            |path: &&PathBuf| all.iter().filter(|(format, other)| file_for(other, format) == **path).count() > 1;
        match all.iter().map(|(_, path)| path).find(is_shared) {
            Some(path) => Err(clap::Error::raw(
                ErrorKind::ArgumentConflict,
                format!("two reports would be written to `{}`\n", path.display()),
            )),
            None => Ok(Self(all)),
        }
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|exports| *self = exports)
    }
}

impl Exports {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn write(&self, summary: &Summary, spool: &mut Spool) -> Vec<anyhow::Result<Written>> {
        let export = |(format, target): &(&Format, PathBuf)| {
            let path = file_for(target, format);
            let written = create(&path, summary.reveals_secrets).and_then(|file| {
                let mut file = BufWriter::new(file);
                (format.write)(summary, spool, &mut file).and_then(|()| file.flush())
            });
            written.with_context(|| format!("`{}` cannot be written", path.display()))?;
            output::note(format!("Wrote {}", path.display()));
            Ok(Written { path, media_type: format.media_type })
        };
        self.0.iter().map(export).collect()
    }
}

/// In `--junit api/*.void`, the flag takes the first file for its value.
fn report_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    if is_void_file(&path) { Err("the report would replace that `.void` file; name a file for it") } else { Ok(path) }
}

/// A folder gets a file that is named after the time.
fn file_for(target: &Path, format: &Format) -> PathBuf {
    if !target.is_dir() && !target.to_string_lossy().ends_with(std::path::is_separator) {
        return target.to_owned();
    }
    let time = format!("{:.0}", jiff::Timestamp::now()).trim_end_matches('Z').replace(':', "-");
    target.join(format!("voiden-report-{time}.{}", format.extension))
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "there, a file has the rights of its folder"))]
fn create(path: &Path, holds_secrets: bool) -> io::Result<File> {
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    let file = File::create(path)?;
    #[cfg(unix)]
    if holds_secrets && file.metadata()?.is_file() {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(file)
}
