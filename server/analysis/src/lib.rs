//! A file with all that it takes to check or run it. This crate does no I/O: it asks a [`Host`], and keeps the answers.
//!
//! A [`Context`] is what surrounds the files of one folder. A [`View`] is a file's sections in a context, all resolved
//! at once, as a run needs them. A [`Snapshot`] is the same for a file that is being typed in: it is worked out section
//! by section, and the next version takes over whatever the edit has not touched.

mod captures;
mod choice;
mod chunk;
mod context;
pub mod contract;
pub mod coverage;
mod data;
mod environment;
mod host;
mod inputs;
mod memo;
pub mod record;
pub mod references;
mod run;
mod run_matching;
mod scope;
mod snapshot;
mod stitch;
pub mod tools;
mod values;
mod view;

pub use captures::{Capture, CaptureSet, Captures, Destination, Reroute};
pub use choice::{ChoiceError, SectionChoice};
pub use chunk::{Cached, ChunkAnalysis, Heading};
pub use context::Context;
pub use data::{DataRow, data_rows, iteration_rows, iterations_in};
pub use environment::{Choices, DEFAULT_ENVIRONMENT, NamedFile};
pub use host::{Exposure, Host, Plugins, ToolPlace};
pub use inputs::Inputs;
pub use run::{Run, SectionId};
pub use scope::Scope;
pub use snapshot::{SectionPlace, Snapshot};
pub use stitch::{Pattern, Stitch};
pub use values::{Values, add_secret_captures, may_hold_token, names_in_question};
pub use view::{Source, View};

/// An agent gets at most this many characters of a body, and a recorded block holds as many.
pub const BODY_LIMIT: usize = 20_000;
