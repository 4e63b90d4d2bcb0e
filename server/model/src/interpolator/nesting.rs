//! Names that are put together from variables, as in `{{user{{number}}}}`.

use super::{Interpolator, MAX_NESTING};
use voiden_ls_format::Text;
use voiden_ls_format::template::{self, Reference};

impl Interpolator<'_> {
    /// The text with the values of the references that are part of a name, if it has any that can be filled in.
    pub(super) fn with_inner_names_filled(&mut self, text: &Text) -> Option<Text> {
        let mut filled: Option<Text> = None;
        for _ in 0..MAX_NESTING {
            let current = filled.as_ref().unwrap_or(text);
            let Some(inner) = template::references(&current.value).find(|it| is_in_name(&current.value, it)) else {
                break;
            };
            // Braces in a value could end the name, and start another.
            let Some(value) = self.value_of(current, inner).ok().filter(|it| !it.contains(['{', '}'])) else { break };
            let mut next = current.clone();
            next.value.replace_range(inner.span.range(), &value);
            filled = Some(next);
        }
        filled
    }
}

fn is_in_name(text: &str, reference: &Reference<'_>) -> bool {
    let is_name_character = |c: char| c.is_alphanumeric() || "_-.$".contains(c);
    let after = text[reference.span.end..].trim_start_matches(is_name_character);
    text[..reference.span.start].trim_end_matches(is_name_character).ends_with("{{")
        && (after.starts_with("}}") || after.starts_with("{{"))
}
