//! Which plugins there are, how third-party ones get here, and the Node process that their runners run in.
//!
//! Errors are text for a person or an agent: what went wrong, and what to do about it.

mod host;
mod install;
mod inventory;
mod lock_file;
mod manager;
mod package;
mod registry;
mod store;

pub use host::{HostConfig, Hosts};
pub use install::{InstallScope, Installation, Update};
pub use inventory::{Inventory, PluginListing};
pub use lock_file::LockFile;
pub use manager::{Manager, Records};
pub use package::Target;
pub use store::PluginStore;
