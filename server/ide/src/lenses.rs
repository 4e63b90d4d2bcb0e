//! What can be done with a file and its sections. Each is offered as a code lens and as a code action.

use voiden_ls_analysis::references::{is_named_by, needed_paths};
use voiden_ls_analysis::{Run, SectionChoice, SectionPlace, Snapshot};
use voiden_ls_format::Span;
use voiden_ls_model::{Outcome, Plan};

pub(crate) const OPEN_SHORT: &str = "Open short form";

/// A command that a lens or a code action starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    RunSection,
    RunWithNeeded,
    RecordResult,
    ShowResponse,
    Cancel,
    RunFile,
    SelectEnvironment,
    CopyAsCurl,
    CompareResponse,
    MoveCredential,
    IgnorePrivateFiles,
    EnablePlugin,
    DescribeFile,
    VerifyTool,
    OpenShort,
    ReadShort,
    SaveShort,
    ApplyFix,
}

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub action: Action,
    /// The section's index in the view. Absent for what concerns the whole file.
    pub section: Option<usize>,
    pub choice: SectionChoice,
}

/// `running` holds the choices of the sections that this editor is waiting for.
pub fn lenses(snapshot: &Snapshot, running: &[SectionChoice]) -> Vec<Lens> {
    let Some(first) = snapshot.runnable().next() else { return crate::tools::lenses(snapshot) };
    let (runs, mut choices) = (snapshot.latest_runs(), snapshot.choices());
    let mut lenses = Vec::new();
    for section in snapshot.runnable() {
        let choice = choices.remove(&section.index).unwrap_or_default();
        let mut add = |action, title: String| {
            lenses.push(Lens {
                span: section.head,
                title,
                action,
                section: Some(section.index),
                choice: choice.clone(),
            });
        };
        // Sections that one link brings in share a line, and only their names tell them apart.
        let is_crowded = snapshot.sections_at(section.head.start).filter(|it| it.head == section.head).nth(1).is_some();
        let name = if is_crowded { format!(" \"{}\"", section.heading.title) } else { String::new() };

        let is_running = running.contains(&choice);
        let (icon, outcome) = match runs.get(&section.index) {
            _ if is_running => ("▶", "running…".to_owned()),
            Some(run) => outcome(run, section),
            None => ("▶", String::new()),
        };
        let dot = if outcome.is_empty() { "" } else { " · " };
        add(Action::RunSection, format!("{icon} Run section{name}{dot}{outcome}"));
        if is_running {
            add(Action::Cancel, format!("Cancel{name}"));
        } else if lacks_capture(snapshot, section) {
            add(Action::RunWithNeeded, format!("Run with needed{name}"));
        }
        add(Action::RecordResult, format!("Record result{name}"));
        if runs.contains_key(&section.index) {
            add(Action::ShowResponse, format!("Show response{name}"));
        }
    }

    let mut add = |action, title: String| {
        lenses.push(Lens { span: first.head, title, action, section: None, choice: SectionChoice::default() });
    };
    add(Action::RunFile, "Run all".to_owned());
    if !snapshot.context.profiles().choices().is_empty() {
        let selected = snapshot.context.environment.selection.as_ref();
        let title = selected.map_or_else(|| "Select environment".to_owned(), |it| format!("Environment: {it}"));
        add(Action::SelectEnvironment, title);
    }
    add(Action::OpenShort, OPEN_SHORT.to_owned());
    lenses.extend(crate::tools::lenses(snapshot));
    lenses
}

/// An icon, and a few words.
pub(crate) fn outcome(run: &Run, section: SectionPlace<'_>) -> (&'static str, String) {
    if !run.describes(section.fingerprint()) {
        return ("▶", format!("{} · edited since", run.summary()));
    }
    (mark(&run.outcome), run.summary().to_owned())
}

pub(crate) fn mark(outcome: &Outcome) -> &'static str {
    match outcome.skip {
        Some(_) => "○",
        None if outcome.is_success() => "✓",
        None => "✗",
    }
}

/// For each section of a chunk, whether it needs a captured variable that has no value.
struct Lacks(Vec<bool>);

fn lacks_capture(snapshot: &Snapshot, section: SectionPlace<'_>) -> bool {
    let (chunk, context) = (section.chunk, &snapshot.context);
    let is_missing = |path: &String| !context.captures.values.keys().any(|name| is_named_by(path, name));
    let lacks = |section| needed_paths(&Plan::read(section), &context.environment).iter().any(is_missing);
    chunk.cached(|| Lacks(chunk.view().sections.iter().map(lacks).collect())).0[section.index - chunk.first_section()]
}
