//! The language server. In fixtures, `$0` is the cursor.

mod actions;
pub(crate) mod completion;
mod credentials;
mod embedded;
mod fixes;
mod hover;
mod navigation;
mod reading;
mod running;
mod short_features;
mod short_sharing;
mod starting;
mod viewer;
mod watching;
