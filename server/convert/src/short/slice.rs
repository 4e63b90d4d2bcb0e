//! A piece of a text that knows its place, and the ways in which a value is quoted in a view.

use serde_json::Value;
use voiden_ls_format::{Span, Text};

/// Starts a value that is written as a JSON string. Plain quotes cannot, since they belong to many values.
const QUOTE: &str = "$\"";

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

/// The lines of a text without their ends. As in an editor, a lone carriage return ends one too.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Slice<'_>> {
    let mut rest = Slice { text, start: 0 };
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (line, after) =
            rest.split_at(rest.text.bytes().position(|it| it == b'\n' || it == b'\r').unwrap_or(rest.text.len()));
        rest = after.after("\r\n").unwrap_or_else(|| after.split_at(after.text.len().min(1)).1);
        Some(line)
    })
}

impl<'a> Slice<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self { text, start: 0 }
    }

    pub(super) fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub(super) fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn to_text(self) -> Text {
        Text::new(self.text, self.span())
    }

    /// An empty value at its end.
    pub(super) fn nothing(self) -> Text {
        Text::new("", Span::empty(self.span().end))
    }

    pub(super) fn split_at(self, index: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(index);
        (Self { text: before, start: self.start }, Self { text: after, start: self.start + index })
    }

    /// The part before the first such character, and the rest from there.
    pub(super) fn until(self, is_end: impl Fn(char) -> bool) -> (Self, Self) {
        self.split_at(self.text.find(is_end).unwrap_or(self.text.len()))
    }

    pub(super) fn after(self, prefix: &str) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.split_at(prefix.len()).1)
    }

    pub(super) fn before(self, suffix: &str) -> Option<Self> {
        Some(Self { text: self.text.strip_suffix(suffix)?, ..self })
    }

    pub(super) fn trim_start(self) -> Self {
        self.until(|c| !c.is_whitespace() && c != '\u{feff}').1
    }

    pub(super) fn trim_end(self) -> Self {
        Self { text: self.text.trim_end(), ..self }
    }

    pub(super) fn trim(self) -> Self {
        self.trim_start().trim_end()
    }

    /// Its first word, and what follows that.
    pub(super) fn word(self) -> (Self, Self) {
        self.trim_start().until(char::is_whitespace)
    }

    /// The value of the JSON string that it starts with, and what follows that.
    pub(super) fn json_string(self) -> Result<(Text, Self), String> {
        let mut strings = serde_json::Deserializer::from_str(self.text).into_iter::<String>();
        match strings.next() {
            Some(Ok(value)) => {
                let (written, rest) = self.split_at(strings.byte_offset());
                Ok((Text::new(value, written.span()), rest))
            }
            _ => {
                Err("this quoted value is not a JSON string; end it with `\"`, and write `\\\\` for a backslash"
                    .to_owned())
            }
        }
    }

    /// The `$"…"` that it starts with, if it does, and what follows that.
    pub(super) fn quoted(self) -> Result<Option<(Text, Self)>, String> {
        let start = self.trim_start();
        if start.text.starts_with(QUOTE) { start.split_at(1).1.json_string().map(Some) } else { Ok(None) }
    }

    /// All of it as one value, which may be quoted.
    pub(super) fn value(self) -> Result<Text, String> {
        match self.quoted()? {
            Some((value, rest)) if rest.trim().is_empty() => Ok(value),
            Some(_) => Err("nothing can follow this quoted value; move it inside the quotes".to_owned()),
            None => Ok(self.trim().to_text()),
        }
    }

    /// One of several values on a line: a word, in which a `{{reference}}` may have spaces, or a text in plain quotes.
    pub(super) fn argument(self) -> Result<(Text, Self), String> {
        if self.text.starts_with('"') {
            return self.json_string();
        }
        if let Some(inside) = self.after("'") {
            let (value, rest) = inside.until(|c| c == '\'');
            return Ok((value.to_text(), rest.after("'").ok_or("this quote is never closed; end it with `'`")?));
        }
        let is_in_reference = |index: usize| {
            self.text[..index].rfind("{{") > self.text[..index].rfind("}}") && self.text[index..].contains("}}")
        };
        let mut blanks = self.text.match_indices(char::is_whitespace).map(|(index, _)| index);
        let (word, rest) = self.split_at(blanks.find(|index| !is_in_reference(*index)).unwrap_or(self.text.len()));
        Ok((word.to_text(), rest))
    }
}

/// `value` as `$"…"`.
pub(super) fn quote(value: &str) -> String {
    format!("${}", Value::from(value))
}

/// Whether a value could not stand in a line as it is, whatever is around it.
pub(super) fn needs_quotes(value: &str) -> bool {
    value.starts_with(QUOTE) || value.contains(char::is_control) || Slice::of(value).trim().text != value
}

/// The reverse of [`Slice::value`].
pub(super) fn as_value(value: &str) -> String {
    if needs_quotes(value) { quote(value) } else { value.to_owned() }
}

/// The reverse of [`Slice::argument`].
pub(super) fn as_argument(value: &str) -> String {
    let is_open = value.rfind("{{") > value.rfind("}}");
    let is_word =
        !value.starts_with(['"', '\'']) && Slice::of(value).argument().is_ok_and(|(word, _)| word.value == value);
    if value.contains(char::is_control) {
        Value::from(value).to_string()
    } else if is_word && !is_open {
        value.to_owned()
    } else if value.contains('"') && !value.contains('\'') {
        format!("'{value}'")
    } else {
        Value::from(value).to_string()
    }
}
