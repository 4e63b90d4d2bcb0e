//! Each feature in process, on files in memory. `$0` marks the cursor.

mod actions;
mod completion;
mod diagnostics;
mod fixture;
mod hover;
mod navigation;
mod reading;
