//! The functions that need more than their line in the catalog, by Faker.js module.
//!
//! Whether a generator fails depends on its arguments alone, never on what it draws: `check` relies on that.

pub(crate) mod commerce;
pub(crate) mod date;
pub(crate) mod finance;
pub(crate) mod helpers;
pub(crate) mod image;
pub(crate) mod internet;
pub(crate) mod location;
pub(crate) mod lorem;
pub(crate) mod number;
pub(crate) mod person;
pub(crate) mod phone;
pub(crate) mod string;
