//! Typed access to the arguments of one call. A getter gives `None` for an argument that was left out.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use crate::error::{FakerError, Result, quoted};
use crate::function::Function;

/// The largest whole number that JavaScript, and so many a JSON reader, holds exactly.
pub(crate) const MAX_INTEGER: i64 = (1 << 53) - 1;
/// The most characters, words or sentences that one call may ask for.
pub(crate) const MAX_COUNT: i64 = 10_000;

pub(crate) struct Arguments {
    function: &'static Function,
    named: Map<String, Value>,
}

impl Arguments {
    pub(crate) fn new(function: &'static Function, named: Map<String, Value>) -> Self {
        Self { function, named }
    }

    pub(crate) fn error(&self, problem: impl Display) -> FakerError {
        self.function.misuse(format!("in `{}`, {problem}", self.function.name))
    }

    /// Reads `name` with `convert`, which gives `None` for a value that is not what `expected` describes.
    pub(crate) fn read<'a, T>(
        &'a self,
        name: &str,
        expected: impl Display,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |value| self.error(format!("`{name}` must be {expected}, not `{value}`"));
        self.named.get(name).map(|value| convert(value).ok_or_else(|| refuse(value))).transpose()
    }

    pub(crate) fn missing(&self, name: &str) -> FakerError {
        self.error(format!("`{name}` is required"))
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<&str>> {
        self.read(name, "text in quotes", Value::as_str)
    }

    pub(crate) fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.read(name, "`true` or `false`", Value::as_bool)
    }

    /// The meaning of the word that was given, in any letter case.
    pub(crate) fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.read(name, format!("one of {}", quoted(choices.iter().map(|choice| choice.0))), |value| {
            let given = value.as_str()?;
            choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given)).map(|choice| choice.1)
        })
    }

    pub(crate) fn number(&self, name: &str, allowed: RangeInclusive<f64>) -> Result<Option<f64>> {
        let expected = format!("a number from {} to {}", allowed.start(), allowed.end());
        self.read(name, expected, |value| value.as_f64().filter(|number| allowed.contains(number)))
    }

    pub(crate) fn integer(&self, name: &str, allowed: RangeInclusive<i64>) -> Result<Option<i64>> {
        let expected = format!("a whole number from {} to {}", allowed.start(), allowed.end());
        self.read(name, expected, |value| whole(value).filter(|number| allowed.contains(number)))
    }

    /// `min` and `max` as numbers within `±limit`.
    pub(crate) fn number_bounds(&self, limit: f64, default: RangeInclusive<f64>) -> Result<RangeInclusive<f64>> {
        let min = self.number("min", -limit..=limit)?.unwrap_or(*default.start());
        let max = self.number("max", -limit..=limit)?.unwrap_or(*default.end());
        self.ordered(min, max)
    }

    /// `min` and `max` as whole numbers.
    pub(crate) fn integer_bounds(
        &self,
        allowed: RangeInclusive<i64>,
        default: RangeInclusive<i64>,
    ) -> Result<RangeInclusive<i64>> {
        let min = self.integer("min", allowed.clone())?.unwrap_or(*default.start());
        let max = self.integer("max", allowed)?.unwrap_or(*default.end());
        self.ordered(min, max)
    }

    /// How many of something to make. Faker.js writes that as `5`, `{min, max}` or `{length: {min, max}}`.
    pub(crate) fn count(&self, name: &str, default: RangeInclusive<i64>) -> Result<RangeInclusive<i64>> {
        if let Some(Value::Object(range)) = self.named.get(name) {
            if let Some(key) = range.keys().find(|key| !matches!(key.as_str(), "min" | "max")) {
                return Err(self.error(format!("`{name}` has no option `{key}`, only `min` and `max`")));
            }
            return Self::new(self.function, range.clone()).count(name, default);
        }
        match self.integer(name, 0..=MAX_COUNT)? {
            Some(exact) => Ok(exact..=exact),
            None => self.integer_bounds(0..=MAX_COUNT, default),
        }
    }

    fn ordered<T: PartialOrd + Display>(&self, min: T, max: T) -> Result<RangeInclusive<T>> {
        if min <= max {
            return Ok(min..=max);
        }
        let origin = |name| if self.named.contains_key(name) { "" } else { " by default" };
        Err(self.error(format!("`min` ({min}{}) must not exceed `max` ({max}{})", origin("min"), origin("max"))))
    }
}

/// The value as a whole number. `1e3` and `2.0` count as such, as they do in JavaScript.
pub(crate) fn whole(value: &Value) -> Option<i64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}
