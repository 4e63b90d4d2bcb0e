//! The arguments of a published tool. They come from outside the project, so they are data: escaped for their place, and never
//! scanned for references. Only the section's own text sees them; an environment value or a faker call does not.

mod omitted;
mod places;

pub use crate::interpolator::arguments::Arguments;
pub use places::{Use, uses};

use crate::interpolator::arguments::{is_in_string, last_line};
use crate::plan::Plan;
use voiden_ls_format::{Code, Problem, Text, template};

impl Arguments {
    /// Drops what was omitted, and refuses what no escaping can make safe.
    pub fn fit(&self, plan: &mut Plan) {
        if !self.omitted.is_empty() {
            omitted::drop_from(plan, &self.omitted);
        }
        if !self.given.is_empty() {
            let path = Text::new(plan.url.value.split('?').next().unwrap_or_default(), plan.url.span);
            let texts = [&path].into_iter().chain(plan.path.iter().map(|row| &row.value));
            let detours: Vec<Problem> = texts.filter_map(|text| self.detour(text)).collect();
            plan.problems.extend(detours);
        }
    }

    fn detour(&self, text: &Text) -> Option<Problem> {
        let mut values = template::references(&text.value).filter_map(|reference| self.text(reference.name));
        let value = values.find(|value| matches!(value.as_str(), "" | "." | ".."))?;
        let message = format!("the argument \"{value}\" would lead to another path");
        Some(Problem::error(Code::InvalidRequest, text.span, message).with_help("use another value"))
    }
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}
