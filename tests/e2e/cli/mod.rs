//! The commands of a shell.

mod check;
mod demo;
mod import;
mod init;
