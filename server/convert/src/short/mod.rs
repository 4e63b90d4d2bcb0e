//! The short form: a view of a `.void` file in the notation of `.http` files, which can be edited.
//!
//! Both texts are read into the same [`piece`]s, one section at a time: the source by [`source`], and the view by
//! [`parse`]. [`print`] writes pieces as a view. To apply a view, [`matching`] finds the section that each of its sections
//! stems from, and [`splice`] changes that one until it has the typed pieces. So all analysis and every run work on
//! `.void` text, and [`map`] carries places between the two.
//!
//! Each step checks its result by reading it back. A block that does not come back from its short spelling is shown as
//! one line that stands for it, and typed text that does not come back from the source is marked as not applied.

mod form;
mod map;
mod matching;
mod parse;
mod piece;
mod plan;
mod print;
mod slice;
mod source;
mod spelling;
mod splice;
mod spot;

pub use form::{ShortForm, show};
pub(crate) use plan::{body_text, read_plan};
pub use spelling::{DIRECTIVES, Directive, shown_capture};
pub use spot::Spot;

/// What follows the name of a `.void` file in the name of its short form.
pub const SUFFIX: &str = ".http";
