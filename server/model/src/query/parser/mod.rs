//! Reads a path. Outside brackets it takes Voiden's plain steps, and inside them it holds to RFC 9535.

mod brackets;
mod filters;
mod literals;

use super::syntax::{Segment, Selector};
use super::{Path, QueryError};
use crate::value_path::split_first;
use voiden_ls_format::Span;

const PATH_HELP: &str = "write a path such as `body.items[0].id`, `body.items[*].id` or `body.items[?@.name=='B'].id`";

pub(super) struct Parser<'a> {
    /// The whole query, up to the end of the path.
    text: &'a str,
    at: usize,
    /// How many filters, parentheses and calls are open.
    depth: usize,
}

type Parsed<T> = Result<T, QueryError>;

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end], at: span.start, depth: 0 }
    }

    pub(super) fn path(mut self) -> Parsed<Path<'a>> {
        let start = self.at;
        self.refuse_other_languages()?;
        // The head ends at the first segment that is not plain, and the tail starts after the last.
        let (mut segments, mut head_end, mut tail_start, mut kept) = (Vec::new(), None, self.text.len(), 0);
        while !self.rest().is_empty() {
            let before = self.at;
            let is_set_off = self.skip_blanks_between_segments();
            let plain = self.plain_step();
            let segment = match plain {
                Some(step) => Segment { is_descendant: false, selectors: vec![Selector::Plain(step)] },
                None => self.segment()?,
            };
            if plain.is_none() || is_set_off {
                head_end.get_or_insert(before);
                (tail_start, kept) = (self.at, segments.len() + 1);
            }
            if head_end.is_some() {
                segments.push(segment);
            }
        }
        segments.truncate(kept);
        Ok(Path {
            head: &self.text[start..head_end.unwrap_or(self.text.len())],
            segments,
            tail: &self.text[tail_start..],
        })
    }

    fn refuse_other_languages(&self) -> Parsed<()> {
        let (opening, help) = match self.rest() {
            rest if rest.starts_with('/') => ("/", "XPath is a step, as in `body | xpath //name`"),
            rest if rest.starts_with("@.") => ("@.", "`@` is the item inside a filter, as in `body.items[?@.id==1]`"),
            _ => return Ok(()),
        };
        let span = Span::new(self.at, self.at + opening.len());
        Err(QueryError::new(span, format!("a path cannot start with `{opening}`"), help))
    }

    /// The standard allows blanks between two segments. Behind a plain name they are part of that name.
    fn skip_blanks_between_segments(&mut self) -> bool {
        let is_between = self.rest().starts_with(char::is_whitespace) && self.is_before_segment();
        if is_between {
            self.at = self.text.len() - self.rest().trim_start().len();
        }
        is_between
    }

    fn is_before_segment(&self) -> bool {
        self.rest().trim_start().starts_with(['.', '['])
    }

    /// Takes a name or an index that [`split_first`] reads rightly.
    fn plain_step(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let (step, after) = split_first(rest)?;
        let written = &rest[..rest.len() - after.len()];
        if written.trim_end() == "$" {
            self.at += 1;
            return Some("$");
        }
        let is_plain = match written.strip_prefix('.').unwrap_or(written).strip_prefix('[') {
            Some(inside) if inside.starts_with(['"', '\'']) => {
                let quote = &inside[..1];
                inside.strip_prefix(quote).and_then(|it| it.strip_prefix(step)) == Some(&format!("{quote}]"))
                    && !step.contains(quote)
                    && !step.contains('\\')
            }
            Some(inside) => {
                let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
                inside.ends_with(']') && !step.is_empty() && !step.starts_with('-') && step.chars().all(is_word)
            }
            None => {
                let is_misplaced_root = step == "$";
                let follows_bracket = self.text[..self.at].ends_with(']') && !written.starts_with('.');
                !["*", "#"].contains(&step)
                    && !step.starts_with('.')
                    && !step.contains(['(', ']', '?'])
                    && !is_misplaced_root
                    && !follows_bracket
            }
        };
        // `$res.$.name` means the same as `$.name`.
        let is_root_of_response = written == ".$" && self.text[..self.at].ends_with("$res");
        if !is_plain && !is_root_of_response {
            return None;
        }
        self.at += written.len();
        Some(step)
    }

    /// A segment of the path itself, whose names may be any that a plain step takes.
    fn segment(&mut self) -> Parsed<Segment<'a>> {
        let is_descendant = self.take("..");
        if !is_descendant {
            self.take(".");
        }
        let selectors = if self.rest().starts_with('[') {
            self.brackets()?
        } else if self.take("*") {
            vec![Selector::Wildcard]
        } else {
            let name = self.rest().split(['.', '[']).next().unwrap_or_default();
            if !is_descendant || name.is_empty() || name.contains(['(', ']', '?']) {
                return Err(self.not_understood(name));
            }
            self.at += name.len();
            vec![Selector::Name(name.to_owned())]
        };
        if !self.rest().is_empty() && !self.is_before_segment() {
            return Err(self.not_understood(self.rest()));
        }
        Ok(Segment { is_descendant, selectors })
    }

    fn not_understood(&self, written: &str) -> QueryError {
        let span = Span::new(self.at, self.at + written.len());
        match written {
            "" => QueryError::new(
                Span::new(self.at.saturating_sub(1), self.at),
                "a name is missing after this dot",
                PATH_HELP,
            ),
            "#" | "length()" | "size()" | "count()" => QueryError::new(
                span,
                format!("`{written}` is not understood in a path"),
                "count with a step, as in `body.items | count`",
            ),
            _ => QueryError::new(span, format!("`{written}` is not understood in a path"), PATH_HELP),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        if is_there {
            self.at += token.len();
        }
        is_there
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t', '\r', '\n']).len();
    }

    /// Takes `token`, and the blanks on both sides of it.
    fn take_spaced(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let is_there = self.take(token);
        self.skip_blanks();
        is_there
    }

    /// The error for a place where `wanted` has to stand.
    fn expected(&self, wanted: &str) -> QueryError {
        match self.rest().chars().next() {
            Some(found) => {
                let span = Span::new(self.at, self.at + found.len_utf8());
                QueryError::new(span, format!("`{found}` stands where the path needs {wanted}"), PATH_HELP)
            }
            None => QueryError::new(Span::empty(self.at), format!("the path ends where it needs {wanted}"), PATH_HELP),
        }
    }
}
