//! The selectors between a pair of brackets.

use super::{Parsed, Parser};
use crate::query::syntax::Selector;

impl<'a> Parser<'a> {
    pub(super) fn brackets(&mut self) -> Parsed<Vec<Selector<'a>>> {
        self.take_spaced("[");
        let mut selectors = vec![self.selector()?];
        while self.take_spaced(",") {
            selectors.push(self.selector()?);
        }
        if self.take("]") { Ok(selectors) } else { Err(self.expected("`]`")) }
    }

    fn selector(&mut self) -> Parsed<Selector<'a>> {
        if self.rest().starts_with(['"', '\'']) {
            return self.string().map(Selector::Name);
        }
        if self.take("*") {
            return Ok(Selector::Wildcard);
        }
        if self.take_spaced("?") {
            return self.test().map(Selector::Filter);
        }
        let start = self.integer()?;
        if !self.take_spaced(":") {
            return start
                .map(Selector::Index)
                .ok_or_else(|| self.expected("an index, a quoted name, `*`, or `?` and a filter"));
        }
        let end = self.integer()?;
        let step = if self.take_spaced(":") { self.integer()? } else { None };
        Ok(Selector::Slice { start, end, step: step.unwrap_or(1) })
    }
}
