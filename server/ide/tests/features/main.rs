//! Each feature in process, on files in memory. `$0` marks the cursor.

mod actions;
mod completion;
mod contract;
mod diagnostics;
mod fixture;
mod generated;
mod graphql;
mod hover;
mod navigation;
mod reading;
