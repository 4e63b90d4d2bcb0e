//! Moves the credentials that stand in requests into variables, and tells which variables are secret.

use super::collection::{Part, Variable};
use super::templates::{identifier, reference};
use std::collections::HashMap;
use voiden_ls_format::{Document, Kind, Node, template};
use voiden_ls_model::scoped::MOVED_SECRET;
use voiden_ls_model::{Credentials, Plan, Secrets, credential_places, find_secrets, write};
use voiden_ls_project::{Secrecy, has_secret_name};

#[derive(Default)]
pub(super) struct SecretKeeper {
    /// The credentials that have been moved.
    pub(super) moved: Vec<Variable>,
    /// The variables that the project has already.
    taken_names: Vec<String>,
    names_by_value: HashMap<String, String>,
    /// How many variables have been named after each word.
    counts: HashMap<String, usize>,
    /// The variables that are filled in where a credential goes.
    used: Credentials,
}

/// What has been found in the blocks of a plan.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) has_changed_plan: bool,
    /// Scripts are kept as they are written, and take no `{{NAME}}`.
    pub(super) is_in_script: bool,
}

impl SecretKeeper {
    pub(super) fn new(taken_names: &[String]) -> Self {
        Self { taken_names: taken_names.to_vec(), ..Self::default() }
    }

    /// Moves the credentials that are in no block: those in names and descriptions, and in the variables of single parts.
    pub(super) fn take_from_parts(&mut self, parts: &mut [&mut Part]) {
        if parts.iter().any(|part| !part.variables.is_empty()) {
            for part in parts.iter() {
                let document = Document::parse(write::other_blocks(&part.plan, &[]).join("\n\n"));
                self.used.extend(&Credentials::used_in(document.blocks().iter().filter_map(|it| it.node.as_deref())));
            }
        }
        for part in parts {
            for variable in &mut part.variables {
                if let Some(value) = variable.value.as_str().filter(|it| !it.is_empty() && self.is_secret(variable)) {
                    variable.value = reference(&self.name_for(&variable.name, value)).into();
                }
            }
            let name = self.without_credentials(&part.name);
            part.place = part.place.replace(&part.name, &name);
            (part.name, part.description) = (name, self.without_credentials(&part.description));
        }
    }

    fn without_credentials(&mut self, prose: &str) -> String {
        let (mut moved, mut done) = (String::new(), 0);
        for found in find_secrets(prose) {
            // Prose also has phrases such as `password: required`.
            let value = &prose[found.range.clone()];
            if found.range.start >= done && value.len() >= 10 && value.contains(|c: char| c.is_ascii_digit()) {
                moved.extend([&prose[done..found.range.start], &reference(&self.name_for(found.name, value))]);
                done = found.range.end;
            }
        }
        moved + &prose[done..]
    }

    /// `document` holds the blocks of `plan`.
    pub(super) fn take_from(&mut self, plan: &mut Plan, document: &Document) -> Findings {
        let (mut findings, mut places) = (Findings::default(), Vec::new());
        for node in
            document.blocks().iter().filter_map(|block| block.node.as_deref()).filter(|it| !it.is(Kind::Separator))
        {
            for place in credential_places(node).into_iter().filter(|place| !place.is_placeholder()) {
                if is_script(node) {
                    findings.is_in_script |= place.is_literal()
                        && place.value().contains(|c: char| c.is_ascii_digit())
                        && !place.value().contains(['$', '(', '[']);
                } else if place.is_literal() {
                    let row = node.table_rows().find(|row| row.text(1).span == place.text.span);
                    places.push((row.map(|row| row.text(0).value), place));
                } else {
                    for reference in template::references(place.value()) {
                        self.used.insert(reference.name.to_owned());
                    }
                }
            }
        }
        let mut scripts = plan.scripts_before().iter().chain(plan.scripts_after());
        findings.is_in_script |= scripts.any(|block| sets_credential(block.source()));
        places.sort_by_key(|(_, place)| place.range.start);
        for (row_name, text) in if places.is_empty() { Vec::new() } else { plan.values_mut() } {
            let (mut moved, mut done) = (String::new(), 0);
            for (_, place) in places.iter().filter(|(name, _)| name.as_deref() == row_name.map(str::trim)) {
                // A cell is read without the blanks around it.
                let offset =
                    text.value.find(&place.text.value).filter(|_| place.text.value.trim() == text.value.trim());
                if let Some(offset) = offset.filter(|offset| offset + place.range.start >= done) {
                    moved.extend([
                        &text.value[done..offset + place.range.start],
                        &reference(&self.name_for(&place.name, place.value())),
                    ]);
                    done = offset + place.range.end;
                }
            }
            findings.has_changed_plan |= done > 0;
            text.value = moved + &text.value[done..];
        }
        findings
    }

    /// The variable for a credential, which is `called` so where it stands.
    fn name_for(&mut self, called: &str, value: &str) -> String {
        if let Some(name) = self.names_by_value.get(value) {
            return name.clone();
        }
        let word =
            Some(identifier(called).to_uppercase()).filter(|it| !it.is_empty()).unwrap_or_else(|| "VALUE".to_owned());
        let count = self.counts.entry(word.clone()).or_default();
        let name = loop {
            *count += 1;
            let name =
                if *count == 1 { format!("{MOVED_SECRET}{word}") } else { format!("{MOVED_SECRET}{count}_{word}") };
            if !self.taken_names.contains(&name) {
                break name;
            }
        };
        self.names_by_value.insert(value.to_owned(), name.clone());
        self.moved.push(Variable { is_secret: true, ..Variable::new(&name, value) });
        name
    }

    /// Adds what the secret ones among `variables` are put together from.
    pub(super) fn follow<'a>(&mut self, variables: impl Iterator<Item = &'a Variable>) {
        let mut environment = voiden_ls_project::Environment::default();
        for variable in variables {
            let earlier = environment.variables.get(&variable.name).map_or("", |it| &it.value);
            let joined = format!("{earlier} {}", variable.value.as_str().unwrap_or_default());
            environment.set(&variable.name, &joined, voiden_ls_project::Origin::Argument);
        }
        self.used.follow(&environment);
    }

    /// Whether a variable is secret, by its mark, its name, its use or its shape.
    pub(super) fn is_secret(&self, variable: &Variable) -> bool {
        let value = voiden_ls_model::json_text::plain(&variable.value);
        let is_only_reference = template::references(&value).any(|it| it.span.range().len() == value.len());
        let has_shape = || {
            let mut found = Secrets::default();
            found.learn(&value);
            found.values().next().is_some()
        };
        let by_name =
            if value.is_empty() { has_secret_name(&variable.name) } else { Secrecy::of(&variable.name).hides(&value) };
        variable.is_secret || (!is_only_reference && (by_name || self.used.contains(&variable.name) || has_shape()))
    }
}

fn is_script(node: &Node) -> bool {
    node.is(Kind::PreScript) || node.is(Kind::PostScript)
}

/// Whether a script has a call such as `set("token", "...")`.
fn sets_credential(source: &str) -> bool {
    let pieces: Vec<&str> = source.split(['"', '\'']).collect();
    pieces.windows(5).any(|call| {
        let (name, value) = (call[1], call[3]);
        let is_literal = Secrets::is_long_enough(value) && !value.contains([' ', '{']);
        call[0].ends_with('(')
            && call[2].trim() == ","
            && call[4].starts_with(')')
            && is_literal
            && Secrecy::of(name).hides(value)
    })
}
