//! Byte offsets as lines and columns.

use crate::{Document, Span};
use ropey::Rope;

const SHORT_LINE: usize = 200;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Characters,
}

/// Counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Document {
    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let rope = &self.rope;
        // Editors get thousands of positions at a time, and most are on a short line of ASCII.
        let before = self.text().as_bytes().get(offset.saturating_sub(SHORT_LINE)..offset).unwrap_or_default();
        if let Some(column) = before.iter().rev().position(|byte| matches!(byte, b'\n' | b'\r' | 0x80..))
            && before[before.len() - column - 1] == b'\n'
        {
            return Position { line: rope.byte_to_line(offset), column };
        }
        let character = rope.byte_to_char(offset.min(rope.len_bytes()));
        let line = rope.char_to_line(character);
        let units = |character| match encoding {
            Encoding::Utf8 => rope.char_to_byte(character),
            Encoding::Utf16 => rope.char_to_utf16_cu(character),
            Encoding::Characters => character,
        };
        Position { line, column: units(character) - units(rope.line_to_char(line)) }
    }

    /// A position beyond its line or the text means their end; one inside a character means its start.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        offset_in(&self.rope, position, encoding)
    }

    /// The line that holds `offset`, counted from one as people do.
    pub fn line_number(&self, offset: usize) -> usize {
        self.rope.byte_to_line(offset.min(self.rope.len_bytes())) + 1
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        line_span(&self.rope, self.line_number(offset) - 1)
    }
}

pub(crate) fn offset_in(rope: &Rope, position: Position, encoding: Encoding) -> usize {
    if position.line >= rope.len_lines() {
        return rope.len_bytes();
    }
    let span = line_span(rope, position.line);
    let line = rope.byte_slice(span.range());
    let character = match encoding {
        Encoding::Utf8 => line.byte_to_char(position.column.min(line.len_bytes())),
        Encoding::Utf16 => line.utf16_cu_to_char(position.column.min(line.len_utf16_cu())),
        Encoding::Characters => position.column.min(line.len_chars()),
    };
    span.start + line.char_to_byte(character)
}

fn line_span(rope: &Rope, line: usize) -> Span {
    let (start, mut end) = (rope.line_to_byte(line), rope.line_to_byte(line + 1));
    while end > start && matches!(rope.byte(end - 1), b'\r' | b'\n') {
        end -= 1;
    }
    Span::new(start, end)
}
