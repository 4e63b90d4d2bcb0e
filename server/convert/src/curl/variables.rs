//! Tells the variables in a command from text that only looks like them, and finds the one for its host.

use voiden_ls_format::Text;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_model::plan::{Body, Plan};

/// The variables of the place that a command is imported to.
#[derive(Clone, Default)]
pub struct Variables {
    /// Every name that some environment has.
    pub names: Vec<String>,
    /// The names and values that may stand for the start of a URL.
    pub values: Vec<(String, String)>,
}

impl Variables {
    fn has(&self, reference: &Reference<'_>) -> bool {
        match reference.source() {
            Source::Environment(name) => self.names.iter().any(|known| known == name),
            Source::Captured(_) | Source::Faker(_) => true,
            Source::Exchange => false,
        }
    }

    pub(super) fn references<'a>(&self, text: &'a str) -> impl Iterator<Item = Reference<'a>> {
        template::references(text).filter(|reference| self.has(reference))
    }

    /// Gives `text` with a backslash before the braces that are no variable.
    pub(super) fn escaped(&self, text: &str) -> Result<String, String> {
        if template::unescaped(text) != text {
            return Err("a section cannot keep a backslash before `{{`; send that text from a file".to_owned());
        }
        Ok(self.with_literals(text, template::escaped))
    }

    /// Gives `text` with `change` applied to each stretch between its variables.
    pub(super) fn with_literals(&self, text: &str, change: impl Fn(&str) -> String) -> String {
        let (mut changed, mut done) = (String::new(), 0);
        for reference in self.references(text) {
            changed += &change(&text[done..reference.span.start]);
            changed += &text[reference.span.range()];
            done = reference.span.end;
        }
        changed + &change(&text[done..])
    }

    /// Escapes the braces that are no variable in the headers and the body. In a login, braces can only be a variable.
    pub(super) fn escape_texts(&self, plan: &mut Plan) -> Result<(), String> {
        let headers = plan.headers.iter_mut().filter(|row| !row.key.value.eq_ignore_ascii_case("authorization"));
        let mut texts: Vec<&mut Text> = headers.map(|row| &mut row.value).collect();
        match &mut plan.body {
            Body::Text { text, .. } => texts.push(text),
            Body::Form(rows) => texts.extend(rows.iter_mut().flat_map(|row| [&mut row.key, &mut row.value])),
            Body::Multipart(rows) => texts.extend(rows.iter_mut().map(|row| &mut row.value)),
            Body::None | Body::File(_) => {}
        }
        for text in texts {
            text.value = self.escaped(&text.value)?;
        }
        Ok(())
    }

    /// Gives `url` with a variable in place of its host, or of the longest start that one holds.
    pub(super) fn with_base(&self, url: &str) -> String {
        let host_start = url.find("://").map_or(0, |index| index + "://".len());
        let host_end = url[host_start..].find(['/', '?', '#']).map_or(url.len(), |index| host_start + index);
        let mut candidates = Vec::new();
        for (name, value) in &self.values {
            let start = if value.contains("://") { 0 } else { host_start };
            let Some(rest) = url[start..].strip_prefix(value.as_str()) else { continue };
            let end = url.len() - rest.len();
            if end >= host_end && (rest.is_empty() || rest.starts_with(['/', '?', '#']) || value.ends_with('/')) {
                candidates.push((value.len(), name.to_ascii_lowercase().contains("base"), name, start, rest));
            }
        }
        match candidates.into_iter().max() {
            Some((.., name, start, rest)) => format!("{}{{{{{name}}}}}{rest}", &url[..start]),
            None => url.to_owned(),
        }
    }
}
