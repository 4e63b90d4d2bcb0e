//! Reading a query. Every mistake that does not depend on the document is found here.

pub(crate) mod ast;
mod lexer;
mod parser;
mod quoting;
mod vocabulary;

pub(crate) use parser::parse;
pub use quoting::escaped;
