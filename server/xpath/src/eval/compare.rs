//! Comparisons. One with a node-set holds if it holds for any node, which is decided without trying every pair.

use std::collections::HashSet;

use super::Evaluator;
use super::value::Value;
use crate::Error;
use crate::query::ast::Comparison;

impl<'a> Evaluator<'a> {
    pub(super) fn compare(&self, left: Value<'a>, comparison: Comparison, right: Value<'a>) -> Result<bool, Error> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let either = |is: fn(&Value) -> bool| is(&left) || is(&right);
        let has_nodes = either(|value| matches!(value, Value::Nodes(_)));
        if either(|value| matches!(value, Value::Boolean(_))) && (is_equality || has_nodes) {
            return Ok(compare_numbers(&[f64::from(left.is_true())], comparison, &[f64::from(right.is_true())]));
        }
        if !is_equality || either(|value| matches!(value, Value::Number(_))) {
            return Ok(compare_numbers(&self.numbers(left)?, comparison, &self.numbers(right)?));
        }

        let (left, right) = (self.texts(left)?, self.texts(right)?);
        let (fewer, more) = if left.len() <= right.len() { (left, right) } else { (right, left) };
        let Some(first) = fewer.first() else { return Ok(false) };
        if comparison == Comparison::NotEqual {
            // Some pair differs unless all the texts are the same.
            return Ok(fewer.iter().chain(&more).any(|text| text != first));
        }
        if fewer.len() == 1 {
            return Ok(more.contains(first));
        }
        let fewer: HashSet<_> = fewer.iter().collect();
        Ok(more.iter().any(|text| fewer.contains(text)))
    }
}

/// Whether the comparison holds for some pair. Only node-sets have several numbers, and two of those are tested for
/// equality as text, so in such a test one side has a single number.
fn compare_numbers(left: &[f64], comparison: Comparison, right: &[f64]) -> bool {
    let least = |numbers: &[f64]| numbers.iter().copied().fold(f64::NAN, f64::min);
    let greatest = |numbers: &[f64]| numbers.iter().copied().fold(f64::NAN, f64::max);
    match comparison {
        Comparison::Equal => left.iter().any(|number| right.contains(number)),
        Comparison::NotEqual => left.iter().any(|number| right.iter().any(|other| other != number)),
        Comparison::Less => least(left) < greatest(right),
        Comparison::LessOrEqual => least(left) <= greatest(right),
        Comparison::Greater => greatest(left) > least(right),
        Comparison::GreaterOrEqual => greatest(left) >= least(right),
    }
}
