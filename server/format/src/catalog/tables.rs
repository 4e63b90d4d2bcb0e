//! The blocks that hold a table, and all that differs between them in how their rows are read.

use super::Kind;
use crate::Row;

/// A block type that holds a table. Code that treats tables differently matches on this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Headers,
    Query,
    Path,
    Cookies,
    Options,
    /// A URL-encoded form.
    Form,
    Multipart,
    Auth,
    Assertions,
    Captures,
}

/// The facts about one kind of table.
pub struct TableRules {
    /// The `type` of its block.
    pub block: Kind,
    pub columns: &'static [&'static str],
    /// The keys of a row, where rows may also be written as maps under `attrs.rows`.
    pub row_keys: &'static [&'static str],
    /// Whether a cell may hold a file.
    pub takes_files: bool,
    identity: Identity,
}

/// What makes one row restate another, such as an inherited one.
enum Identity {
    Name,
    NameInAnyCase,
    /// Every cell but the description.
    Condition,
}

const fn pairs(block: Kind) -> TableRules {
    TableRules { block, columns: &["name", "value"], row_keys: &[], takes_files: false, identity: Identity::Name }
}

impl Table {
    /// Every table, in the order of the catalog.
    pub fn all() -> impl Iterator<Item = Self> {
        super::BLOCK_TYPES.iter().filter_map(|block_type| block_type.table)
    }

    pub const fn rules(self) -> TableRules {
        match self {
            Self::Headers => TableRules { identity: Identity::NameInAnyCase, ..pairs(Kind::Headers) },
            Self::Query => pairs(Kind::Query),
            Self::Path => pairs(Kind::Path),
            Self::Cookies => pairs(Kind::Cookies),
            Self::Options => TableRules { columns: &["option", "value"], ..pairs(Kind::Options) },
            Self::Form => pairs(Kind::Form),
            Self::Multipart => TableRules { takes_files: true, ..pairs(Kind::Multipart) },
            Self::Auth => pairs(Kind::Auth),
            Self::Assertions => TableRules {
                block: Kind::Assertions,
                columns: &["description", "field", "operator", "expected"],
                row_keys: &["description", "field", "operator", "expectedValue"],
                takes_files: false,
                identity: Identity::Condition,
            },
            Self::Captures => {
                TableRules { columns: &["name", "expression"], row_keys: &["key", "value"], ..pairs(Kind::Captures) }
            }
        }
    }

    /// The `type` of its block.
    pub const fn block(self) -> Kind {
        self.rules().block
    }

    /// Whether two first cells name the same thing.
    pub fn is_same_name(self, one: &str, other: &str) -> bool {
        match self.rules().identity {
            Identity::NameInAnyCase => one.eq_ignore_ascii_case(other),
            Identity::Name | Identity::Condition => one == other,
        }
    }

    /// Whether one row restates the other.
    pub fn is_same_row(self, one: &Row, other: &Row) -> bool {
        let rules = self.rules();
        match rules.identity {
            Identity::Condition => {
                (1..rules.columns.len()).all(|column| one.text(column).value == other.text(column).value)
            }
            Identity::Name | Identity::NameInAnyCase => self.is_same_name(&one.text(0).value, &other.text(0).value),
        }
    }
}
