//! Insomnia's templates: `{{ _.name }}`, and tags such as `{% response ... %}`.

use crate::import::responses::{Wanted, body_query};
use crate::import::templates::{faker, reference, translated};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::collections::HashMap;
use voiden_ls_model::dynamic;

#[derive(Default)]
pub(super) struct Translator {
    /// The name of each request, by its id.
    pub(super) titles: HashMap<String, String>,
    /// What the variables of the folders around it are called in the project.
    pub(super) names: HashMap<String, String>,
    /// How many folders have got copies of variables.
    pub(super) folders: usize,
    pub(super) wanted: Wanted,
    /// What could not be carried over, since this was last emptied.
    pub(super) gaps: Vec<String>,
}

impl Translator {
    pub(super) fn text(&mut self, text: &str) -> String {
        let plain = translated(&without_comments(text), |written| {
            let name = written
                .strip_prefix("_.")
                .or_else(|| written.strip_prefix("_['")?.strip_suffix("']"))
                .unwrap_or(written);
            if name.contains(['|', '(']) {
                self.gaps.push(format!("the expression `{written}`"));
            }
            Some(reference(self.names.get(name).map_or(name, String::as_str)))
        });
        let (mut result, mut rest) = (String::new(), plain.as_str());
        while let Some((before, (tag, after))) =
            rest.split_once("{%").and_then(|(before, inner)| Some((before, inner.split_once("%}")?)))
        {
            let new = self.tag(tag.trim()).unwrap_or_else(|gap| {
                self.gaps.push(gap);
                format!("{{%{tag}%}}")
            });
            result.extend([before, &new]);
            rest = after;
        }
        result + rest
    }

    fn tag(&mut self, tag: &str) -> Result<String, String> {
        let (name, rest) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        let arguments = arguments_of(rest);
        let known = match (name, &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
            ("response", [part, id, rest @ ..]) => {
                return self.response(part, id, rest.first().copied().unwrap_or_default());
            }
            ("uuid", [] | ["v4"]) => Some(faker("string.uuid()")),
            ("now", [] | ["iso-8601", ..]) => Some(reference("$isoTimestamp")),
            ("now", ["unix", ..]) => Some(reference("$timestamp")),
            ("now", ["millis", ..]) | ("timestamp", _) => Some(reference("$timestampMs")),
            ("faker", [name, ..]) => Some(format!("${name}"))
                .filter(|it| dynamic::is_known(it))
                .map(|it| translated(&reference(&it), |_| None)),
            ("base64", ["encode", "normal", text]) if !text.contains("{{") && !text.starts_with("_.") => {
                Some(STANDARD.encode(text))
            }
            _ => None,
        };
        known.ok_or_else(|| format!("the tag `{name}`"))
    }

    fn response(&mut self, part: &str, id: &str, path: &str) -> Result<String, String> {
        let title = self.titles.get(id).ok_or("a `response` tag whose request is not in the export")?;
        let query = match part {
            "body" => body_query("$res", path),
            "raw" => body_query("$res", ""),
            "header" => format!("$res.headers.{}", path.to_lowercase()),
            "url" => "$res.url".to_owned(),
            other => return Err(format!("a `response` tag for `{other}`")),
        };
        self.wanted.reference(id, title, &query)
    }
}

fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, (_, after))) =
        text.split_once("{#").and_then(|(it, rest)| Some((it, rest.split_once("#}")?)))
    {
        kept += before;
        text = after;
    }
    kept + text
}

/// The values between the commas. Insomnia writes one with special characters as `b64::...::46b`.
fn arguments_of(text: &str) -> Vec<String> {
    let (mut arguments, mut rest) = (Vec::new(), text.trim());
    while let Some(first) = rest.chars().next() {
        let is_quoted = first == '\'' || first == '"';
        let (value, after) =
            if is_quoted { rest[1..].split_once(first) } else { rest.split_once(',') }.unwrap_or((rest, ""));
        let encoded = value.strip_prefix("b64::").and_then(|it| it.strip_suffix("::46b"));
        let decoded = encoded.and_then(|it| String::from_utf8(STANDARD.decode(it).ok()?).ok());
        arguments.push(decoded.unwrap_or_else(|| value.to_owned()));
        rest = after.trim_start().trim_start_matches(',').trim_start();
    }
    arguments
}
