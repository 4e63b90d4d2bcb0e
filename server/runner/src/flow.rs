//! Which captured variables sections read and set, as far as that shows without running them.

use std::collections::HashSet;
use voiden_ls_analysis::references::captured_paths;
use voiden_ls_analysis::{Stitch, View};
use voiden_ls_format::Kind;
use voiden_ls_format::template;
use voiden_ls_model::Plan;
use voiden_ls_project::{Environment, Section};
use voiden_ls_store::Session;

/// Names in lower case, since a reference finds its variable in any case.
#[derive(Debug, Default)]
pub struct Names {
    pub listed: HashSet<String>,
    /// A script makes a name up as it runs, or a plugin takes part.
    pub is_open: bool,
}

impl Names {
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.is_open || self.listed.iter().any(|listed| listed.chars().eq(name.chars().flat_map(char::to_lowercase)))
    }

    fn add(&mut self, name: &str) {
        self.listed.insert(name.to_lowercase());
    }

    /// A name may itself hold dots, so the whole path may be one.
    fn add_path(&mut self, path: &str) {
        self.add(path);
        self.add(template::captured_name(path));
    }

    fn add_calls(&mut self, calls: &ScriptNames) {
        calls.names.iter().for_each(|name| self.add(name));
        self.is_open |= calls.is_open;
    }
}

/// Of sections that run one after another.
#[derive(Debug, Default)]
pub struct Flow {
    /// What they need from before them.
    pub reads: Names,
    /// What they set or unset whatever happens.
    pub sets: HashSet<String>,
    /// What they may set besides.
    pub may_set: Names,
}

impl Flow {
    /// `overrides` is what the caller lays over the environment.
    pub fn of(session: &Session, view: &View, indexes: &[usize], overrides: &Environment) -> Self {
        let mut flow = Self::default();
        let environment = view.environment().beneath(overrides);
        for section in indexes.iter().map(|index| &view.sections[*index]) {
            match Stitch::read(view, section) {
                Some(stitch) => flow.add_stitch(&stitch, session, view, overrides),
                None => flow.add_section(view, section, &environment),
            }
        }
        flow
    }

    /// Whether these sections read what `earlier` ones set.
    pub fn depends_on(&self, earlier: &Self) -> bool {
        earlier.sets.iter().chain(&earlier.may_set.listed).any(|name| self.reads.contains(name))
    }

    fn add_stitch(&mut self, stitch: &Stitch, session: &Session, home: &View, overrides: &Environment) {
        let mut by_scenarios = Names::default();
        for value in stitch.scenario_values() {
            captured_paths(value, home.environment()).into_iter().for_each(|path| by_scenarios.add_path(path));
        }
        self.add_reads(by_scenarios);
        for file in stitch.files(home).unwrap_or_default() {
            let Ok(view) = session.view(&file) else { continue };
            let (environment, mut member) = (view.environment().beneath(overrides), Self::default());
            view.runnable().for_each(|(_, section)| member.add_section(&view, section, &environment));
            self.add_reads(member.reads);
            self.may_set.listed.extend(member.sets.into_iter().chain(member.may_set.listed));
            self.may_set.is_open |= member.may_set.is_open;
        }
    }

    fn add_section(&mut self, view: &View, section: &Section, environment: &Environment) {
        self.add_reads(reads_of(view, section, environment));
        let plan = Plan::read(section);
        self.sets.extend(plan.captures.iter().map(|row| row.key.value.to_lowercase()));
        plan.auth.iter().flat_map(|auth| auth.token_variables()).for_each(|name| self.may_set.add(&name));
        scripts(section).for_each(|script| self.may_set.add_calls(&script_names(&script, "variables.set")));
        self.may_set.is_open |= has_plugins(view);
    }

    fn add_reads(&mut self, reads: Names) {
        self.reads.listed.extend(reads.listed.into_iter().filter(|name| !self.sets.contains(name)));
        self.reads.is_open |= reads.is_open;
    }
}

