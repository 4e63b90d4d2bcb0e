//! What an editor shows, as plain data in byte offsets. It knows no LSP type, and never sends or runs anything.

mod diagnostics;
mod hover;
mod lenses;
mod markdown;
mod response_page;

pub use diagnostics::{check, stale_buffer, with_run_findings};
pub use hover::{Hover, hover};
pub use lenses::{Action, Lens, choices, lenses};
pub use response_page::response_page;
