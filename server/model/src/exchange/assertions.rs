//! Turns an assertion into a check.

use super::Exchange;
use crate::assertions::{Assertion, Schema};
use crate::field::Field;
use crate::outcome::KeptValue;
use crate::place::Place;
use crate::query::{Quantity, Query, Selection, TIME_LIMIT};
use crate::signal::Signal;
use crate::{Check, Found, Interpolator, Secrets};
use std::time::Instant;
use voiden_ls_project::Files;

/// How many of the selected values a check keeps.
const MAX_KEPT_ITEMS: usize = 20;

/// What each value of a row is held against.
struct Expectation<'a> {
    assertion: &'a Assertion,
    text: &'a str,
    schema: Option<Schema>,
}

impl Assertion {
    pub fn evaluate(&self, exchange: Exchange<'_>, interpolator: &mut Interpolator<'_>, files: &dyn Files) -> Check {
        let mut unfilled = Vec::new();
        let field = interpolator.fill(&self.field, Place::Query, &mut unfilled);
        let is_json = self.operator.takes_json()
            && self.expected.value.starts_with(['[', '{'])
            && !self.expected.value.starts_with("{{");
        let expected =
            interpolator.fill(&self.expected, if is_json { Place::Json } else { Place::Plain }, &mut unfilled);
        let condition = || format!("{} {} {}", self.field.value, self.operator_as_written, self.expected.value);
        let mut check = Check {
            span: self.span,
            message: if self.description.is_empty() {
                condition().trim_end().to_owned()
            } else {
                self.description.clone()
            },
            subject: self.description.is_empty().then(|| self.field.value.clone()),
            operator: self.operator_as_written.clone(),
            expected: Some(KeptValue::of(&expected.as_str().into())),
            ..Check::default()
        };
        let mut judge = || {
            if let Some(problem) = unfilled.first() {
                return Err(problem.to_string());
            }
            let query = Query::parse(&field).map_err(|error| error.to_string())?;
            let schema = self
                .operator
                .takes_schema()
                .then(|| Schema::load(&expected, interpolator.sources, files))
                .transpose()?;
            Expectation { assertion: self, text: &expected, schema }.judge(
                &query,
                exchange,
                &mut interpolator.secrets,
                &mut check,
            )
        };
        check.reason = judge().err();
        check
    }
}

impl Expectation<'_> {
    /// Fills in `check`. An error says why the row could not be tried.
    fn judge(
        &self,
        query: &Query<'_>,
        exchange: Exchange<'_>,
        secrets: &mut Secrets,
        check: &mut Check,
    ) -> Result<(), String> {
        let selection = exchange.select_field(query, secrets, TIME_LIMIT)?;
        let plain_path = query.path.as_plain();
        let field = Field::of(&plain_path);
        if let Field::RequestHeader(name) | Field::ResponseHeader(name) = field
            && !query.gives_no_secret()
        {
            check.header = Some(name.to_owned());
        }
        if selection.items.iter().any(|item| item.value.is_some())
            || (!query.is_plain() && exchange.subject(Field::of(query.path.head)).is_some())
        {
            check.signals.extend(Signal::read_by(field, exchange.response));
        }
        if selection.quantity != Quantity::One {
            return self.judge_items(query, &selection, secrets, check);
        }
        let actual = selection.items[0].value.as_ref();
        check.actual = actual.map(|found| kept(found, if query.gives_no_secret() { "" } else { &plain_path }, secrets));
        // A piece of JSON that was copied from the body has the server's spacing, which the parsed body has lost.
        let is_copied = query.is_plain()
            && field == Field::Response("body", "")
            && self.assertion.operator.is_containment()
            && self.text.contains('"')
            && exchange.response.text().is_some_and(|text| text.contains(self.text));
        check.passed = if is_copied { self.holds_for(Some(&Found::Text(self.text)))? } else { self.holds_for(actual)? };
        if !check.passed {
            check.details = self.violations(actual, query.path.head, secrets);
        }
        Ok(())
    }

    fn judge_items(
        &self,
        query: &Query<'_>,
        selection: &Selection<'_>,
        secrets: &mut Secrets,
        check: &mut Check,
    ) -> Result<(), String> {
        let (items, deadline) = (&selection.items, Instant::now() + TIME_LIMIT);
        if items.is_empty() {
            check.passed = self.assertion.operator.wants_nothing();
            return if check.passed { Ok(()) } else { Err("the path selects no item".to_owned()) };
        }
        let (mut first_failed, mut failed) = (None, 0);
        for (position, item) in items.iter().enumerate() {
            if Instant::now() > deadline {
                return Err(format!("checking {} items takes longer than the limit of {TIME_LIMIT:?}", items.len()));
            }
            if !self.holds_for(item.value.as_ref())? {
                first_failed.get_or_insert(position);
                failed += 1;
            }
        }
        let is_any = selection.quantity == Quantity::Any;
        check.passed = if is_any { failed < items.len() } else { failed == 0 };
        let path_of = |position| selection.path_of(&query.path, position);
        let Some(position) = first_failed.filter(|_| !is_any) else {
            let mut values = Vec::new();
            for (position, item) in items.iter().enumerate().take(MAX_KEPT_ITEMS) {
                let path = path_of(position).unwrap_or_else(|| query.path.as_plain().into_owned());
                values.push(item.value.as_ref().map(|found| kept(found, &path, secrets)));
            }
            check.actual = if items.len() == 1 { values.remove(0) } else { Some(KeptValue::of_list(&values)) };
            check.place =
                (!check.passed && items.len() > 1).then(|| format!("; it holds for none of the {} items", items.len()));
            return Ok(());
        };
        let (actual, path) = (items[position].value.as_ref(), path_of(position));
        check.actual = actual.map(|found| kept(found, path.as_deref().unwrap_or(&query.path.as_plain()), secrets));
        check.details = self.violations(actual, path.as_deref().unwrap_or("the item"), secrets);
        let item = path.map_or_else(|| format!("item {}", position + 1), |path| format!("`{path}`"));
        let tally = if items.len() > 1 { format!("; {failed} of {} items fail", items.len()) } else { String::new() };
        check.place = Some(format!(" at {item}{tally}"));
        Ok(())
    }

    fn holds_for(&self, actual: Option<&Found<'_>>) -> Result<bool, String> {
        match &self.schema {
            Some(schema) => Ok(actual.is_some_and(|found| schema.accepts(&found.tree()))),
            None => self.assertion.operator.passes(actual, self.text),
        }
    }

    fn violations(&self, actual: Option<&Found<'_>>, path: &str, secrets: &Secrets) -> Vec<String> {
        let Some((schema, found)) = self.schema.as_ref().zip(actual) else { return Vec::new() };
        schema.violations(&found.tree(), path, &secrets.mask())
    }
}

/// Keeps a value that was read at `path`, and notes it as a secret if the path says so.
fn kept(found: &Found<'_>, path: &str, secrets: &mut Secrets) -> KeptValue {
    if let Field::Response("body", path) = Field::of(path) {
        secrets.add_read_at(path, &found.outline());
    }
    KeptValue::of_found(found, secrets)
}
