//! Reads JSON into the tree that YAML has, with the place of each value. A YAML parser takes many times as long.

use voiden_ls_format::yaml::{Value, Yaml, YamlError};
use voiden_ls_format::{Span, Text, template};

const MAX_DEPTH: usize = 128;

pub fn parse(text: &str) -> Result<Yaml, YamlError> {
    Reader::new(text, None).document()
}

/// Reads a body as people write it, with comments and variables. What a variable has a say in is [unknown](is_unknown).
pub fn parse_template(template: &str) -> Result<Yaml, YamlError> {
    Reader::new(&template::with_stand_ins(template, "1"), Some(template)).document()
}

/// Whether it stands for a value that is not known yet. JSON has no bare value that is empty.
pub fn is_unknown(value: &Yaml) -> bool {
    matches!(&value.value, Value::Scalar { text, plain: true } if text.is_empty())
}

struct Reader<'a> {
    text: &'a str,
    /// The text with its references, if it may have any.
    template: Option<&'a str>,
    at: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, template: Option<&'a str>) -> Self {
        Self { text, template, at: text.len() - text.trim_start_matches('\u{feff}').len() }
    }

    fn document(mut self) -> Result<Yaml, YamlError> {
        let value = self.value(0)?;
        if self.peek().is_some() { Err(self.error("more follows the value")) } else { Ok(value) }
    }

    fn error(&self, message: impl Into<String>) -> YamlError {
        YamlError { span: Span::empty(self.at), message: message.into() }
    }

    /// Goes to the next token, and gives its first byte.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.text[self.at..].trim_ascii_start();
            self.at = self.text.len() - rest.len();
            self.at += match rest.as_bytes() {
                [b'/', b'/', ..] if self.template.is_some() => rest.find('\n')?,
                [b'/', b'*', ..] if self.template.is_some() => rest.find("*/")? + "*/".len(),
                bytes => return bytes.first().copied(),
            };
        }
    }

    fn takes(&mut self, sign: u8) -> bool {
        let is_there = self.peek() == Some(sign);
        self.at += usize::from(is_there);
        is_there
    }

    fn has_reference(&self, span: Span) -> bool {
        self.template.is_some_and(|template| template[span.range()].contains("{{"))
    }

    fn value(&mut self, depth: usize) -> Result<Yaml, YamlError> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("it nests deeper than the limit of {MAX_DEPTH} levels")));
        }
        let (first, start) = (self.peek(), self.at);
        let value = match first {
            Some(b'{') => self.object(depth)?,
            Some(b'[') => self.list(depth)?,
            _ => self.scalar()?,
        };
        Ok(Yaml { span: Span::new(start, self.at), value })
    }

    fn list(&mut self, depth: usize) -> Result<Value, YamlError> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.takes(b']') {
            if !items.is_empty() && !self.takes(b',') {
                return Err(self.error("a `,` or a `]` is missing"));
            }
            items.push(self.value(depth + 1)?);
        }
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn object(&mut self, depth: usize) -> Result<Value, YamlError> {
        self.at += 1;
        let (mut entries, mut has_unknown_key) = (Vec::new(), false);
        while !self.takes(b'}') {
            if (has_unknown_key || !entries.is_empty()) && !self.takes(b',') {
                return Err(self.error("a `,` or a `}` is missing"));
            }
            let key = self.value(depth + 1)?;
            has_unknown_key |= is_unknown(&key);
            match (is_unknown(&key), key.value, self.takes(b':')) {
                // A variable holds whole members.
                (true, _, false) => {}
                (true, _, true) => drop(self.value(depth + 1)?),
                (_, Value::Scalar { text, plain: false }, true) => {
                    entries.push((Text::new(text, key.span), self.value(depth + 1)?));
                }
                _ => return Err(self.error("a key in quotes and a `:` are needed here")),
            }
        }
        entries.shrink_to_fit();
        Ok(if has_unknown_key { unknown() } else { Value::Map(entries) })
    }

    fn scalar(&mut self) -> Result<Value, YamlError> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let is_quoted = rest.starts_with('"');
        let length = if is_quoted {
            voiden_ls_model::json_text::string_length(rest)
        } else {
            rest.find(|sign: char| !sign.is_ascii_alphanumeric() && !"+-.".contains(sign)).unwrap_or(rest.len())
        };
        let written = &rest[..length];
        let value = match written {
            _ if self.has_reference(Span::new(start, start + length)) => unknown(),
            "null" => Value::Null,
            "true" | "false" => Value::Scalar { text: written.to_owned(), plain: true },
            _ if is_quoted => {
                let text = serde_json::from_str(written)
                    .or_else(|_| serde_json::from_str(&voiden_ls_model::without_lone_surrogates(written)));
                Value::Scalar { text: text.map_err(|_| self.error("this string is not valid"))?, plain: false }
            }
            _ if written.parse::<serde_json::Number>().is_ok() => {
                Value::Scalar { text: written.to_owned(), plain: true }
            }
            _ => return Err(self.error("a value is missing")),
        };
        self.at += length;
        Ok(value)
    }
}

fn unknown() -> Value {
    Value::Scalar { text: String::new(), plain: true }
}
