//! A flag for each format of report.

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use std::path::PathBuf;
use voiden_ls_reports::{Export, ReportFormat};
use voiden_ls_store::is_void_file;

/// Each format with its flag and that flag's help.
const FLAGS: [(ReportFormat, &str, &str); 4] = [
    (ReportFormat::Json, "output-json", "Write the JSON report"),
    (ReportFormat::Csv, "csv", "Write a CSV report"),
    (ReportFormat::Junit, "junit", "Write a JUnit XML report"),
    (ReportFormat::Html, "html", "Write a report as one web page"),
];

/// The report files that the flags ask for.
#[derive(Default)]
pub(crate) struct Exports(pub(super) Vec<Export>);

impl Exports {
    pub(crate) fn has_page(&self) -> bool {
        self.0.iter().any(|export| matches!(export.format, ReportFormat::Html))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Args for Exports {
    fn augment_args(mut command: Command) -> Command {
        for (_, flag, help) in FLAGS {
            let parser = PathBufValueParser::new().try_map(report_path);
            command = command.arg(Arg::new(flag).long(flag).value_name("PATH").value_parser(parser).help(help));
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Exports {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut exports = Vec::new();
        for (format, flag, _) in FLAGS {
            if let Some(target) = matches.get_one::<PathBuf>(flag) {
                exports.push(Export { format, target: target.clone() });
            }
        }
        for Export { target, .. } in &exports {
            if exports.iter().filter(|export| export.path() == *target).count() > 1 {
                let message = format!("two reports would be written to `{}`\n", target.display());
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
        }
        Ok(Self(exports))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Refuses a `.void` file: in `--junit api/*.void`, the flag takes the first file for its value.
pub(crate) fn report_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    if is_void_file(&path) { Err("the report would replace that `.void` file; name a file for it") } else { Ok(path) }
}
