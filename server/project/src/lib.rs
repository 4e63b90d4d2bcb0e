//! Resolves a document against its project: links, inheritance, environments and the version gate.
//! Every read goes through [`Files`], so this crate knows neither the disk nor an editor's buffers.

pub mod dotenv;
pub mod env_file;
mod environment;
mod files;
mod gate;
mod installed;
mod links;
mod profile;
mod profiles;
mod project;
mod secrecy;
mod section;
mod sources;

pub use environment::{Environment, Origin, Variable};
pub use files::{FileError, Files, is_setting};
pub use gate::{Gate, GateMode, parse_version, satisfies};
pub use installed::{Container, InstalledPlugin, PLUGIN_LOCK_FILE};
pub use links::LinkTally;
pub use profile::Profile;
pub use profiles::{Profiles, Selection, SelectionError};
pub use project::{INHERITED_FILE, Project, UNSAVED_FILE};
pub use secrecy::{Secrecy, has_secret_name, looks_random};
pub use section::{Resolved, Section, SectionBlock, resolve};
pub use sources::{Location, Sources};
