//! The tools of `voiden-ls --mcp`.

mod authoring;
mod confinement;
mod guides;
mod http;
mod registration;
mod running;
mod secrets;
