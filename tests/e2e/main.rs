//! The real binary, driven as editors, agents and shells drive it. One target, so that it is linked once.

#[path = "../support/mod.rs"]
mod support;

mod agent;
mod app;
mod auth;
mod cli;
mod contract;
mod defaults;
mod editor;
mod faults;
mod hosts;
mod imports;
mod locations;
mod plugins;
mod project;
mod protocols;
mod publish;
mod requests;
mod schedule;
mod store;
mod stored;
mod suites;
mod transport;
