//! What can be done with a file and its sections. Each is offered as a code lens and as a code action.

use voiden_ls_analysis::references::{is_named_by, needed_paths};
use voiden_ls_analysis::{Run, SectionChoice, SectionPlace, Snapshot};
use voiden_ls_format::Span;
use voiden_ls_model::{Outcome, Plan};
use voiden_ls_project::INHERITED_FILE;

pub(crate) const OPEN_SHORT: &str = "Open short form";
pub const RUN_PASTED: &str = "▶ Run as a new section";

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
    NewRequest,
    NewEnvironment,
    ListFiles,
    ReadResponse,
    SaveResponse,
    AssertValue,
    CaptureValue,
    FetchDescription,
    Import,
}

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub action: Action,
    /// The section's index in the view. Absent for what concerns the whole file.
    pub section: Option<usize>,
    pub choice: SectionChoice,
    /// Whether its command finds what it is about by the line.
    pub is_about_its_line: bool,
    /// The icon and the summary of the section's last run, on the lens that runs it.
    pub outcome: Option<(&'static str, String)>,
}

impl Lens {
    pub(crate) fn of_file(span: Span, title: String, action: Action) -> Self {
        Self {
            span,
            title,
            action,
            section: None,
            choice: SectionChoice::default(),
            is_about_its_line: false,
            outcome: None,
        }
    }
}

/// `running` holds the choices of the sections that this editor is waiting for.
pub fn lenses(snapshot: &Snapshot, running: &[SectionChoice]) -> Vec<Lens> {
    let mut lenses = Vec::new();
    for line in crate::actions::pasted_lines(snapshot) {
        lenses.push(Lens { is_about_its_line: true, ..Lens::of_file(line, RUN_PASTED.to_owned(), Action::RunSection) });
    }
    let Some(first) = snapshot.runnable().next() else {
        if snapshot.document.text().trim_start_matches('\u{feff}').trim().is_empty()
            && !snapshot.path().ends_with(INHERITED_FILE)
        {
            lenses.push(Lens::of_file(Span::default(), "New request".to_owned(), Action::NewRequest));
        }
        lenses.extend(crate::tools::lenses(snapshot));
        return lenses;
    };
    let (runs, mut choices) = (snapshot.latest_runs(), snapshot.choices());
    for section in snapshot.runnable() {
        let (choice, run_lens) = (choices.remove(&section.index).unwrap_or_default(), lenses.len());
        let mut add = |action, title: String| {
            lenses.push(Lens {
                section: Some(section.index),
                choice: choice.clone(),
                ..Lens::of_file(section.head, title, action)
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
        lenses[run_lens].outcome = (!outcome.is_empty()).then_some((icon, outcome));
    }

    let mut add = |action, title: String| lenses.push(Lens::of_file(first.head, title, action));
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
