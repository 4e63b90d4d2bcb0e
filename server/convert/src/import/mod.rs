//! Turns the files of other clients into projects.
//!
//! Each format has a module that reads its files into [`Collection`]s, whose requests are plans. [`lay_out`] then makes
//! the files of a project from one, in the same way for all of them. Nothing here reads or writes the disk: a [`Disk`]
//! is asked for what a source names.

mod auth;
mod bruno;
mod collection;
mod environments;
mod har;
mod http;
mod insomnia;
mod layout;
mod libraries;
mod openapi;
mod postman;
mod responses;
mod secrets;
mod source;
mod templates;
mod vetting;

pub use collection::{Collection, Note};
pub use environments::{Definition, EnvironmentFiles};
pub use layout::{NewProject, Placement, lay_out, slug};
pub use source::{Disk, ReadError, SourceFile, Upload};

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Postman,
    OpenApi,
    Http,
    Bruno,
    Insomnia,
    Har,
}

impl Format {
    pub const ALL: [Self; 6] = [Self::Postman, Self::OpenApi, Self::Http, Self::Bruno, Self::Insomnia, Self::Har];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Postman => "postman",
            Self::OpenApi => "openapi",
            Self::Http => "http",
            Self::Bruno => "bruno",
            Self::Insomnia => "insomnia",
            Self::Har => "har",
        }
    }

    /// Whether a file of this name is read when it is found in a folder.
    pub fn may_be_named(self, file_name: &str) -> bool {
        let endings: &[&str] = match self {
            Self::Postman => &[".json", ".postman_collection", ".postman_environment", ".postman_globals"],
            Self::OpenApi | Self::Insomnia => &[".json", ".yaml", ".yml"],
            Self::Http => &[".http", ".rest", ".env.json", ".env.json.user"],
            Self::Bruno => &[".bru", ".yml", ".yaml", "bruno.json"],
            Self::Har => &[".har"],
        };
        endings.iter().any(|ending| file_name.to_ascii_lowercase().ends_with(ending))
    }

    /// Reads the files. There is no collection if they hold nothing of this format.
    pub fn read(self, files: Vec<SourceFile>, disk: &dyn Disk) -> Result<Vec<Collection>, ReadError> {
        match self {
            Self::Postman => postman::read(files),
            Self::OpenApi => openapi::read(files, disk),
            Self::Http => http::read(&files, disk),
            Self::Bruno => bruno::read(&files, disk),
            Self::Insomnia => insomnia::read(&files),
            Self::Har => har::read(&files),
        }
    }
}
