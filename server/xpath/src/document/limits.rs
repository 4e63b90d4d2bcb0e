//! The limits on a document, which bound the time and memory that reading it takes.

use crate::Error;

pub(super) const MAX_DEPTH: usize = 1024;
/// How many nodes a document may have, attributes included.
pub(super) const MAX_NODES: usize = 5_000_000;
/// How many attributes one XML element may have.
pub(super) const MAX_ATTRIBUTES: usize = 1024;
/// How many namespace declarations an XML element and its ancestors may have together.
pub(super) const MAX_NAMESPACES: usize = 512;
pub(super) const MAX_ENTITIES: usize = 1024;
pub(super) const MAX_ENTITY_DEPTH: usize = 10;
/// How much text all the entity references of a document may stand for.
pub(super) const MAX_EXPANSION_MIB: usize = 1;

/// A limit that a document exceeds.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    Depth,
    Nodes,
    Attributes,
    Namespaces,
    Entities,
    Expansion,
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Invalid(match limit {
            Limit::Depth => format!("the document is nested more than {MAX_DEPTH} levels deep"),
            Limit::Nodes => format!("the document has more than {MAX_NODES} nodes"),
            Limit::Attributes => format!("an element has more than {MAX_ATTRIBUTES} attributes"),
            Limit::Namespaces => format!("an element is inside more than {MAX_NAMESPACES} namespace declarations"),
            Limit::Entities => format!("the document declares more than {MAX_ENTITIES} entities"),
            Limit::Expansion => "the document's entities expand too far".to_owned(),
        })
    }
}
