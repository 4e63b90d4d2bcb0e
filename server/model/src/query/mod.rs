//! The one path language of assertions, captures and `read_result`: a path, and then steps after `|`.
//!
//! A path has Voiden's plain steps, such as `.name` and `.0`, and the segments of JSONPath (RFC 9535). Its plain start
//! names a part of the exchange. All up to its last wildcard, slice or filter selects items, and the rest is read from
//! each of them.
//!
//! The JSONPath here works on the text of a body. `serde_json_path` needs a tree of all of it, compares numbers as
//! floats, which confuses long ids, and cannot be stopped at a time limit.

mod escaping;
mod filter;
mod parser;
mod pieces;
mod select;
mod selection;
mod steps;
mod syntax;

pub(crate) use escaping::escaped;
pub use selection::{Item, Quantity, Selection, Surroundings};
pub use steps::{STEPS, StepType};

use crate::value_path::split_first;
use std::borrow::Cow;
use std::time::Duration;
use steps::Step;
use syntax::Segment;
use voiden_ls_format::{Code, Problem, Span, Text, template};

/// The time that one query may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

/// A path and its steps.
#[derive(Debug)]
pub struct Query<'a> {
    pub path: Path<'a>,
    steps: Vec<Step<'a>>,
}

/// A path, cut into the part that selects and the plain parts around it.
#[derive(Debug, Default)]
pub struct Path<'a> {
    /// The plain steps that it starts with, as they are written.
    pub head: &'a str,
    segments: Vec<Segment<'a>>,
    /// The plain steps that are read from each selected item.
    tail: &'a str,
}

/// What is wrong with a query.
#[derive(Debug)]
pub struct QueryError {
    /// The place in the query's text.
    span: Span,
    message: String,
    help: String,
    /// The word that was most likely meant there.
    meant: Option<&'static str>,
}

impl<'a> Query<'a> {
    pub fn parse(text: &'a str) -> Result<Self, QueryError> {
        let mut pieces = pieces::split(text).into_iter();
        let path = Path::parse(text, pieces.next().unwrap_or_default())?;
        Ok(Self { path, steps: pieces.map(|piece| Step::parse(text, piece)).collect::<Result<_, _>>()? })
    }

    /// Like [`Query::parse`], and also tries its patterns and XPath queries, which takes longer.
    pub fn check(text: &str) -> Result<(), QueryError> {
        // What a reference will hold is not known yet, so only the names of the steps can be judged.
        if template::references(text).next().is_some() {
            let stand_in = template::with_stand_ins(text, "1");
            let mut names =
                pieces::split(&stand_in).into_iter().skip(1).filter(|it| !stand_in[it.range()].starts_with('1'));
            return names.try_for_each(|piece| steps::step_type(&stand_in, piece).map(drop));
        }
        Query::parse(text)?.steps.iter().try_for_each(Step::check)
    }

    /// Whether it only has plain steps, and so leads to one value without any work of its own.
    pub fn is_plain(&self) -> bool {
        self.path.segments.is_empty() && self.steps.is_empty()
    }

    /// Whether it ends in a count or in the claims of a token, which are no secret even where their source is one.
    pub fn gives_no_secret(&self) -> bool {
        self.steps.iter().any(Step::drops_secret)
    }

    /// Whether it reads the claims of a token.
    pub fn reads_token(&self) -> bool {
        self.steps.iter().any(Step::is_jwt)
    }

    pub(crate) fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub(crate) fn has_any_step(&self) -> bool {
        self.steps.iter().any(Step::is_any)
    }
}

impl<'a> Path<'a> {
    /// Reads the part `span` of `text`.
    fn parse(text: &'a str, span: Span) -> Result<Self, QueryError> {
        parser::Parser::new(text, span).path()
    }

    /// The plain steps of a path that starts at a body, which may be written `body` or `$`.
    pub fn head_in_body(&self) -> &'a str {
        match split_first(self.head) {
            Some(("$", rest)) => rest,
            _ => self.head,
        }
    }

    /// A plain path of the same shape, with the first item wherever this one selects.
    pub(crate) fn as_plain(&self) -> Cow<'a, str> {
        if self.segments.is_empty() {
            return self.head.into();
        }
        let middle: String = self.segments.iter().map(Segment::as_plain).collect();
        format!("{}{middle}{}", self.head, self.tail).into()
    }
}

/// The step whose name is at `offset` in the text of a query, and where that name is.
pub fn step_at(text: &str, offset: usize) -> Option<(Span, Option<&'static StepType>)> {
    let piece = pieces::split(text).into_iter().skip(1).find(|piece| piece.touches(offset))?;
    let name = steps::name_in(text, piece);
    name.touches(offset).then(|| (name, steps::step_type(text, piece).ok()))
}

impl QueryError {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into(), meant: None }
    }

    /// `known` has the words that may stand at `span`, where `written` does.
    fn unknown(span: Span, written: &str, what: &str, known: impl Iterator<Item = &'static str> + Clone) -> Self {
        let meant = voiden_ls_format::closest(written, known.clone());
        let help = match meant {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("use one of {}", voiden_ls_format::quoted_list(known)),
        };
        Self { span, message: format!("`{written}` is not a {what}"), help, meant }
    }

    /// The problem, for a query that starts `offset` bytes into the value of `cell`.
    pub(crate) fn in_cell(self, code: Code, cell: &Text, offset: usize) -> Problem {
        // With escapes in the cell, the places in its value are not those in the file.
        let quote_length = [0, 1].into_iter().find(|length| cell.value.len() + 2 * length == cell.span.range().len());
        let span = quote_length.map(|length| self.span.after(cell.span.start + length + offset));
        let problem = Problem::error(code, span.unwrap_or(cell.span), self.message).with_help(self.help);
        match span.zip(self.meant) {
            Some((span, meant)) => problem.with_respelling(span, meant),
            None => problem,
        }
    }
}

impl std::fmt::Display for QueryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for QueryError {}
