//! Which captured variables sections read and set, as far as that shows without running them.

use std::collections::HashSet;
use voiden_ls_analysis::references::captured_paths;
use voiden_ls_analysis::{Stitch, View, data_rows};
use voiden_ls_format::{Kind, template};
use voiden_ls_model::Plan;
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::{Environment, Section};
use voiden_ls_store::Session;

/// Names in lower case, since a reference finds its variable in any case.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub(crate) listed: HashSet<String>,
    /// A script makes a name up as it runs, or a plugin takes part.
    pub(crate) is_open: bool,
}

impl Names {
    pub(crate) fn contains(&self, name: &str) -> bool {
        if !name.is_ascii() {
            return self.is_open || self.listed.contains(&name.to_lowercase());
        }
        self.is_open || self.listed.iter().any(|listed| listed.eq_ignore_ascii_case(name))
    }

    fn add(&mut self, name: &str) {
        self.listed.insert(name.to_lowercase());
    }

    /// A name may itself hold dots, so the whole path may be one.
    fn add_path(&mut self, path: &str) {
        self.add(path);
        self.add(template::captured_name(path));
    }

    fn add_references(&mut self, text: &str, environment: &Environment) {
        for path in captured_paths(text, environment) {
            self.add_path(path);
        }
    }

    fn add_calls(&mut self, calls: &ScriptNames) {
        for name in &calls.names {
            self.add(name);
        }
        self.is_open |= calls.is_open;
    }
}

/// The captured variables that some sections read and set, when they run one after another.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    /// What they need from before them.
    pub(crate) reads: Names,
    /// What they set or unset whatever happens.
    pub(crate) sets: HashSet<String>,
    /// What they may set besides.
    pub(crate) may_set: Names,
    /// Whether a clean-up among them may remove something that they have not made themselves.
    pub(crate) cleans_up_for_others: bool,
    /// Whether another client's script may give any `{{NAME}}` a value, so that all later files depend on them.
    pub(crate) sets_any_name: bool,
}

impl Flow {
    /// `overrides` is what the caller lays over the environment.
    pub(crate) fn of(session: &Session, view: &View, indexes: &[usize], overrides: &Environment) -> Self {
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
    pub(crate) fn depends_on(&self, earlier: &Self) -> bool {
        earlier.sets.iter().chain(&earlier.may_set.listed).any(|name| self.reads.contains(name))
    }

    fn add_stitch(&mut self, stitch: &Stitch, session: &Session, home: &View, overrides: &Environment) {
        let mut by_scenarios = Names::default();
        for value in stitch.scenario_values() {
            by_scenarios.add_references(value, home.environment());
        }
        self.add_reads(by_scenarios);
        for file in stitch.files(home).unwrap_or_default() {
            let Ok(view) = session.view(&file) else { continue };
            let (environment, mut member) = (view.environment().beneath(overrides), Self::default());
            for (_, section) in view.runnable() {
                member.add_section(&view, section, &environment);
            }
            self.cleans_up_for_others |= member.cleans_up_for_others;
            self.add_reads(member.reads);
            self.may_set.listed.extend(member.sets.into_iter().chain(member.may_set.listed));
            self.may_set.is_open |= member.may_set.is_open;
        }
    }

    fn add_section(&mut self, view: &View, section: &Section, environment: &Environment) {
        let reads = reads_of(view, section, environment);
        if RunOptions::fixed(section).is_cleanup {
            let is_own = |path: &String| self.sets.contains(path) || self.sets.contains(template::captured_name(path));
            self.cleans_up_for_others |= reads.listed.is_empty() || !reads.listed.iter().all(is_own);
        }
        self.add_reads(reads);
        self.add_reads(reads_of_data(view, section, environment));
        let plan = Plan::read(section);
        self.sets.extend(plan.captures.iter().map(|row| row.key.value.to_lowercase()));
        for name in plan.auth.iter().flat_map(|auth| auth.token_variables()) {
            self.may_set.add(&name);
        }
        for script in scripts(section) {
            self.may_set.add_calls(&script_names(&script, "variables.set"));
        }
        self.may_set.is_open |= has_plugins(view);
        let mut blocks = plan.scripts_before().iter().chain(plan.scripts_after());
        self.sets_any_name |= plan.dialect.is_some() || blocks.any(|block| block.dialect.is_some());
    }

    fn add_reads(&mut self, reads: Names) {
        self.reads.listed.extend(reads.listed.into_iter().filter(|name| !self.sets.contains(name)));
        self.reads.is_open |= reads.is_open;
    }
}

/// A name too many does no harm, so the text of the blocks is searched, whatever they are.
pub(crate) fn reads_of(view: &View, section: &Section, environment: &Environment) -> Names {
    let mut reads = Names { is_open: has_plugins(view), ..Names::default() };
    for text in texts_of(view, section) {
        reads.add_references(text, environment);
    }
    for script in scripts(section) {
        reads.add_calls(&script_names(&script, "variables.get"));
        for name in script_names(&script, "env.get").names {
            let value = environment.variables.get(&name).map_or("", |variable| &variable.value);
            reads.add_references(value, environment);
        }
    }
    reads
}

/// The names that the section's post script is written to set.
pub(crate) fn set_by_post_script(section: &Section) -> Vec<String> {
    let bodies = section.blocks_of(Kind::PostScript).filter_map(|block| block.node.attr("body"));
    bodies.flat_map(|body| script_names(&body.value, "variables.set").names).collect()
}

/// The names that the section captures, by a row or by its post script.
pub(crate) fn captured_by(section: &Section) -> Vec<String> {
    let rows = section.blocks_of(Kind::Captures).flat_map(|block| block.node.enabled_rows());
    rows.map(|row| row.text(0).value).chain(set_by_post_script(section)).collect()
}

/// Whether the section captures one of `names`, which are in lower case.
pub(crate) fn sets_any(section: &Section, names: &[String]) -> bool {
    captured_by(section).iter().any(|name| names.contains(&name.to_lowercase()))
}

/// The text of each block that may have a say in the request.
pub(crate) fn texts_of<'a>(view: &'a View, section: &'a Section) -> impl Iterator<Item = &'a str> {
    let nodes = section.nodes().filter(|node| node.role().is_none_or(|role| role.affects_request()));
    nodes.map(|node| view.sources.locate(node.span)).map(|place| place.document.slice(place.span))
}

/// The variables that the values in a section's rows of data refer to.
pub(crate) fn reads_of_data(view: &View, section: &Section, environment: &Environment) -> Names {
    let mut reads = Names::default();
    let rows = RunOptions::fixed(section).data.and_then(|data| data_rows(view, &data, environment).ok());
    for variable in rows.iter().flatten().flat_map(|row| row.variables.variables.values()) {
        reads.add_references(&variable.value, environment);
    }
    reads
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
