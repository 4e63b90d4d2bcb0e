//! Chance and the clock: all that a value depends on besides its arguments.

use std::ops::RangeInclusive;

use fake::Dummy;
use jiff::Timestamp;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The present for a seeded run: 2026-01-01T00:00:00Z.
const SEEDED_NOW: Timestamp = Timestamp::constant(1_767_225_600, 0);

#[derive(Debug)]
pub(crate) struct RandomSource {
    /// The generator. Unlike `StdRng`, this one gives the same numbers on every platform.
    pub(crate) rng: ChaCha8Rng,
    fixed_now: Option<Timestamp>,
}

impl RandomSource {
    pub(crate) fn new(seed: Option<u64>) -> Self {
        Self { rng: seed.map_or_else(rand::make_rng, ChaCha8Rng::seed_from_u64), fixed_now: seed.map(|_| SEEDED_NOW) }
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.fixed_now.unwrap_or_else(Timestamp::now)
    }

    #[expect(clippy::needless_pass_by_value, reason = "a faker is a marker built on the spot")]
    pub(crate) fn fake<F>(&mut self, faker: F) -> String
    where
        String: Dummy<F>,
    {
        String::dummy_with_rng(&faker, &mut self.rng)
    }

    pub(crate) fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.rng.random_range(range)
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    /// Picks one of `items`, which must not be empty.
    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.rng.random_range(0..items.len())]
    }

    /// One of the space-separated `words`.
    pub(crate) fn word(&mut self, words: &str) -> String {
        (*self.pick(&words.split_whitespace().collect::<Vec<_>>())).to_owned()
    }

    /// Draws `length` characters from `alphabet`, which must not be empty.
    pub(crate) fn characters(&mut self, alphabet: &str, length: i64) -> String {
        let alphabet: Vec<_> = alphabet.chars().collect();
        (0..length).map(|_| *self.pick(&alphabet)).collect()
    }

    pub(crate) fn joined(&mut self, count: i64, separator: &str, part: impl Fn(&mut Self) -> String) -> String {
        (0..count).map(|_| part(self)).collect::<Vec<_>>().join(separator)
    }
}
