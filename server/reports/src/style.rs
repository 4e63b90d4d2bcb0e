//! Colours and wording for the terminal.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", inert(text))
}

/// Text from a file or a server, made unable to send the terminal an escape sequence.
pub fn inert(text: impl Display) -> String {
    text.to_string().replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// A count with its noun, such as `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
