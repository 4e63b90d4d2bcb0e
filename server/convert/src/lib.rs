//! Other notations for requests. This crate does no I/O.

pub mod curl;
pub mod import;
pub mod short;
