//! Turns an assertion into a check.

use super::Exchange;
use crate::assertions::Assertion;
use crate::field::{Field, field_error};
use crate::found::Found;
use crate::interpolator::Interpolator;
use crate::outcome::{Check, KeptValue};
use crate::place::Place;
use crate::signal::Signal;

impl Assertion {
    pub fn evaluate(&self, exchange: Exchange<'_>, interpolator: &mut Interpolator<'_>) -> Check {
        let mut unfilled = Vec::new();
        let [field, expected] =
            [&self.field, &self.expected].map(|text| interpolator.fill(text, Place::Plain, &mut unfilled));
        let subject = Field::of(&field);
        let actual = exchange.subject(subject);
        let obstacle = match (unfilled.first(), field_error(&field)) {
            (Some(problem), _) => Some(problem.to_string()),
            (None, Some((message, help))) => Some(format!("{message}; {help}")),
            (None, None) if actual.is_none() => exchange.obstacle(&field),
            (None, None) => None,
        };
        let verdict = match obstacle {
            Some(reason) => Err(reason),
            None => self.verdict(subject, actual.as_ref(), &expected, exchange),
        };
        if let (Field::Response("body", path), Some(actual)) = (subject, &actual) {
            interpolator.secrets.add_read_at(path, &actual.outline());
        }
        let signal = Signal::read_by(subject, exchange.response).filter(|_| actual.is_some());
        let condition = || format!("{} {} {}", self.field.value, self.operator_as_written, self.expected.value);
        Check {
            span: self.span,
            message: if self.description.is_empty() {
                condition().trim_end().to_owned()
            } else {
                self.description.clone()
            },
            passed: verdict == Ok(true),
            reason: verdict.err(),
            actual: actual.map(|found| KeptValue::of_found(&found, &interpolator.secrets)),
            operator: self.operator_as_written.clone(),
            signals: Vec::from_iter(signal),
            header: match subject {
                Field::RequestHeader(name) | Field::ResponseHeader(name) => Some(name.to_owned()),
                _ => None,
            },
            expected: Some(KeptValue::of(&expected.into())),
        }
    }

    fn verdict(
        &self,
        subject: Field<'_>,
        actual: Option<&Found<'_>>,
        expected: &str,
        exchange: Exchange<'_>,
    ) -> Result<bool, String> {
        // A piece of JSON that was copied from the body has the server's spacing, which the parsed body has lost.
        let is_copied = subject == Field::Response("body", "")
            && self.operator.is_containment()
            && expected.contains('"')
            && exchange.response.text().is_some_and(|text| text.contains(expected));
        if is_copied {
            return self.operator.passes(Some(&Found::Text(expected)), expected);
        }
        self.operator.passes(actual, expected)
    }
}
