//! The parts of a response that tell of a failure. An assertion that reads one has the say on that failure.

use crate::field::Field;
use crate::response::Response;
use crate::value_path::split_first;

/// A part of a response that tells of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Status,
    StatusText,
    Header(&'static str),
    /// A member of the body, or of one of its events.
    Member(&'static str),
}

impl Signal {
    pub fn named(field: &'static str) -> Self {
        match field {
            "status" => Self::Status,
            "statusText" => Self::StatusText,
            header if header.contains('-') => Self::Header(header),
            member => Self::Member(member),
        }
    }

    /// The signals of a response. One that tells of no failure has none.
    pub fn all_of(response: &Response) -> Vec<Self> {
        let mut signals: Vec<Self> =
            response.server_error.iter().flat_map(|it| it.fields).map(|it| Self::named(it)).collect();
        if !response.has_ordinary_status() && !signals.contains(&Self::Status) {
            signals.push(Self::Status);
        }
        signals
    }

    /// The one that a row's field leads to, or into.
    pub(crate) fn read_by(subject: Field<'_>, response: &Response) -> Option<Self> {
        let step = |path| split_first(path).unwrap_or_default();
        let is_read = |signal: &Self| match (*signal, subject) {
            (Self::StatusText, Field::Response(root, _)) => root == "statusText",
            (Self::Header(name), Field::ResponseHeader(read)) => name.eq_ignore_ascii_case(read),
            (Self::Member(name), Field::Response("body", path)) => match step(path) {
                ("events", rest) => step(step(rest).1).0 == name,
                (member, _) => member == name,
            },
            _ => false,
        };
        let own = Self::all_of(response).into_iter().find(is_read);
        own.or(matches!(subject, Field::Status | Field::Response("statusText", _)).then_some(Self::Status))
    }
}
