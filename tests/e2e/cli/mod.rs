//! The commands of a shell.

mod check;
mod demo;
mod help;
mod import;
mod init;
mod mail;
mod reports;
mod run;
mod run_flow;
mod session;
mod short_form;
mod stitch;
