//! The options that importers write, so that a collection runs as it did in its own client.

use super::written;
use crate::dialect::Dialect;
use crate::rows::{self, Pair};
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Problem, Span, Text, template};
use voiden_ls_project::Section;

pub const DIALECT: &str = "dialect";
pub const ITERATIONS: &str = "iterations";
pub const NOT_IMPORTED: &str = "not_imported";
pub const SCRIPT_FLOW: &str = "script_flow";
pub const SCRIPT_LOCATION: &str = "script_location";
pub const SCRIPT_VARIABLES: &str = "script_variables";
pub(super) const MAX_JUMPS: &str = "max_jumps";
const DEFAULT_MAX_JUMPS: usize = 1000;

/// How the sections run together that share one `dialect` row.
#[derive(Clone, Debug)]
pub struct Collection {
    /// Where that row is.
    pub span: Span,
    /// The path of the file whose rows they are all run with, one after the other.
    pub iterations: Option<Text>,
    /// How often in one iteration a script may send the run back to an earlier section.
    pub max_jumps: usize,
}

impl Collection {
    pub fn of(section: &Section) -> Option<Self> {
        let rows = rows::pooled(section, Table::Options, &mut Vec::new());
        let span = written(&rows, DIALECT)?.span;
        let max_jumps = written(&rows, MAX_JUMPS).and_then(|it| it.value.parse().ok()).unwrap_or(DEFAULT_MAX_JUMPS);
        Some(Self { span, iterations: written(&rows, ITERATIONS), max_jumps })
    }

    /// The limit for a script in `section`, which may be in no collection.
    pub fn max_jumps_of(section: &Section) -> usize {
        Self::of(section).map_or(DEFAULT_MAX_JUMPS, |collection| collection.max_jumps)
    }
}

pub(crate) fn dialect(rows: &[Pair]) -> Option<Dialect> {
    Dialect::named(&written(rows, DIALECT)?.value)
}

/// Whether the scripts after a response go from the request outwards, as Bruno's do by default.
pub(crate) fn has_sandwich_flow(rows: &[Pair]) -> bool {
    match written(rows, SCRIPT_FLOW) {
        Some(flow) => flow.value.eq_ignore_ascii_case("sandwich"),
        None => dialect(rows) == Some(Dialect::Bruno),
    }
}

/// The names that the section's collection and folders had in their own client, if they are written down.
pub fn script_location(rows: &[Pair]) -> Option<Vec<String>> {
    serde_json::from_str(&template::unescaped(&written(rows, SCRIPT_LOCATION)?.value)).ok()
}

/// The names that get their values only while scripts run.
pub fn script_variables(rows: &[Pair]) -> impl Iterator<Item = &str> {
    let lists = rows.iter().filter(|row| row.is_named(SCRIPT_VARIABLES));
    lists.flat_map(|row| row.value.value.split(',')).map(str::trim).filter(|name| !name.is_empty())
}

/// An error for each thing that an importer could not carry over.
pub(crate) fn not_imported(rows: &[Pair]) -> impl Iterator<Item = Problem> {
    rows.iter().filter(|row| row.is_named(NOT_IMPORTED) && !row.is_empty()).map(|row| {
        let message = format!("this was not imported: {}", template::unescaped(&row.value.value));
        Problem::error(Code::NotImported, row.value.span, message).with_help("make up for it, and then remove this row")
    })
}
