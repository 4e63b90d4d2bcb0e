//! What a section means, and what came of running it. This crate does no I/O, and has no async or network code.
//!
//! A section is read into a [`Plan`], which still holds templates and is all that an editor needs. [`write`](mod@write)
//! turns a plan back into blocks. For a run, an [`Interpolator`] fills in the templates, the engine makes a [`Request`]
//! of that and gets a [`Response`], and both end up in an [`Outcome`].

pub mod arguments;
pub mod assertions;
pub mod auth;
pub mod captured;
pub mod dialect;
mod difference;
pub mod dynamic;
pub mod exchange;
mod field;
mod found;
mod interpolator;
pub mod json_template;
pub mod json_text;
mod long_json;
mod masked_reading;
pub mod numbers;
pub mod operators;
pub mod options;
pub mod outcome;
pub mod pattern;
pub mod percent;
pub mod place;
pub mod plan;
pub mod portability;
pub mod query;
pub mod request;
pub mod response;
mod rows;
pub mod scoped;
pub mod script;
mod secrets;
pub mod signal;
pub mod value_path;
pub mod write;
mod xml_text;

pub use captured::Captured;
pub use field::Field;
pub use found::Found;
pub use interpolator::Interpolator;
pub use json_text::without_lone_surrogates;
pub use outcome::{Check, Group, Next, Outcome, Presentation, ReportEntry, RunResult, Skip};
pub use plan::Plan;
pub use request::Request;
pub use response::{Response, ResponseBody};
pub use secrets::{
    CredentialPlace, Credentials, HIDDEN, Mask, Secrets, credential_places, find_secrets, searched_texts,
};
pub use voiden_ls_faker::Faker;

/// The operating system's environment, as the client has it.
pub type OsEnvironment = std::sync::Arc<std::collections::BTreeMap<String, String>>;
