//! The commands of a shell.

mod demo;
