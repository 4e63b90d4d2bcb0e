//! The rows of `assertions-table`.

mod operators;
mod pattern;

pub use operators::{OPERATORS, Operator, operator};

use crate::field::field_error;
use crate::rows::{has_references, unplaced};
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Problem, Row, Span, Text};
use voiden_ls_project::Section;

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

    pub(crate) fn read_all(section: &Section, problems: &mut Vec<Problem>) -> Vec<Self> {
        let mut assertions = Vec::new();
        for row in section.blocks_of(Table::Assertions.block()).flat_map(|block| block.node.enabled_rows()) {
            match Self::read(row) {
                Ok(assertion) => assertions.push(assertion),
                Err(problem) => problems.push(problem),
            }
        }
        assertions
    }

    fn read(row: &Row) -> Result<Self, Problem> {
        let is_operator = |column| operator(&row.text(column).value).is_some();
        // A short row may have left out the description instead of the expected value.
        let has_description = row.cells.len() > 3 || !is_operator(1) || is_operator(2);
        let (description, columns) =
            if has_description { (row.text(0).value, [1, 2, 3]) } else { (String::new(), [0, 1, 2]) };
        Self::of_cells(description, columns.map(|column| row.text(column)), row.cells_span())
    }

    fn of_cells(description: String, [mut field, mut name, expected]: [Text; 3], span: Span) -> Result<Self, Problem> {
        if let Some((path, last_word)) = field.value.rsplit_once(' ').filter(|(_, word)| operator(word).is_some()) {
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
        if let Some((message, help)) = field_error(&field.value).filter(|_| !has_references(&field)) {
            return Err(invalid(field.span, message).with_help(help));
        }
        if !has_references(&expected) {
            operator.passes(None, &expected.value).map_err(|reason| invalid(expected.span, reason))?;
        }
        Ok(Self { description, field, operator, operator_as_written: name.value, expected, span })
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidAssertion, span, message)
}
