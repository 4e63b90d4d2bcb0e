//! The short form of a file as a buffer of that file, and as a file of its own for editors that need one.
//!
//! The rest of the store sees only the `.void` text that a short form stands for. So runs, records and agents' edits
//! need to know nothing of it.

mod bases;
mod buffer;
mod file;
mod saving;

pub use buffer::{ShortBuffer, ShortOpening};
pub use file::ShortFile;
pub use saving::SaveError;
