//! A `tool` block with the sections that it names.

use crate::definition::Definition;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use voiden_ls_format::{Problem, Span};
use voiden_ls_project::{Environment, Origin, Section};
use voiden_ls_workspace::View;

pub struct Tool {
    pub definition: Definition,
    /// The opening line of the block.
    pub head: Span,
    /// The section that holds the block.
    pub home: Target,
    pub request: Option<Target>,
    /// One for each verification row, unless there is an error.
    pub proofs: Vec<Target>,
    /// With spans in the tool's file. An error excludes the tool.
    pub problems: Vec<Problem>,
    /// Changes with all that its verification depends on, and not with its wording.
    pub(crate) fingerprint: u64,
}

/// A section as it was when it was validated, so that a later edit cannot slip into a call.
#[derive(Clone)]
pub struct Target {
    pub view: Arc<View>,
    pub index: usize,
}

impl Target {
    pub fn section(&self) -> &Section {
        &self.view.sections[self.index]
    }
}

impl Tool {
    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.is_error())
    }

    pub fn is_valid(&self) -> bool {
        self.errors().next().is_none()
    }

    /// `folder/file.void:12`
    pub fn place(&self, span: Span) -> String {
        self.home.view.sources.describe(span)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.request.iter().chain(&self.proofs)
    }

    /// The variables of the `source: environment` rows, marked so that they are masked.
    pub(crate) fn hidden_variables(&self, target: &Target) -> Environment {
        let mut hidden = Environment::default();
        for name in self.definition.params.iter().filter(|it| it.is_hidden()).map(|it| &it.binds) {
            let variable = target.view.environment.variables.get(name).cloned();
            hidden
                .variables
                .extend(variable.map(|it| (name.clone(), voiden_ls_project::Variable { is_private: true, ..it })));
        }
        hidden
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let Definition { name, file_path, params, verifies, .. } = &self.definition;
        (name, file_path).hash(&mut hasher);
        params.iter().for_each(|it| (&it.binds, it.kind, it.required, &it.test_value, it.source).hash(&mut hasher));
        verifies.iter().for_each(|row| (row.role, row.is_runnable()).hash(&mut hasher));
        for target in self.targets() {
            let (section, environment) = (target.section(), &target.view.environment);
            (section.fingerprint(), section.problems.iter().any(Problem::is_error), &environment.faults)
                .hash(&mut hasher);
            let variables = environment.variables.iter().filter(|(_, it)| it.origin != Origin::OperatingSystem);
            variables.for_each(|(name, it)| (name, &it.value).hash(&mut hasher));
        }
        hasher.finish()
    }
}