/// A name too many does no harm, so the text of the blocks is searched, whatever they are.
pub(crate) fn reads_of(view: &View, section: &Section, environment: &Environment) -> Names {
    let mut reads = Names { is_open: has_plugins(view), ..Names::default() };
    for node in section.nodes().filter(|node| node.role().is_none_or(|role| role.affects_request())) {
        let place = view.sources.locate(node.span);
        for path in captured_paths(place.document.slice(place.span), environment) {
            reads.add_path(path);
        }
    }
    for script in scripts(section) {
        reads.add_calls(&script_names(&script, "variables.get"));
        for name in script_names(&script, "env.get").names {
            let value = environment.variables.get(&name).map_or("", |variable| &variable.value);
            captured_paths(value, environment).into_iter().for_each(|path| reads.add_path(path));
        }
    }
    reads
}

/// The names that the section's post script is written to set.
pub(crate) fn set_by_post_script(section: &Section) -> Vec<String> {
    let bodies = section.blocks_of(Kind::PostScript).filter_map(|block| block.node.attr("body"));
    bodies.flat_map(|body| script_names(&body.value, "variables.set").names).collect()
}

/// Whether the section captures one of `names`, by a row or by its post script.
pub(crate) fn sets_any(section: &Section, names: &[String]) -> bool {
    let rows = section.blocks_of(Kind::Captures).flat_map(|block| block.node.enabled_rows());
    let mut set = rows.map(|row| row.text(0).value).chain(set_by_post_script(section));
    set.any(|name| names.contains(&name.to_lowercase()))
}

fn has_plugins(view: &View) -> bool {
    view.gate().runners().next().is_some()
}

pub(crate) fn scripts(section: &Section) -> impl Iterator<Item = String> {
    let blocks = section.blocks_of(Kind::PreScript).chain(section.blocks_of(Kind::PostScript));
    blocks.filter_map(|block| block.node.attr("body")).map(|body| body.value)
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct ScriptNames {
    pub(crate) names: Vec<String>,
    /// Not every name is spelt out.
    is_open: bool,
}

/// The names that a script gives to `call`, such as `variables.get`.
pub(crate) fn script_names(script: &str, call: &str) -> ScriptNames {
    let mut found = ScriptNames::default();
    for (at, _) in script.match_indices(call) {
        match literal_argument(&script[at + call.len()..]) {
            Some(name) => found.names.push(name.to_owned()),
            None => found.is_open = true,
        }
    }
    // After `const kept = voiden.variables` or `const { variables } = voiden`, the calls cannot be found.
    let object = call.split('.').next().unwrap_or(call);
    let is_called = |rest: &str| rest.starts_with(".get") || rest.starts_with(".set");
    found.is_open |= script.match_indices(object).any(|(at, _)| !is_called(&script[at + object.len()..]));
    found
}

/// The name in `("NAME")`, `("NAME", ...)` or, in a shell, ` NAME`.
fn literal_argument(text: &str) -> Option<&str> {
    let in_parentheses = text.trim_start().strip_prefix('(');
    let argument = in_parentheses.unwrap_or(text).trim_start();
    let unquoted = argument.strip_prefix(['"', '\'', '`']);
    let start = if in_parentheses.is_some() { unquoted? } else { unquoted.unwrap_or(argument) };
    let name = start.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).next()?;
    let rest = &start[name.len()..];
    let rest = if unquoted.is_some() { rest.strip_prefix(&argument[..1])? } else { rest };
    let is_whole = match in_parentheses {
        Some(_) => rest.trim_start().starts_with([',', ')']),
        None => rest.is_empty() || rest.starts_with([' ', '\n', ')', ';']),
    };
    (is_whole && !name.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::script_names;

    #[test]
    fn only_a_name_that_is_spelt_out_is_known() {
        for script in ["voiden.variables.get('id')", "voiden.variables.get( \"id\" )", "$(voiden.variables.get id)"] {
            let found = script_names(script, "variables.get");
            assert_eq!((found.names, found.is_open), (vec!["id".to_owned()], false), "{script}");
        }
        for script in [
            "voiden.variables.get(name)",
            "voiden.variables.get('id' + n)",
            "voiden.variables.get(`id${n}`)",
            "voiden.variables.get id$N",
            "const kept = voiden.variables; kept.get('id')",
            "const { variables: kept } = voiden; kept.get('id')",
        ] {
            assert!(script_names(script, "variables.get").is_open, "{script}");
        }
    }
}
