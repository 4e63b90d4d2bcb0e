//! Texts of several lines, which are bodies and scripts. A backslash keeps a line of theirs from being read as syntax.

use super::requests::looks_like_request;
use super::{rows, starts_section};
use crate::short::slice::{Slice, quote};
use crate::short::spelling::directive_named;
use voiden_ls_format::{Span, Text};

pub(in crate::short) const SCRIPT_START: &str = "{%";
pub(in crate::short) const SCRIPT_END: &str = "%}";

/// What kind of text a line is in.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::short) enum Within {
    Body,
    Script,
}

/// Whether a line starts a script or names a file.
pub(super) fn is_redirection(line: &str) -> bool {
    ["< ", "<@", "<{%", "> ", ">{%", ">>"].iter().any(|start| line.starts_with(start))
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with('#')
}

/// Whether a line ends a body. An indented `@` does so only with a known word, as GraphQL has directives of its own.
pub(super) fn ends_body(line: &str) -> bool {
    let trimmed = line.trim_start();
    let is_directive =
        trimmed.strip_prefix('@').is_some_and(|rest| directive_named(Slice::of(rest).word().0.text).is_some());
    let is_disabled_row =
        trimmed.strip_prefix('#').is_some_and(|rest| rows::marked(Slice::of(rest).trim_start()).is_some());
    let is_row = trimmed.starts_with("??") || is_disabled_row;
    starts_section(line)
        || line.starts_with('@')
        || is_directive
        || is_row
        || is_redirection(line)
        || looks_like_request(line)
}

impl Within {
    /// Whether a backslash at the start of this line would be taken for an escape.
    fn is_special(self, line: &str) -> bool {
        let line = line.trim_start_matches('\\');
        match self {
            Self::Body => ends_body(line) || is_comment(line.trim_start()),
            Self::Script => starts_section(line) || line.trim() == SCRIPT_END,
        }
    }

    /// The text of these lines, without the blank ones around it. An empty one is placed at `fallback`.
    pub(super) fn read(self, lines: &[Slice<'_>], fallback: usize) -> Text {
        let is_filled = |line: &Slice<'_>| !line.text.trim().is_empty();
        let Some((first, last)) = lines.iter().position(is_filled).zip(lines.iter().rposition(is_filled)) else {
            return Text::new("", Span::empty(fallback));
        };
        if first == last
            && let Ok(Some((text, rest))) = lines[first].quoted()
            && rest.trim().is_empty()
        {
            return Text::new(without_blank_edges(&text.value), text.span);
        }
        let mut texts = Vec::new();
        for line in &lines[first..=last] {
            texts.push(line.text.strip_prefix('\\').filter(|rest| self.is_special(rest)).unwrap_or(line.text));
        }
        Text::new(texts.join("\n").trim_end(), Span::new(lines[first].start, lines[last].trim_end().span().end))
    }

    /// The reverse of [`Within::read`], without a final line end.
    pub(in crate::short) fn write(self, text: &str) -> String {
        let is_unprintable = |c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{feff}';
        if text.contains(is_unprintable) || text.trim_start().starts_with("$\"") {
            return quote(text);
        }
        let lines: Vec<&str> = text.split('\n').collect();
        let mut written = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            // A comment is part of a body as long as other lines stand around it.
            let is_inner = index > 0 && index + 1 < lines.len();
            let is_safe = self == Self::Body && is_inner && !line.starts_with('\\') && !ends_body(line);
            written.push(if self.is_special(line) && !is_safe { format!("\\{line}") } else { (*line).to_owned() });
        }
        written.join("\n")
    }
}

/// A text without the blank lines before it and the blanks after it, which a view takes for spacing.
pub(in crate::short) fn without_blank_edges(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    text[blank.rfind('\n').map_or(0, |index| index + 1)..].trim_end()
}
