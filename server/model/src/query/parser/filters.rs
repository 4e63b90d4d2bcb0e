//! The expression of a filter, after its `?`.

use super::{Parsed, Parser};
use crate::query::QueryError;
use crate::query::filter::compile_pattern;
use crate::query::syntax::{Comparison, Nodes, Operand, Segment, Selector, Test};
use serde_json::Value;
use voiden_ls_format::Span;

const MAX_DEPTH: usize = 32;
const FUNCTIONS: [&str; 5] = ["length", "count", "match", "search", "value"];
/// Each longer spelling comes before its own start.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::LessOrEqual),
    (">=", Comparison::GreaterOrEqual),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

/// What stands at one place of a filter, before it is known whether it is tested or compared.
enum Term<'a> {
    Nodes(Nodes<'a>),
    Operand(Operand<'a>),
    Test(Test<'a>),
}

impl<'a> Parser<'a> {
    pub(super) fn test(&mut self) -> Parsed<Test<'a>> {
        self.nested(|parser| {
            let mut alternatives = vec![parser.conjunction()?];
            while parser.take_spaced("||") {
                alternatives.push(parser.conjunction()?);
            }
            Ok(Test::Any(alternatives))
        })
    }

    fn conjunction(&mut self) -> Parsed<Test<'a>> {
        let mut conditions = vec![self.condition()?];
        while self.take_spaced("&&") {
            conditions.push(self.condition()?);
        }
        Ok(Test::All(conditions))
    }

    fn condition(&mut self) -> Parsed<Test<'a>> {
        let is_negated = self.take_spaced("!");
        let start = self.at;
        let test = if self.take_spaced("(") {
            let test = self.test()?;
            self.close()?;
            test
        } else {
            let left = self.term()?;
            let left_span = Span::new(start, self.at);
            self.refuse_foreign_comparison()?;
            let comparison =
                if is_negated { None } else { COMPARISONS.iter().find(|(token, _)| self.take_spaced(token)) };
            match (left, comparison) {
                (left, Some((_, comparison))) => {
                    Test::Compare(as_operand(left, left_span)?, *comparison, self.operand()?)
                }
                (Term::Nodes(nodes), None) => Test::Exists(nodes),
                (Term::Test(test), None) => test,
                (Term::Operand(_), None) => {
                    return Err(QueryError::new(
                        left_span,
                        "this value is not compared with anything",
                        "follow it with `==`, `!=`, `<` or `>`",
                    ));
                }
            }
        };
        Ok(if is_negated { Test::Not(Box::new(test)) } else { test })
    }

    fn refuse_foreign_comparison(&mut self) -> Parsed<()> {
        self.skip_blanks();
        let written = self.rest().split(|c| !"=!~<>".contains(c)).next().unwrap_or_default();
        let span = Span::new(self.at, self.at + written.len());
        let meant = match written {
            "=" | "===" => "==",
            "!==" | "<>" => "!=",
            "=~" => return Err(QueryError::new(span, "`=~` is not a comparison", "write `search(@.name, 'PATTERN')`")),
            _ => return Ok(()),
        };
        let error =
            QueryError::new(span, format!("`{written}` is not a comparison"), format!("did you mean `{meant}`?"));
        Err(QueryError { meant: Some(meant), ..error })
    }

    fn operand(&mut self) -> Parsed<Operand<'a>> {
        let start = self.at;
        let term = self.term()?;
        as_operand(term, Span::new(start, self.at))
    }

    fn term(&mut self) -> Parsed<Term<'a>> {
        let literal = |json: String| Term::Operand(Operand::Literal(json));
        match self.rest().chars().next() {
            Some('@' | '$') => self.nodes().map(Term::Nodes),
            Some('"' | '\'') => self.string().map(|text| literal(Value::from(text).to_string())),
            Some('-' | '0'..='9') => self.number().map(|number| literal(number.to_owned())),
            Some(first) if first.is_alphabetic() => {
                let (start, word) = (self.at, self.take_while(|c| c.is_alphanumeric() || c == '_'));
                let span = Span::new(start, self.at);
                if self.take("(") {
                    self.nested(|parser| parser.call(word, span))
                } else if ["true", "false", "null"].contains(&word) {
                    Ok(literal(word.to_owned()))
                } else {
                    let help = format!("write `@.{word}` for a member of the item, or `'{word}'` for a text");
                    Err(QueryError::new(span, format!("`{word}` means nothing in a filter"), help))
                }
            }
            _ => Err(self.expected("`@`, a quoted text or a number")),
        }
    }

    /// Reads the arguments of a function, and its closing parenthesis.
    fn call(&mut self, name: &str, name_span: Span) -> Parsed<Term<'a>> {
        self.skip_blanks();
        let term = match name {
            "length" => Term::Operand(Operand::Length(Box::new(self.operand()?))),
            "count" => Term::Operand(Operand::Count(self.nodes()?)),
            "value" => Term::Operand(Operand::Value(self.nodes()?)),
            "match" | "search" => {
                let text = self.operand()?;
                if !self.take_spaced(",") {
                    return Err(self.expected("a comma and a pattern"));
                }
                Term::Test(Test::Pattern { text, pattern: self.pattern()?, is_whole: name == "match" })
            }
            _ => return Err(QueryError::unknown(name_span, name, "function", FUNCTIONS.into_iter())),
        };
        self.close()?;
        Ok(term)
    }

    /// The standard lets a broken pattern match nothing, with which a `not-exists` would pass unseen.
    fn pattern(&mut self) -> Parsed<Operand<'a>> {
        let start = self.at;
        let pattern = self.operand()?;
        if let Operand::Literal(json) = &pattern
            && serde_json::from_str::<String>(json).is_ok_and(|pattern| compile_pattern(&pattern, false).is_none())
        {
            let help = "a filter takes patterns without look-around and back-references";
            return Err(QueryError::new(Span::new(start, self.at), "this is not a valid pattern", help));
        }
        Ok(pattern)
    }

    fn nodes(&mut self) -> Parsed<Nodes<'a>> {
        let is_absolute = self.take("$");
        if !is_absolute && !self.take("@") {
            return Err(self.expected("a path from `@` or `$`"));
        }
        let mut segments = Vec::new();
        loop {
            let end = self.at;
            self.skip_blanks();
            let is_descendant = self.take("..");
            let selectors = if self.rest().starts_with('[') {
                self.brackets()?
            } else if is_descendant || self.take(".") {
                vec![self.shorthand()?]
            } else {
                self.at = end;
                return Ok(Nodes { is_absolute, segments });
            };
            segments.push(Segment { is_descendant, selectors });
        }
    }

    /// What follows a dot. A filter has no arithmetic, so a name may hold a dash, as it may outside.
    fn shorthand(&mut self) -> Parsed<Selector<'a>> {
        if self.take("*") {
            return Ok(Selector::Wildcard);
        }
        match self.take_while(|c| c.is_alphanumeric() || "_-".contains(c) || !c.is_ascii()) {
            "" => Err(self.expected("a name")),
            name => Ok(Selector::Plain(name)),
        }
    }

    fn close(&mut self) -> Parsed<()> {
        self.skip_blanks();
        if self.take(")") { Ok(()) } else { Err(self.expected("`)`")) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("this filter nests deeper than the limit of {MAX_DEPTH} levels");
            return Err(QueryError::new(Span::empty(self.at), message, "split it into several rows"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

fn as_operand(term: Term<'_>, span: Span) -> Parsed<Operand<'_>> {
    match term {
        Term::Operand(operand) => Ok(operand),
        Term::Nodes(nodes) if nodes.segments.iter().all(Segment::is_singular) => Ok(Operand::Value(nodes)),
        Term::Nodes(_) => Err(QueryError::new(
            span,
            "this path may lead to several values, which cannot be compared",
            "filter them, as in `@.tags[?@=='x']`",
        )),
        Term::Test(_) => Err(QueryError::new(
            span,
            "this function is a test itself",
            "leave out the comparison, and negate it with `!`",
        )),
    }
}
