//! XPath 1.0 queries on XML and HTML response bodies.
//!
//! `roxmltree` and `html5ever` read the documents. The evaluator is this crate's own, because a query has to stop at a
//! deadline, which the XPath libraries cannot do.

mod deadline;
mod document;
mod eval;
mod query;

use std::time::Instant;

use crate::deadline::Deadline;
pub use crate::query::escaped;

/// The value of a query.
#[derive(Debug, Clone, PartialEq)]
pub enum Selected {
    /// The string-values of the selected nodes, in document order.
    Nodes(Vec<String>),
    Text(String),
    Number(f64),
    Boolean(bool),
}

/// Why a query has no value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// The deadline passed first.
    TimedOut,
    /// The query or the document is wrong or exceeds a limit, as the phrase explains.
    Invalid(String),
}

/// Checks that `query` is XPath 1.0, without a document. The error is a short phrase for people.
pub fn check(query: &str) -> Result<(), String> {
    query::parse(query)?;
    Ok(())
}

/// Evaluates `query` on `document`.
///
/// `is_html` is what the content type says. If it is false, text that is not well-formed XML but starts like HTML is
/// read as HTML all the same.
///
/// A prefix in the query stands for every namespace that the document binds it to. A name without a prefix matches
/// an element in no namespace, or in any namespace that the document makes a default.
pub fn select(document: &str, is_html: bool, query: &str, deadline: Instant) -> Result<Selected, Error> {
    let query = query::parse(query).map_err(Error::Invalid)?;
    let deadline = Deadline::new(deadline);
    deadline.check()?;
    let parsed = document::parse(document, is_html, &deadline)?;
    let tree = parsed.tree(query.uses_namespace_axis, &deadline)?;
    for prefix in &query.prefixes {
        tree.namespaces.require(prefix)?;
    }
    eval::evaluate(&query.expr, &tree, &deadline)
}
