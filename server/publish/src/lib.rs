//! Turns `tool` blocks into tools that are served only while they are known to work. It knows no transport.
//!
//! A [`Project`] finds the tools under a root. A [`Verification`] holds what the rows of one have shown, and an
//! [`Entry`] what follows from that. A [`Publisher`] keeps a [`Catalog`] of entries up to date.

mod call;
mod catalog;
mod project;
mod publisher;
mod schedule;
mod status;
mod verify;

pub use catalog::{Catalog, Decision, Entry};
pub use project::Project;
pub use publisher::{Options, Publisher};
pub use status::{remember, write_status};
pub use verify::{RowOutcome, Verification, rehearse, verify};
