//! What a cell can hold, by its table, its column and the cells before it.

use super::{Choice, Site, http};
use crate::contract;
use voiden_ls_format::Kind;
use voiden_ls_model::auth::AUTH_TYPES;
use voiden_ls_model::operators::{OPERATORS, operator};
use voiden_ls_model::plan::OPTIONS;

/// What can be asked of any response, besides its status, headers and body.
const RESPONSE_FACTS: [(&str, &str); 4] = [
    ("url", "the URL after redirects"),
    ("redirects", "how many were followed"),
    ("sha256", "of the body"),
    ("certificateDays", "until the server's certificate expires"),
];

/// Those of the API's description come first.
pub(super) fn choices(site: &Site<'_>, column: usize, earlier: &[&str]) -> Vec<Choice> {
    let mut choices = Vec::new();
    if let Some(described) = site.described.as_ref().filter(|_| column < 2) {
        let found = contract::cell_choices(described, site.cursor.block_kind(), earlier.first().copied());
        choices.extend(found.into_iter().map(|(value, detail)| Choice::new(value, detail)));
    }
    choices.extend(usual_choices(site, column, earlier));
    choices
}

fn usual_choices(site: &Site<'_>, column: usize, earlier: &[&str]) -> Vec<Choice> {
    let is_named = |name: &str| earlier.first().is_some_and(|first| first.eq_ignore_ascii_case(name));
    match (site.cursor.block_kind(), column) {
        (Kind::Headers, 0) => http::HEADERS.iter().map(|(name, _)| Choice::new(*name, "")).collect(),
        (Kind::Headers, 1) => {
            http::HEADERS.iter().filter(|(name, _)| is_named(name)).flat_map(|(_, it)| Choice::bare(it)).collect()
        }
        (Kind::Options, 0) => OPTIONS.iter().map(|option| Choice::new(option.name, option.help)).collect(),
        (Kind::Options, 1) => {
            OPTIONS.iter().filter(|option| is_named(option.name)).flat_map(|it| Choice::bare(it.examples)).collect()
        }
        (Kind::Auth, 0) => {
            let name = site.cursor.value_of("authType").unwrap_or_default();
            AUTH_TYPES
                .iter()
                .filter(|it| it.name.eq_ignore_ascii_case(name))
                .flat_map(|it| Choice::bare(it.rows))
                .collect()
        }
        (Kind::Path, 0) => path_parameters(site),
        (Kind::Captures, 1) => {
            let of_any = RESPONSE_FACTS.map(|(name, help)| Choice::new(format!("{{{{$res.{name}}}}}"), help));
            site.facts().iter().map(|fact| Choice::new(fact.expression(), fact.glimpse())).chain(of_any).collect()
        }
        (Kind::Assertions, 1) => fields(site),
        (Kind::Assertions, 2) => OPERATORS.iter().map(|it| Choice::new(it.name, it.help)).collect(),
        (Kind::Assertions, 3) => {
            let is_type = earlier.get(2).and_then(|name| operator(name)).is_some_and(|it| it.name == "type-is");
            let fact = site.facts().into_iter().find(|fact| earlier.get(1) == Some(&fact.field.as_str()));
            match is_type {
                true => Choice::bare(&["string", "number", "boolean", "object", "array", "null"]),
                false => {
                    fact.and_then(|it| it.literal()).map(|it| Choice::new(it, "last response")).into_iter().collect()
                }
            }
        }
        _ => Vec::new(),
    }
}

/// What the last response held, also for every item of a list, and what any response holds.
fn fields(site: &Site<'_>) -> Vec<Choice> {
    let facts = site.facts();
    let mut choices: Vec<Choice> = facts.iter().map(|fact| Choice::new(&fact.field, fact.glimpse())).collect();
    for fact in facts.iter().filter(|fact| fact.field.contains("[0]")) {
        choices.push(Choice::new(fact.field.replace("[0]", "[*]"), "in every item"));
    }
    choices.extend(RESPONSE_FACTS.map(|(name, help)| Choice::new(format!("response.{name}"), help)));
    choices
}

/// The `{name}` and `:name` segments of the section's URL.
fn path_parameters(site: &Site<'_>) -> Vec<Choice> {
    let urls = site.view.sections_at(site.offset).filter_map(|(_, it)| it.request()?.child(Kind::Url));
    let url = urls.map(|url| url.plain_text().value).next().unwrap_or_default();
    let names =
        url.split(['/', '?']).filter_map(|it| it.strip_prefix(':').or_else(|| it.strip_prefix('{')?.strip_suffix('}')));
    names.filter(|name| !name.starts_with('{')).map(|name| Choice::new(name, "in the URL")).collect()
}
