//! `tool` blocks: what each says, which sections it names, and whether it may be served. Nothing here sends.

mod arguments;
mod definition;
mod finder;
mod names;
mod read;
mod tool;
mod validate;

pub use definition::{Definition, Parameter, RESERVED_NAMES, VerificationRow};
pub(crate) use finder::in_snapshot;
pub use finder::{in_file, in_file_of_project, tool_blocks, tool_names};
pub use names::name_tools;
pub use tool::{Target, Tool, ToolState, Verdict};
pub use validate::distinct_names;
