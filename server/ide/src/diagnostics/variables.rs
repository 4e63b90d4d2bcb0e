//! References that would have no value if the file were run from the top.

use crate::occurrences;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use voiden_ls_analysis::references::captured_paths;
use voiden_ls_analysis::{SectionPlace, Snapshot, View};
use voiden_ls_faker::Faker;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Document, Problem, Severity, Span, Subject, Text, TextEdit, catalog};
use voiden_ls_model::options::script_variables;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::{Interpolator, Plan};
use voiden_ls_project::Environment;

/// The captured variables that some sections will have set once they have run.
#[derive(Default)]
pub(super) struct Promises {
    /// In lower case, since a reference finds its variable in any.
    names: HashSet<Arc<str>>,
    /// A script may set any variable that it mentions.
    scripts: Vec<Arc<str>>,
}

impl Promises {
    pub(super) fn extend(&mut self, later: &Self) {
        self.names.extend(later.names.iter().cloned());
        self.scripts.extend(later.scripts.iter().cloned());
    }

    fn add_name(&mut self, name: &str) {
        self.names.insert(name.to_lowercase().into());
    }

    fn add_script(&mut self, block: Option<&ScriptBlock>) {
        self.scripts.extend(block.map(ScriptBlock::source).filter(|it| it.contains("variables")).map(Arc::from));
    }

    /// Whether `{{process.PATH}}` will have a value. A name may itself hold dots.
    fn covers(&self, path: &str) -> bool {
        let name = template::captured_name(path);
        self.names.contains(name.to_lowercase().as_str())
            || self.names.contains(path.to_lowercase().as_str())
            || self.scripts.iter().rev().any(|script| script.contains(name))
    }
}

/// What a chunk sets, and what it took the chunks above it to set.
#[derive(Default)]
pub(super) struct VariableCheck {
    pub(super) promises: Promises,
    /// Each path that it reads without setting it, and whether an earlier chunk does.
    assumptions: HashMap<String, bool>,
    /// The names that the present section leaves to scripts.
    script_variables: HashSet<String>,
}

impl VariableCheck {
    pub(super) fn holds_after(&self, earlier: &Promises) -> bool {
        self.assumptions.iter().all(|(path, is_set)| earlier.covers(path) == *is_set)
    }

    /// Call for each section of the chunk in turn. It goes in the order of a run.
    pub(super) fn check(
        &mut self,
        view: &View,
        environment: &Environment,
        plan: &Plan,
        earlier: &Promises,
    ) -> Vec<Problem> {
        self.promises.add_script(plan.pre_script.as_ref());
        for name in plan.auth.iter().flat_map(|auth| auth.token_variables()) {
            self.promises.add_name(&name);
        }
        self.script_variables = script_variables(&plan.options).map(str::to_owned).collect();
        let mut problems = self.check_texts(view, environment, plan.required_templates().collect(), false, earlier);
        for row in &plan.captures {
            self.promises.add_name(&row.key.value);
            problems.extend(self.check_texts(view, environment, vec![&row.value], true, earlier));
        }
        let assertions = plan.assertions.iter().flat_map(|it| [&it.field, &it.expected]);
        problems.extend(self.check_texts(view, environment, assertions.collect(), false, earlier));
        self.promises.add_script(plan.post_script.as_ref());
        problems
    }

