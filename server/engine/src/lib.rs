//! Runs a resolved section: fills in its plan, sends the request, and then captures and checks.
//! It knows no store and no front end.

mod allowed_hosts;
pub mod auth;
mod builder;
mod context;
mod cookies;
mod engine;
mod failure;
mod http;
mod plugin_host;
pub mod plugins;
mod protocols;
mod run;
mod scripts;
mod tokens;
mod uploads;

pub use allowed_hosts::AllowedHosts;
pub use context::{Caller, Context, Iteration, SharedSandbox, StreamWatch};
pub use cookies::{CookieChange, CookieJar};
pub use engine::Engine;
pub use http::download;
