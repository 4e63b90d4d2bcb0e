//! Turns the text of a `.void` file into blocks with spans. It does no I/O, and parsing never fails:
//! what is wrong with a file comes back as [`Problem`]s.

pub mod app_text;
mod block;
pub mod catalog;
mod change;
pub mod compose;
mod document;
pub mod inherited;
pub mod lines;
mod lint;
pub mod merge;
mod node;
mod position;
mod problem;
mod span;
mod spelling;
mod splice;
mod table;
pub mod template;
pub mod verification;
pub mod yaml;
mod yaml_errors;

pub use block::Block;
pub use catalog::Kind;
pub use change::Change;
pub use document::{Chunk, ChunkId, Document, Revision, common_prefix};
pub use node::Node;
pub use position::{Encoding, Position};
pub use problem::{Code, Fix, Problem, Severity, Subject};
pub use span::{Shift, Span, Text, TextEdit};
pub use spelling::{closest, quoted_list};
pub use table::{Cell, Row};
