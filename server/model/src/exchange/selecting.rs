//! Runs a query on an exchange.

use super::{Exchange, path_in_body};
use crate::field::{Field, field_error};
use crate::query::{Query, Selection, Surroundings};
use crate::value_path::{Matching, split_first};
use crate::{Found, Secrets};
use std::time::{Duration, Instant};

impl<'a> Exchange<'a> {
    /// What the field of an assertion selects. An error says why it could not look.
    pub fn select_field(
        &self,
        query: &Query<'_>,
        secrets: &mut Secrets,
        time_limit: Duration,
    ) -> Result<Selection<'a>, String> {
        if let Some((message, help)) = field_error(query.path.head) {
            return Err(format!("{message}; {help}"));
        }
        let field = Field::of(query.path.head);
        let head = self.subject(field);
        if head.is_none()
            && let Some(reason) = self.obstacle(query.path.head)
        {
            return Err(reason);
        }
        let in_body = if let Field::Response("body", path) = field { Some(path) } else { None };
        self.select(query, head, in_body, Matching::Exact, secrets, time_limit)
    }

    /// What the `$res` or `$req` reference of a capture selects.
    pub fn select_reference(
        &self,
        query: &Query<'_>,
        secrets: &mut Secrets,
        time_limit: Duration,
    ) -> Result<Selection<'a>, String> {
        let head = query.path.head;
        self.select(query, self.reference(head), path_in_body(head), Matching::Lenient, secrets, time_limit)
    }

    /// `in_body` is the plain path to `head` inside the response's body, if it is there.
    fn select(
        &self,
        query: &Query<'_>,
        head: Option<Found<'a>>,
        in_body: Option<&str>,
        matching: Matching,
        secrets: &mut Secrets,
        time_limit: Duration,
    ) -> Result<Selection<'a>, String> {
        if query.is_plain() {
            return Ok(Selection::of_one(head));
        }
        // What a step cuts out of a secret is secret too, so the secret has to be known first.
        if let Some(head) = &head {
            secrets.add_read_at(query.path.head, &head.outline());
        }
        let mut around = Surroundings {
            body: in_body.and_then(|_| self.response.text()),
            starts_at_body: in_body.is_some_and(|path| split_first(path).is_none()),
            is_html: self.response.is_html(),
            matching,
            deadline: Instant::now() + time_limit,
            secrets,
        };
        query.select(head, &mut around)
    }
}
