//! How a file is read together with the others of its project.

mod environments;
mod gate;
mod links;
