//! The rows of `assertions-table`.

mod operators;
mod pattern;

pub use operators::{OPERATORS, Operator, operator};

use crate::field::field_error;
use crate::rows::has_references;
use voiden_ls_format::{Code, Problem, Row, Span, Text};
use voiden_ls_project::Section;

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
    pub(crate) fn read_all(section: &Section, problems: &mut Vec<Problem>) -> Vec<Self> {
        let rows = section.blocks_of("assertions-table").flat_map(|block| block.node.enabled_rows());
        rows.filter_map(|row| Self::read(row).map_err(|it| problems.push(it)).ok()).collect()
    }

    fn read(row: &Row) -> Result<Self, Problem> {
        let is_operator = |column| operator(&row.text(column).value).is_some();
        // A short row may have left out the description instead of the expected value.
        let first = usize::from(row.cells.len() > 3 || !is_operator(1) || is_operator(2));
        let [mut field, mut name, expected] = [0, 1, 2].map(|column| row.text(first + column));
        if let Some((path, last_word)) = field.value.rsplit_once(' ').filter(|(_, word)| operator(word).is_some()) {
            name = Text::new(last_word, field.span);
            field.value = path.trim_end().to_owned();
        }
        if name.is_empty() {
            name.value = "equals".to_owned();
        }
        if field.is_empty() {
            return Err(invalid(row.cells_span(), "this assertion has no field")
                .with_help("name one, such as `status` or `body.id`"));
        }
        let Some(operator) = operator(&name.value) else {
            let known = OPERATORS.iter().map(|it| it.name);
            return Err(invalid(name.span, format!("`{}` is not an operator", name.value)).with_choices(&name, known));
        };
        if let Some((message, help)) = field_error(&field.value).filter(|_| !has_references(&field)) {
            return Err(invalid(field.span, message).with_help(help));
        }
        if !has_references(&expected) {
            operator.passes(None, &expected.value).map_err(|fault| invalid(expected.span, fault))?;
        }
        let description = if first == 1 { row.text(0).value } else { String::new() };
        Ok(Self { description, field, operator, operator_as_written: name.value, expected, span: row.cells_span() })
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidAssertion, span, message)
}
