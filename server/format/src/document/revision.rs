//! Several edits in a row, which cost one parse together.

use crate::{Document, Encoding, Position, TextEdit, position};
use ropey::Rope;

/// A document's text while it is being edited. Each edit counts in the text that the earlier ones have left.
pub struct Revision<'a> {
    original: &'a Document,
    rope: Rope,
}

impl<'a> Revision<'a> {
    pub fn of(original: &'a Document) -> Self {
        Self { original, rope: original.rope.clone() }
    }

    /// Like [`Document::offset`], in the text as it is now.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        position::offset_in(&self.rope, position, encoding)
    }

    pub fn edit(&mut self, edit: &TextEdit) {
        let first_character = self.rope.byte_to_char(edit.span.start);
        self.rope.remove(first_character..self.rope.byte_to_char(edit.span.end));
        self.rope.insert(first_character, &edit.new_text);
    }

    pub fn replace_all(&mut self, text: &str) {
        self.rope = Rope::from_str(text);
    }

    /// The text as it is now.
    pub fn text(&self) -> String {
        String::from(&self.rope)
    }

    /// Parses again only around the edits, and reads only the fences whose text has changed.
    pub fn finish(self) -> Document {
        let text = self.text();
        self.original.next_version(self.rope, text)
    }
}