    fn check_texts(
        &mut self,
        view: &View,
        environment: &Environment,
        texts: Vec<&Text>,
        is_capture: bool,
        earlier: &Promises,
    ) -> Vec<Problem> {
        let mut references = Vec::new();
        for text in texts {
            for reference in template::references(&text.value) {
                if is_capture && reference.source() == Source::Exchange {
                    references.extend(template::references(reference.name).map(|inner| (text, inner)));
                } else {
                    references.push((text, reference));
                }
            }
        }
        if references.is_empty() {
            return Vec::new();
        }
        let mut expected = self.script_variables.clone();
        for (_, reference) in &references {
            for path in captured_paths(&format!("{{{{{}}}}}", reference.name), environment) {
                if self.promises.covers(path)
                    || *self.assumptions.entry(path.to_owned()).or_insert_with(|| earlier.covers(path))
                {
                    expected.insert(path.to_owned());
                }
            }
        }

        let faker = Mutex::new(Faker::new(Some(0)));
        let faker = if view.gate().disabled.contains(catalog::FAKER.id) { None } else { Some(&faker) };
        let mut interpolator =
            Interpolator::new(&view.sources, environment, &view.captures().values, faker).expecting(expected);
        let mut problems = Vec::new();
        for (text, reference) in references {
            if let Err(problem) = interpolator.value_of(text, reference) {
                problems.push(for_editor(view, problem, reference));
            }
        }
        problems
    }
}

fn for_editor(view: &View, mut problem: Problem, reference: Reference<'_>) -> Problem {
    let mut respelling = None;
    if let (Code::InvalidFaker, Source::Faker(call)) = (problem.code, reference.source()) {
        let known = voiden_ls_faker::check(call).err().and_then(|error| error.suggestion);
        respelling = known.map(|known| (call.split('(').next().unwrap_or(call), known.to_owned()));
    }
    if problem.code == Code::UndefinedVariable {
        // The command line or an agent may still supply the value.
        problem.severity = Severity::Warning;
        if let Some(Subject::Variable { name, closest: Some(known) }) = problem.subject()
            && name == reference.name
        {
            respelling = Some((reference.name, known.clone()));
        }
    }
    match respelling {
        Some((old, new)) if view.sources.is_own(problem.span) => respelt(problem, view.document(), old, &new),
        _ => problem,
    }
}

fn respelt(problem: Problem, document: &Document, old: &str, new: &str) -> Problem {
    let Some(index) = document.slice(problem.span).find(old) else { return problem };
    let span = Span::new(index, index + old.len()).after(problem.span.start);
    problem.with_fix(format!("Change to `{new}`"), [TextEdit::replace(span, new)])
}

/// The names that each section of a chunk captures by a row.
struct CapturedNames(Vec<Vec<String>>);

/// For each name, the index of the first section that captures it.
struct Capturers(HashMap<String, usize>);

/// The first section that captures `name`.
pub(super) fn capturer<'a>(snapshot: &'a Snapshot, name: &str) -> Option<SectionPlace<'a>> {
    let capturers = snapshot.cached(|| {
        let mut capturers = HashMap::new();
        for chunk in snapshot.chunks() {
            let sections = chunk.cached(|| {
                let plans = chunk.view().sections.iter().map(Plan::read);
                CapturedNames(plans.map(|plan| plan.captures.into_iter().map(|row| row.key.value).collect()).collect())
            });
            for (index, names) in (chunk.first_section()..).zip(&sections.0) {
                for name in names {
                    capturers.entry(name.clone()).or_insert(index);
                }
            }
        }
        Capturers(capturers)
    });
    Some(snapshot.section(*capturers.0.get(name)?))
}

/// Gives a better remedy to each missing variable that some section of the file captures.
pub(super) fn point_to_captures(snapshot: &Snapshot, problems: &mut [Problem]) {
    let document = &snapshot.document;
    for problem in problems.iter_mut().filter(|problem| problem.code == Code::UndefinedVariable) {
        match problem.subject().cloned() {
            Some(Subject::Capture(name)) => {
                if let Some(section) = capturer(snapshot, &name) {
                    let title = &section.heading.title;
                    problem.help = Some(format!("it is captured later, by \"{title}\"; run that first, or move it up"));
                }
            }
            Some(Subject::Variable { name, .. }) if capturer(snapshot, &name).is_some() => {
                problem.help = Some(format!("a captured variable is written `{{{{process.{name}}}}}`"));
                if occurrences::references(document.slice(problem.span), 0).any(|it| it.name == name) {
                    *problem = respelt(problem.clone(), document, &name, &format!("process.{name}"));
                }
            }
            _ => {}
        }
    }
}
