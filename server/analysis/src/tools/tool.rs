//! A `tool` block with the sections that it names.

use super::definition::Definition;
use crate::View;
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use voiden_ls_format::{Problem, Span};
use voiden_ls_project::{Environment, Origin, Section};

/// A `tool` block that has been read and validated.
pub struct Tool {
    pub definition: Definition,
    /// The opening line of the block.
    pub head: Span,
    /// The section that holds the block.
    pub home: Target,
    /// The index of that section in the whole file.
    pub section_index: usize,
    pub request: Option<Target>,
    /// One for each verification row, unless there is an error.
    pub proofs: Vec<Target>,
    /// With spans in the tool's file. An error excludes the tool.
    pub problems: Vec<Problem>,
    /// Changes with all that its verification depends on, and not with its wording.
    pub fingerprint: u64,
}

/// A section as it was when it was validated, so that a later edit cannot slip into a call.
#[derive(Clone)]
pub struct Target {
    pub view: Arc<View>,
    pub index: usize,
}

/// What a tool's verification rows have shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolState {
    Verified,
    Unverified,
    Failing,
}

/// A state, and the fingerprint of the tool that had it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Verdict {
    pub state: ToolState,
    pub fingerprint: u64,
}

impl ToolState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Unverified => "unverified",
            Self::Failing => "failing",
        }
    }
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

    /// The indexes of the verification rows that may be sent.
    pub fn runnable_rows(&self) -> impl Iterator<Item = usize> {
        let may_send = self.definition.enabled && self.is_valid();
        let rows = self.definition.verifies.iter().enumerate();
        rows.filter(move |(_, row)| may_send && row.is_runnable()).map(|(index, _)| index)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.request.iter().chain(&self.proofs)
    }

    /// The variables of the `source: environment` rows, marked so that they are masked.
    pub fn hidden_variables(&self, target: &Target) -> Environment {
        let mut hidden = Environment::default();
        for name in self.definition.params.iter().filter(|it| it.is_hidden()).map(|it| &it.binds) {
            let variable = target.view.environment().variables.get(name).cloned();
            hidden
                .variables
                .extend(variable.map(|it| (name.clone(), voiden_ls_project::Variable { is_private: true, ..it })));
        }
        hidden
    }

    pub(super) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let Definition { name, file_path, params, verifies, .. } = &self.definition;
        (name, file_path).hash(&mut hasher);
        for it in params {
            (&it.binds, it.kind, it.required, &it.test_value, it.source).hash(&mut hasher);
        }
        for row in verifies {
            (row.role, row.is_runnable()).hash(&mut hasher);
        }
        for target in self.targets() {
            let (section, environment) = (target.section(), target.view.environment());
            (section.fingerprint(), section.problems.iter().any(Problem::is_error), &environment.errors)
                .hash(&mut hasher);
            let variables = environment.variables.iter().filter(|(_, it)| it.origin != Origin::OperatingSystem);
            for (name, variable) in variables {
                (name, &variable.value).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
