//! One entry of the catalog, and what its signature allows.

use crate::arguments::Arguments;
use crate::error::{FakerError, Result};
use crate::source::RandomSource;

/// A function that may follow `$faker.`.
#[derive(Debug)]
pub struct Function {
    /// The full name, such as `person.firstName`.
    pub name: &'static str,
    /// One line on what it returns.
    pub help: &'static str,
    /// Positional arguments, an object of options, or either: `sex`, `{min, max}`, `max | {min, max}`. Empty for
    /// none. Calls are checked against this very text.
    pub arguments: &'static str,
    generator: Generator,
}

#[derive(Debug)]
enum Generator {
    Plain(fn(&mut RandomSource) -> String),
    WithArguments(fn(&mut RandomSource, &Arguments) -> Result<String>),
}

pub(crate) const fn plain(
    name: &'static str,
    help: &'static str,
    generate: fn(&mut RandomSource) -> String,
) -> Function {
    Function { name, help, arguments: "", generator: Generator::Plain(generate) }
}

pub(crate) const fn taking(
    name: &'static str,
    arguments: &'static str,
    help: &'static str,
    generate: fn(&mut RandomSource, &Arguments) -> Result<String>,
) -> Function {
    Function { name, help, arguments, generator: Generator::WithArguments(generate) }
}

impl Function {
    pub(crate) fn draw(&self, source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
        match self.generator {
            Generator::Plain(generate) => Ok(generate(source)),
            Generator::WithArguments(generate) => generate(source, arguments),
        }
    }

    pub(crate) fn positional_names(&self) -> Vec<&'static str> {
        names_in(self.arguments.split('{').next().unwrap_or_default())
    }

    pub(crate) fn option_names(&self) -> Vec<&'static str> {
        names_in(self.arguments.split('{').nth(1).unwrap_or_default())
    }

    /// An error whose help shows every way to call this function.
    pub(crate) fn misuse(&self, message: String) -> FakerError {
        let forms: Vec<_> = self.arguments.split(" | ").map(|form| format!("`{}({form})`", self.name)).collect();
        FakerError { message, help: format!("write {}", forms.join(" or ")), suggestion: None }
    }
}

fn names_in(signature: &str) -> Vec<&str> {
    signature.split(|c: char| !c.is_ascii_alphabetic()).filter(|name| !name.is_empty()).collect()
}
