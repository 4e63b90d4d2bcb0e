//! The rows of `assertions-table`.

mod keywords;
mod schema;

pub(crate) use schema::Schema;
pub use schema::errors_for_script;

use crate::field::field_error;
use crate::operators::{OPERATORS, Operator, operator};
use crate::query::Query;
use crate::rows::{has_references, unplaced};
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Problem, Row, Span, Text};
use voiden_ls_project::{Files, Section, Sources};

/// One row of an `assertions-table`, whose field and expected value may be templates.
#[derive(Clone, Debug)]
pub struct Assertion {
    pub description: String,
    pub field: Text,
    pub operator: &'static Operator,
    /// The operator's name or alias as the row has it.
    pub operator_as_written: String,
    pub expected: Text,
    pub span: Span,
}

impl Assertion {
    /// An assertion without a description that is yet to be written. An error says why it could never be tried.
    pub fn new(field: &str, operator: &str, expected: &str) -> Result<Self, Problem> {
        let cells = [field, operator, expected].map(|cell| unplaced(cell.trim()));
        Self::of_cells(String::new(), cells, Span::default())
    }

    /// What is wrong with its schema, if it has one that no variable has a say in.
    pub fn broken_schema(&self, sources: &Sources, files: &dyn Files) -> Option<Problem> {
        if !self.operator.takes_schema() || has_references(&self.expected) {
            return None;
        }
        let reason = Schema::load(&self.expected.value, sources, files).err()?;
        Some(invalid(self.expected.span, reason))
    }

    pub(crate) fn read_all(section: &Section, problems: &mut Vec<Problem>) -> Vec<Self> {
        let mut assertions = Vec::new();
        for row in section.blocks_of(Table::Assertions.block()).flat_map(|block| block.node.enabled_rows()) {
            match Self::read(row) {
                Ok(assertion) => {
                    problems.extend(assertion.idle_expectation());
                    assertions.push(assertion);
                }
                Err(problem) => problems.push(problem),
            }
        }
        assertions
    }

    /// A warning about an expected value, or a part of one, that has no effect.
    fn idle_expectation(&self) -> Option<Problem> {
        let Text { value, span } = &self.expected;
        let warning = |message| Problem::warning(Code::InvalidAssertion, *span, message);
        if self.operator.takes_schema() {
            return schema::idle_part(value).map(warning);
        }
        if self.operator.takes_expected() || value.is_empty() || value.eq_ignore_ascii_case("true") {
            return None;
        }
        let message = format!("`{}` takes no expected value, so this one has no effect", self.operator_as_written);
        Some(warning(message).with_help("empty the cell, or choose another operator"))
    }

    /// Whether the row's first cell is a description. A short row may have left that out instead of the expected value.
    pub fn has_description(row: &Row) -> bool {
        let is_operator = |column| operator(&row.text(column).value).is_some();
        row.cells.len() > 3 || !is_operator(1) || is_operator(2)
    }

    fn read(row: &Row) -> Result<Self, Problem> {
        let (description, columns) =
            if Self::has_description(row) { (row.text(0).value, [1, 2, 3]) } else { (String::new(), [0, 1, 2]) };
        Self::of_cells(description, columns.map(|column| row.text(column)), row.cells_span())
    }

    fn of_cells(description: String, [mut field, mut name, expected]: [Text; 3], span: Span) -> Result<Self, Problem> {
        let written_field = field.clone();
        // After a `|`, the last word may be a step or its argument, so there an operator in its own cell comes first.
        let may_end_in_operator =
            |path: &str| !path.contains('|') || (name.is_empty() && !path.trim_end().ends_with('|'));
        if let Some((path, last_word)) =
            field.value.rsplit_once(' ').filter(|(path, word)| operator(word).is_some() && may_end_in_operator(path))
        {
            name = Text::new(last_word, field.span);
            field.value = path.trim_end().to_owned();
        }
        if name.is_empty() {
            name.value = "equals".to_owned();
        }
        if field.is_empty() {
            return Err(
                invalid(span, "this assertion has no field").with_help("name one, such as `status` or `body.id`")
            );
        }
        let Some(operator) = operator(&name.value) else {
            let known = OPERATORS.iter().map(|it| it.name);
            return Err(invalid(name.span, format!("`{}` is not an operator", name.value)).with_choices(&name, known));
        };
        Query::check(&field.value).map_err(|error| error.in_cell(Code::InvalidAssertion, &written_field, 0))?;
        if let Some((message, help)) =
            Query::parse(&field.value).ok().and_then(|it| field_error(it.path.head)).filter(|_| !has_references(&field))
        {
            return Err(invalid(field.span, message).with_help(help));
        }
        if !has_references(&expected) {
            let tried = if operator.takes_schema() {
                schema::check_syntax(&expected.value)
            } else {
                operator.passes(None, &expected.value).map(drop)
            };
            tried.map_err(|reason| invalid(expected.span, reason))?;
        }
        Ok(Self { description, field, operator, operator_as_written: name.value, expected, span })
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidAssertion, span, message)
}
