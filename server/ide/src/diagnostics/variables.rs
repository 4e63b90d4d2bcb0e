//! References that would have no value if the file were run from the top.

use super::fixes;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Problem, Severity, Span, Text, TextEdit, catalog, closest};
use voiden_ls_model::auth::Auth;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::{Captured, Faker, Interpolator, Plan};
use voiden_ls_workspace::View;

pub(super) struct Checker<'a> {
    view: &'a View,
    plans: &'a [Plan],
    scope: Interpolator<'a>,
    /// The first section that captures each name.
    capturers: HashMap<&'a str, usize>,
    /// What the sections so far capture, and the scripts so far, which may set anything that they mention.
    promised: HashSet<String>,
    scripts: Vec<&'a str>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(view: &'a View, plans: &'a [Plan], captured: &'a Captured, faker: &'a Mutex<Faker>) -> Self {
        let names = plans
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(index, plan)| plan.captures.iter().map(move |row| (row.key.value.as_str(), index)));
        let faker = (!view.gate.disabled.contains(catalog::FAKER.id)).then_some(faker);
        let scope = Interpolator::new(&view.sources, &view.environment, captured, faker);
        Self { view, plans, scope, capturers: names.collect(), promised: HashSet::new(), scripts: Vec::new() }
    }

    /// Call for each section in turn.
    pub(super) fn check(&mut self, index: usize) -> Vec<Problem> {
        let plan = &self.plans[index];
        let mut problems = Vec::new();
        self.scripts.extend(plan.pre_script.iter().map(ScriptBlock::source));
        self.promised.extend(plan.auth.iter().flat_map(Auth::token_variables));
        plan.required_templates().for_each(|text| self.check_text(text, false, &mut problems));
        for row in &plan.captures {
            self.promised.insert(row.key.value.clone());
            // A stand-in, for the environment values and faker calls that refer to it.
            self.scope.capture(&row.key.value, Some(&1.into()));
            self.check_text(&row.value, true, &mut problems);
        }
        plan.assertions
            .iter()
            .flat_map(|it| [&it.field, &it.expected])
            .for_each(|text| self.check_text(text, false, &mut problems));
        self.scripts.extend(plan.post_script.iter().map(ScriptBlock::source));
        problems
    }

    fn check_text(&mut self, text: &Text, is_capture: bool, problems: &mut Vec<Problem>) {
        for reference in template::references(&text.value) {
            let is_settled = match reference.source() {
                Source::Captured(path) => self.will_be_set(path) || self.will_be_set(template::captured_name(path)),
                Source::Exchange => is_capture,
                Source::Environment(_) | Source::Faker(_) => false,
            };
            if !is_settled {
                problems.extend(
                    self.scope.value_of(text, reference).err().map(|problem| self.for_editor(problem, reference)),
                );
            }
        }
    }

    fn will_be_set(&self, name: &str) -> bool {
        self.promised.contains(name)
            || self.scripts.iter().any(|source| source.contains("variables") && source.contains(name))
    }

    fn for_editor(&self, problem: Problem, reference: Reference<'_>) -> Problem {
        let respelt = |problem: Problem, old: &str, new: &str| {
            let is_own = self.view.sources.is_own(problem.span);
            let found = self.view.document().slice(problem.span).find(old).filter(|_| is_own);
            let Some(start) = found.map(|index| problem.span.start + index) else { return problem };
            problem
                .with_fix(format!("Change to `{new}`"), [TextEdit::replace(Span::new(start, start + old.len()), new)])
        };
        match (problem.code, reference.source()) {
            (Code::InvalidFaker, Source::Faker(call)) => {
                match voiden_ls_faker::check(call).err().and_then(|error| error.suggestion) {
                    Some(known) => respelt(problem, call.split('(').next().unwrap_or(call), known),
                    None => problem,
                }
            }
            // Only a warning: the command line or an agent may still supply the value.
            (Code::UndefinedVariable, source) => {
                let problem = problem.with_severity(Severity::Warning);
                match source {
                    Source::Captured(path) => self.captured_later(problem, template::captured_name(path)),
                    Source::Environment(name) if self.capturers.contains_key(name) => {
                        let problem =
                            problem.with_help(format!("a captured variable is written `{{{{process.{name}}}}}`"));
                        respelt(problem, name, &format!("process.{name}"))
                    }
                    Source::Environment(name) => {
                        match closest(name, self.view.environment.variables.keys().map(String::as_str)) {
                            Some(known) if known != name => respelt(problem, name, known),
                            _ => problem,
                        }
                    }
                    _ => problem,
                }
            }
            _ => problem,
        }
    }

    fn captured_later(&self, problem: Problem, name: &str) -> Problem {
        let Some(capturer) = self.capturers.get(name).map(|index| &self.view.sections[*index]) else { return problem };
        let title = capturer.title();
        let problem = problem.with_help(format!("it is captured later, by \"{title}\"; run that first, or move it up"));
        match fixes::section_moved_above(self.view, capturer, problem.span) {
            Some(edits) => problem.with_fix(format!("Move \"{title}\" above this section"), edits),
            None => problem,
        }
    }
}
