//! The tools of `voiden-ls --mcp`.

mod confinement;
mod running;
mod secrets;
