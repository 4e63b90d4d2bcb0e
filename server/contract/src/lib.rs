//! What an API's description says about a request and its response. This crate does no I/O.
//!
//! A [`Description`] is the [`File`]s of an OpenAPI document, which stay trees of plain values with their places.
//! Nothing is compiled ahead, so a long description costs only its parse. An [`Operation`] is found by a [`Route`], and
//! its schemas check values and, as a [`Shape`], say what members a value can have.

mod description;
pub mod example;
mod file;
pub mod graphql;
pub mod json;
mod operation;
mod parameter;
pub mod request;
pub mod response;
mod route;
mod sample;
mod schema;

pub use description::{Description, Fault, Node, Unloaded};
pub use file::File;
pub use operation::{Media, Operation};
pub use parameter::{Location, Parameter};
pub use route::{Lookup, Route};
pub use sample::{outline, sample_plan, sample_value};
pub use schema::{Direction, Member, Shape, Step, Violation, path_text, violations};
