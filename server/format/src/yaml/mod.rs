//! YAML with byte spans, and scalars as they are written: `007` stays `007`.

mod reader;

pub use reader::parse;

use crate::{Shift, Span, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Yaml {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Scalar { text: String, plain: bool },
    List(Vec<Yaml>),
    Map(Vec<(Text, Yaml)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct YamlError {
    pub span: Span,
    pub message: String,
}

impl Yaml {
    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn to_text(&self) -> Option<Text> {
        self.as_str().map(|value| Text::new(value, self.span))
    }

    /// `true` or `false`, quoted or not, in any letter case.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_str()?.trim().to_ascii_lowercase().parse().ok()
    }

    pub fn as_list(&self) -> Option<&[Yaml]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map; none for any other value.
    pub fn entries(&self) -> &[(Text, Yaml)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The value under `key`, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Yaml> {
        self.entries().iter().find(|(name, _)| name.value == key).map(|(_, value)| value).filter(|it| !it.is_null())
    }

    /// Whether YAML 1.2 takes this scalar for a number or a boolean.
    pub fn is_number_or_bool(&self) -> bool {
        let Value::Scalar { text, plain: true } = &self.value else { return false };
        let in_radix =
            |prefix, radix| text.strip_prefix(prefix).is_some_and(|it| u128::from_str_radix(it, radix).is_ok());
        let is_decimal = text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok();
        is_decimal || in_radix("0x", 16) || in_radix("0o", 8) || self.as_bool().is_some()
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Scalar { text, .. } => {
                let typed = self.is_number_or_bool().then(|| serde_json::from_str(&text.to_lowercase()).ok());
                typed.flatten().unwrap_or_else(|| text.as_str().into())
            }
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|(key, value)| (key.value.clone(), value.to_json())).collect(),
        }
    }

    /// The bytes that a copy takes, and how deep it nests.
    fn measure(&self) -> (usize, usize) {
        let own = (size_of::<Self>() + self.as_str().map_or(0, str::len), 0);
        let items = self.as_list().unwrap_or_default().iter().map(|item| (0, item));
        let entries = self.entries().iter().map(|(key, value)| (key.value.len(), value));
        items.chain(entries).fold(own, |(size, depth), (key_size, child)| {
            let (child_size, child_depth) = child.measure();
            (size + key_size + child_size, depth.max(child_depth + 1))
        })
    }
}

impl Shift for Yaml {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        match &mut self.value {
            Value::List(items) => items.shift(by),
            Value::Map(entries) => entries.shift(by),
            Value::Null | Value::Scalar { .. } => {}
        }
    }
}
