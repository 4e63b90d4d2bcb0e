//! Made-up values for `{{$faker.module.function(arguments)}}`, under the names that Faker.js gives them.
//!
//! A *call* is the text between `{{$faker.` and `}}`. Values come back as plain text: escaping them for a URL or a
//! JSON body is up to the caller.

mod arguments;
mod call;
mod catalog;
mod error;
mod function;
mod generators;
mod lookup;
mod source;

pub use catalog::functions;
pub use error::FakerError;
pub use function::Function;

use source::RandomSource;

/// A stream of made-up values.
#[derive(Debug)]
pub struct Faker {
    source: RandomSource,
}

impl Faker {
    /// Makes a generator. With a seed, the same calls in the same order give the same values, and dates count from
    /// 2026-01-01T00:00:00Z rather than from the clock.
    pub fn new(seed: Option<u64>) -> Self {
        Self { source: RandomSource::new(seed) }
    }

    /// The next value for a call such as `number.int({min: 1, max: 6})`.
    pub fn draw(&mut self, call: &str) -> Result<String, FakerError> {
        let (function, arguments) = call::parse(call)?;
        function.draw(&mut self.source, &arguments)
    }
}

/// Finds what [`Faker::draw`] would refuse in a call: its name, its parentheses or its arguments.
pub fn check(call: &str) -> Result<(), FakerError> {
    // No generator lets chance decide whether it fails, so one draw speaks for all.
    Faker::new(Some(0)).draw(call).map(drop)
}
