//! Runs a resolved section: fills in its plan, sends the request, and then captures and checks.
//! It knows no store and no front end.

pub mod auth;
mod builder;
mod context;
mod http;
pub mod plugins;
mod protocols;
mod run;
mod scripts;
mod uploads;

pub use context::{Caller, Context};
pub use http::{AllowedHosts, CookieChange, CookieJar, download};
pub use run::Engine;
