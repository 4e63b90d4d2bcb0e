//! Third-party plugins, under the real Node.

#[path = "../../support/mod.rs"]
mod support;

mod example;

mod failures;

mod hooks;

mod installing;
