//! The only place that prints. Colour is dropped unless a terminal is there to show it.

pub(crate) use voiden_ls_reports::style::{BAD, FAINT, GOOD, STRONG, counted, inert, styled};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use voiden_ls_reports::style::CAUTION;

/// A reader that has gone, such as `head`, does not change the verdict.
pub(crate) fn line(text: impl Display) {
    static COLOURS: LazyLock<ColorChoice> = LazyLock::new(|| AutoStream::choice(&io::stdout()));
    let _ = writeln!(AutoStream::new(io::stdout().lock(), *COLOURS), "{text}");
}

pub(crate) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{}", serde_json::to_string_pretty(value)?)?)
}

/// For output that is written piece by piece.
pub(crate) fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    let written = write(&mut stdout).and_then(|()| stdout.flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// On standard error, so that standard output holds the report or the protocol alone.
pub(crate) fn note(message: impl Display) {
    to_stderr(inert(message));
}

pub(crate) fn error(message: impl Display) {
    to_stderr(format!("{} {}", styled(BAD, "error:"), inert(message)));
}

pub(crate) fn warning(message: impl Display) {
    to_stderr(format!("{} {}", styled(CAUTION, "warning:"), inert(message)));
}

/// `eprintln!` would panic on a full disk or a closed pipe.
fn to_stderr(line: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}
