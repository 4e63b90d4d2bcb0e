//! Turns other notations into the model's requests. This crate does no I/O.

pub mod curl;
