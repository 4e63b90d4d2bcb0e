//! The variables that a section's rows of data define.

use indexmap::IndexMap;
use voiden_ls_analysis::{Cached, ChunkAnalysis, DataRow, View, data_rows};
use voiden_ls_format::Problem;
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::Section;

/// How many values of a column are kept to show.
const MAX_EXAMPLES: usize = 5;

/// The columns of a chunk's data, each with its first values.
#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) examples: IndexMap<String, Vec<String>>,
    pub(crate) row_count: usize,
}

/// The section's rows, of which there are none without the option `data`.
pub(crate) fn rows_of(view: &View, section: &Section) -> Result<Vec<DataRow>, Problem> {
    RunOptions::fixed(section).data.map_or(Ok(Vec::new()), |data| data_rows(view, &data, view.environment()))
}

pub(crate) fn columns(chunk: ChunkAnalysis<'_>) -> Cached<Columns> {
    chunk.cached(|| {
        let (view, mut columns) = (chunk.view(), Columns::default());
        for row in view.sections.iter().flat_map(|section| rows_of(view, section).unwrap_or_default()) {
            columns.row_count += 1;
            for (name, variable) in row.variables.variables {
                let examples = columns.examples.entry(name).or_default();
                if examples.len() < MAX_EXAMPLES {
                    examples.push(variable.value);
                }
            }
        }
        columns
    })
}
