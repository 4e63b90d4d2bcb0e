//! Rows of variables: the `data` of a section, and the scenarios of a stitch.

pub(crate) mod file;
mod iterations;
pub(crate) mod list;

pub use iterations::{iteration_rows, iterations_in};

use crate::View;
use crate::references::captured_paths;
use voiden_ls_format::{Code, Problem, Text};
use voiden_ls_model::place::Place;
use voiden_ls_model::{Captured, Interpolator};
use voiden_ls_project::{Environment, Origin};

/// A named set of variables that something is run with.
pub struct DataRow {
    pub name: String,
    pub variables: Environment,
}

/// What rows are for. Voiden takes a scenario's `name` and `enabled` as its own, but a section gets every column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Stitch,
    Section,
}

impl Purpose {
    fn noun(self) -> &'static str {
        match self {
            Self::Stitch => "scenario",
            Self::Section => "row",
        }
    }
}

impl DataRow {
    /// `position` counts from zero.
    fn new(
        name: &str,
        position: usize,
        purpose: Purpose,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let name = match purpose {
            _ if !name.is_empty() => name.to_owned(),
            Purpose::Stitch => format!("Scenario {}", position + 1),
            Purpose::Section => format!("row {}", position + 1),
        };
        let mut row = Self { name, variables: Environment::default() };
        for (name, value) in variables {
            row.variables.set(&name, &value, Origin::Argument);
        }
        row
    }
}

/// The rows of a `data` option, of which there is at least one. A path may use the variables of `environment`.
pub fn data_rows(view: &View, data: &Text, environment: &Environment) -> Result<Vec<DataRow>, Problem> {
    let rows = if data.value.starts_with('[') {
        inline_rows(&data.value)
    } else if !captured_paths(&data.value, environment).is_empty() {
        Err("is read before the run begins, so it cannot come from a captured variable".to_owned())
    } else {
        let (captured, mut problems) = (Captured::new(), Vec::new());
        let path =
            Interpolator::new(&view.sources, environment, &captured, None).fill(data, Place::Plain, &mut problems);
        if let Some(problem) = problems.pop() {
            return Err(problem);
        }
        file::read(view, &path, Purpose::Section)
    };
    rows.map_err(|error| {
        Problem::error(Code::InvalidOption, data.span, format!("`data` {error}"))
            .with_help("name a CSV, JSON or YAML file by its path from the project root, or write a JSON list of maps")
    })
}

fn inline_rows(json: &str) -> Result<Vec<DataRow>, String> {
    let list = serde_json::from_str(json).map_err(|error| format!("is not JSON: {error}"))?;
    let rows = list::read_list(&list, Purpose::Section)?;
    if rows.is_empty() { Err("has no row to run".to_owned()) } else { Ok(rows) }
}
