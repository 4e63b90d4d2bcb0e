//! The lens of each `tool` block, and the tool that a command means.

use crate::{Action, Lens};
use std::sync::Arc;
use voiden_ls_analysis::tools::{self, Tool, ToolState};
use voiden_ls_analysis::{SectionChoice, Snapshot, View};

pub(crate) fn lenses(snapshot: &Snapshot) -> Vec<Lens> {
    let lens = |tool: &Tool| {
        let verdict = snapshot.context.host().verdict(&snapshot.context.project.root, &tool.definition.name);
        let (icon, state) = match verdict.map(|it| (it.state, it.fingerprint == tool.fingerprint)) {
            _ if !tool.is_valid() => ("✗", " · excluded".to_owned()),
            _ if !tool.definition.enabled => ("▶", " · disabled".to_owned()),
            None => ("▶", String::new()),
            Some((state, false)) => ("▶", format!(" · {} · edited since", state.name())),
            Some((ToolState::Verified, true)) => ("✓", " · verified".to_owned()),
            Some((ToolState::Unverified, true)) => ("▶", " · unverified".to_owned()),
            Some((ToolState::Failing, true)) => ("✗", " · failing".to_owned()),
        };
        let (title, section) = (format!("{icon} Verify tool{state}"), Some(tool.section_index));
        Lens { section, choice: choice_of(tool), ..Lens::of_file(tool.head, title, Action::VerifyTool) }
    };
    snapshot.tools().iter().map(lens).collect()
}

/// A tool is named by the section that holds its block, which need not have a request.
fn choice_of(tool: &Tool) -> SectionChoice {
    let section = tool.home.section();
    let (section_label, request_uid) = (section.label.clone(), section.request_uid().map(str::to_owned));
    SectionChoice { section_label, request_uid, section_index: None }
}

/// The tools that a command may mean: those of the section at `offset`, or else those that fit the choice.
pub fn chosen_tools(view: &Arc<View>, choice: &SectionChoice, offset: Option<usize>) -> Vec<Tool> {
    let mut tools = tools::in_file_of_project(view);
    let is_only = tools.len() == 1;
    tools.retain(|tool| {
        let own = choice_of(tool);
        match offset {
            Some(offset) => view.sections_at(offset).any(|(index, _)| index == tool.home.index),
            None if choice.is_empty() => is_only || own.is_empty(),
            None => {
                let fits = |given: &Option<String>, own: &Option<String>| given.is_none() || given == own;
                fits(&choice.section_label, &own.section_label)
                    && fits(&choice.request_uid, &own.request_uid)
                    && choice.section_index.is_none()
            }
        }
    });
    tools
}
