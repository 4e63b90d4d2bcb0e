#![cfg(test)]

mod catalog;
mod errors;
mod values;

use voiden_ls_faker::Faker;

/// Enough draws to reach both ends of a small range.
fn draws(call: &str) -> Vec<String> {
    let mut faker = Faker::new(Some(1));
    (0..300).map(|_| faker.draw(call).unwrap()).collect()
}
