//! References to earlier responses. Each becomes a capture of that request, and a `{{process.NAME}}`.

use super::collection::{Folder, Request};
use super::templates::{identifier, reference};
use voiden_ls_model::plan::Pair;
use voiden_ls_model::query::Query;

/// The captures that references have asked for.
#[derive(Default)]
pub(super) struct Wanted(Vec<Capture>);

struct Capture {
    /// The id of the request.
    id: String,
    query: String,
    name: String,
}

/// The query for a JSONPath or an XPath into a body. `side` is `$res` or `$req`. Clients take the first match.
pub(super) fn body_query(side: &str, path: &str) -> String {
    let steps = match path.trim() {
        "" | "*" | "$" => String::new(),
        xpath if xpath.starts_with('/') => format!(" | xpath {xpath}"),
        path if path.starts_with("$.") || path.starts_with("$[") => path[1..].replacen(".[", "[", 1),
        path if path.starts_with('[') => path.to_owned(),
        path => format!(".{path}"),
    };
    let has_many = steps.contains(['*', '?']) || steps.contains("..");
    format!("{side}.body{steps}{}", if has_many && !steps.contains('|') { " | first" } else { "" })
}

impl Wanted {
    /// The reference for a part of the exchange of the request `id`, which people know by its `title`.
    pub(super) fn reference(&mut self, id: &str, title: &str, query: &str) -> Result<String, String> {
        if Query::check(query).is_err() {
            return Err(format!("the path `{query}` into the response of \"{title}\""));
        }
        if !self.0.iter().any(|it| it.id == id && it.query == query) {
            let last_word = query.trim_end_matches(" | first").rsplit(['.', '/']).next().unwrap_or_default();
            let plain = identifier(&format!("{title} {last_word}")).to_lowercase();
            let numbered = (2..).map(|number| format!("{plain}_{number}"));
            let name =
                [plain.clone()].into_iter().chain(numbered).find(|name| self.0.iter().all(|it| it.name != *name));
            self.0.push(Capture { id: id.to_owned(), query: query.to_owned(), name: name.unwrap_or(plain) });
        }
        let name = self.0.iter().find(|it| it.id == id && it.query == query).map_or("", |it| &it.name);
        Ok(reference(&format!("process.{name}")))
    }

    pub(super) fn add_captures(&self, folder: &mut Folder) {
        let mut still_to_come: Vec<&Capture> = self.0.iter().collect();
        for Request { part, id, .. } in folder.requests_mut() {
            let is_used = |capture: &&&Capture| {
                let written = reference(&format!("process.{}", capture.name));
                part.plan.required_templates().any(|text| text.value.contains(&written))
            };
            if let Some(capture) = still_to_come.iter().find(is_used) {
                let name = &capture.name;
                part.remarks.push(format!("it uses `process.{name}` from a later request; move that one above it"));
            }
            let own = still_to_come.extract_if(.., |it| id.as_ref() == Some(&it.id));
            part.plan.captures.extend(own.map(|it| Pair::new(&it.name, reference(&it.query))));
        }
    }
}
