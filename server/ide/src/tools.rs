//! What `tool` blocks add to an editor: their issues, and a lens for each.

use crate::{Action, Lens};
use voiden_ls_format::template;
use voiden_ls_format::{Code, Problem, Severity};
use voiden_ls_publish::{Finder, State, Tool};
use voiden_ls_workspace::{SectionChoice, Session, View};

pub(crate) fn add_problems(problems: &mut Vec<Problem>, session: &Session, view: &View) {
    let tools = Finder::new(session).in_file_of_project(view);
    problems.retain(|problem| !tools.iter().any(|tool| is_about_argument(problem, tool, view)));
    problems.extend(tools.into_iter().flat_map(|tool| tool.problems).map(|problem| match problem.code {
        // The server's own environment may still supply the value.
        Code::UnresolvedPlaceholder => problem.with_severity(Severity::Warning),
        _ => problem,
    }));
}

/// A tool's request has no value for an argument, and needs none.
fn is_about_argument(problem: &Problem, tool: &Tool, view: &View) -> bool {
    let mut sections = tool.targets().filter(|it| it.view.path() == view.path()).map(|it| it.section());
    let mut references = template::references(view.document().slice(problem.span));
    let is_named = |binds: &str| problem.message.starts_with(&format!("`{binds}` has no value"));
    let name = references.next().map(|reference| reference.name);
    problem.code == Code::UndefinedVariable
        && sections.any(|section| section.extent.touches(problem.span.start))
        && tool.definition.arguments().any(|it| name == Some(&it.binds) || is_named(&it.binds))
}

pub(crate) fn lenses(session: &Session, view: &View) -> Vec<Lens> {
    let lens = |tool: Tool| {
        let (icon, state) = match tool.remembered(session) {
            _ if !tool.is_valid() => ("✗", " · excluded".to_owned()),
            _ if !tool.definition.enabled => ("▶", " · disabled".to_owned()),
            None => ("▶", String::new()),
            Some((state, false)) => ("▶", format!(" · {} · edited since", state.name())),
            Some((State::Verified, true)) => ("✓", " · verified".to_owned()),
            Some((State::Unverified, true)) => ("▶", " · unverified".to_owned()),
            Some((State::Failing, true)) => ("✗", " · failing".to_owned()),
        };
        let title = format!("{icon} Verify tool{state}");
        Lens {
            span: tool.head,
            title,
            action: Action::VerifyTool,
            section: Some(tool.home.index),
            choice: choice_of(&tool),
        }
    };
    Finder::new(session).in_file(view).into_iter().map(lens).collect()
}

/// A tool is named by the section that holds its block, which need not have a request.
fn choice_of(tool: &Tool) -> SectionChoice {
    let section = tool.home.section();
    let (section_label, request_uid) = (section.label.clone(), section.request_uid().map(str::to_owned));
    SectionChoice { section_label, request_uid, section_index: None }
}

/// The tools that a command may mean: those of the section at `offset`, or else those that fit the choice.
pub fn chosen_tools(session: &Session, view: &View, choice: &SectionChoice, offset: Option<usize>) -> Vec<Tool> {
    let mut tools = Finder::new(session).in_file_of_project(view);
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
