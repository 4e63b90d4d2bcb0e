//! Finds `tool` blocks, and the sections that they name.

use super::definition::{Definition, Reference};
use super::{Target, Tool, read, validate};
use crate::{Context, Snapshot, View};
use std::path::Path;
use std::sync::Arc;
use voiden_ls_format::{Block, Code, Document, Kind, Problem, Text, catalog, quoted_list};
use voiden_ls_project::{FileError, Section};

/// Gives the view of the file at a real path.
type Open<'a> = &'a mut dyn FnMut(&Path) -> Result<Arc<View>, FileError>;

/// The file that sections are looked up in. A tool that is to be run needs the whole of it.
#[derive(Clone)]
enum File<'a> {
    Whole(Arc<View>),
    InChunks(&'a Snapshot),
}

impl File<'_> {
    fn context(&self) -> &Context {
        match self {
            Self::Whole(view) => &view.context,
            Self::InChunks(snapshot) => &snapshot.context,
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Whole(view) => view.path(),
            Self::InChunks(snapshot) => snapshot.path(),
        }
    }

    /// The index and the label of each runnable section.
    fn labels(&self) -> Vec<(usize, &str)> {
        match self {
            Self::Whole(view) => {
                view.runnable().map(|(index, it)| (index, it.label.as_deref().unwrap_or(""))).collect()
            }
            Self::InChunks(snapshot) => {
                snapshot.runnable().map(|it| (it.index, it.heading.label.as_deref().unwrap_or(""))).collect()
            }
        }
    }

    fn target(&self, index: usize) -> Target {
        match self {
            Self::Whole(view) => Target { view: Arc::clone(view), index },
            Self::InChunks(snapshot) => {
                let chunk = snapshot.section(index).chunk;
                Target { view: Arc::clone(chunk.view()), index: index - chunk.first_section() }
            }
        }
    }
}

/// The `tool` blocks among `blocks`, also those that are too broken to read, which must not just vanish.
pub fn tool_blocks<'a>(document: &'a Document, blocks: &'a [Block]) -> impl Iterator<Item = &'a Block> {
    blocks.iter().filter(|block| match &block.node {
        Some(node) => node.is(Kind::Tool),
        None => document.slice(block.content).lines().any(|line| line.trim() == "type: tool"),
    })
}

/// The name of each tool of a document, with its line.
pub fn tool_names(document: &Document) -> Vec<(String, usize)> {
    let names = tool_blocks(document, document.blocks()).filter_map(|block| block.node.as_ref()?.attr("name"));
    names.map(|name| (name.trimmed().value, document.line_number(name.span.start))).collect()
}

/// The tools of a file, with their names not yet compared. A block that a link brings in is a tool of its own file.
pub fn in_file(view: &Arc<View>, open: Open<'_>) -> Vec<Tool> {
    let mut finder = Finder { file: File::Whole(Arc::clone(view)), open, tools: Vec::new() };
    finder.add_all(view, view.document().blocks(), 0);
    finder.tools
}

/// The tools of a file, checked against the other tools of its project.
pub fn in_file_of_project(view: &Arc<View>) -> Vec<Tool> {
    let tools = in_file(view, &mut |path| view.context.other_file(path));
    with_distinct_names(tools, &view.context, view.path())
}

/// Like [`in_file_of_project`], and resolves only the chunks that hold a tool or a section that one names.
pub(crate) fn in_snapshot(snapshot: &Snapshot) -> Vec<Tool> {
    let open = &mut |path: &Path| snapshot.context.other_file(path);
    let mut finder = Finder { file: File::InChunks(snapshot), open, tools: Vec::new() };
    for chunk in snapshot.chunks().filter(|chunk| chunk.slot.cache.has_tool) {
        finder.add_all(chunk.view(), chunk.chunk.blocks(), chunk.first_section());
    }
    with_distinct_names(finder.tools, &snapshot.context, snapshot.path())
}

fn with_distinct_names(mut tools: Vec<Tool>, context: &Context, own_file: &Path) -> Vec<Tool> {
    let mut elsewhere = Vec::new();
    for name in tools.iter().map(|tool| &tool.definition.name) {
        for (file, line) in context.inputs.tools_named(&context.project.root, name, own_file) {
            let entry = (name.clone(), format!("{}:{line}", context.project.name_of(&file)));
            if !elsewhere.contains(&entry) {
                elsewhere.push(entry);
            }
        }
    }
    validate::distinct_names(&mut tools, &elsewhere);
    tools
}

struct Finder<'a, 'open> {
    file: File<'a>,
    open: Open<'open>,
    tools: Vec<Tool>,
}

impl<'a> Finder<'a, '_> {
    /// `view` has the sections of `blocks`, and the file has `first_section` others above them.
    fn add_all(&mut self, view: &Arc<View>, blocks: &[Block], first_section: usize) {
        for block in tool_blocks(view.document(), blocks) {
            let holds = |section: &Section| section.nodes().any(|node| block.span.contains(node.span.start));
            let nearest = || view.sections_at(block.span.start).next().map(|(index, _)| index);
            let Some(index) = view.sections.iter().position(holds).or_else(nearest) else { continue };
            let mut tool = self.read(block, Target { view: Arc::clone(view), index }, first_section + index);
            if self.tools.last().is_some_and(|earlier| earlier.section_index == tool.section_index) {
                let help = "put it in a section of its own, and name the request by `requestSectionLabel`";
                tool.problems.push(read::invalid(tool.head, "a section has one `tool` block").with_help(help));
            }
            self.tools.push(tool);
        }
    }

    fn read(&mut self, block: &Block, home: Target, section_index: usize) -> Tool {
        let mut problems: Vec<Problem> = block.problems.iter().filter(|it| it.is_error()).cloned().collect();
        let definition = Definition {
            file_path: self.file.path().to_owned(),
            section_label: home.section().label.clone(),
            ..block.node.as_ref().map(|node| read::definition(node, &mut problems)).unwrap_or_default()
        };
        let head = home.view.document().line_at(block.span.start);
        if home.view.gate().disabled.contains(catalog::MCP_TOOL.id) {
            let id = catalog::MCP_TOOL.id;
            let problem = Problem::error(Code::PluginDisabled, head, format!("the plugin `{id}` is disabled"));
            let problem = problem.with_subject(voiden_ls_format::Subject::Plugin(id.to_owned()));
            problems.push(problem.with_help(format!("run `voiden-ls plugin enable {id}`")));
        }

        let request = match &definition.request {
            _ if block.node.is_none() => None,
            Some(reference) => {
                self.find(reference, Code::DanglingRequestReference).map_err(|it| problems.push(it)).ok()
            }
            None if home.section().is_runnable() => Some(home.clone()),
            None => {
                let problem = Problem::error(Code::DanglingRequestReference, head, "this section has no request");
                problems.push(problem.with_help("add one, or name another section by `requestSectionLabel`"));
                None
            }
        };
        let mut proofs = Vec::new();
        for row in &definition.verifies {
            match self.find(&row.reference, Code::MissingSection) {
                Ok(target) => proofs.push(target),
                Err(problem) => problems.push(problem),
            }
        }

        let mut tool = Tool { definition, head, home, section_index, request, proofs, problems, fingerprint: 0 };
        validate::request(&mut tool, block.span);
        tool.fingerprint = tool.hash();
        tool
    }

    fn find(&mut self, reference: &Reference, code: Code) -> Result<Target, Problem> {
        let file = match &reference.file_path {
            None => self.file.clone(),
            Some(path) => self.open_named(path, code)?,
        };
        let (label, labels) = (&reference.section_label, file.labels());
        let fits = |other: &str| other == label.value || (labels.len() == 1 && (other.is_empty() || label.is_empty()));
        let fitting: Vec<usize> = labels.iter().filter(|(_, other)| fits(other)).map(|(index, _)| *index).collect();

        let name = file.context().project.name_of(file.path());
        let what = if label.is_empty() { "no label".to_owned() } else { format!("the label \"{}\"", label.value) };
        let (message, help) = match fitting[..] {
            [index] => return Ok(file.target(index)),
            [] if labels.is_empty() => (format!("`{name}` has no request"), "add one".to_owned()),
            [] => (
                format!("`{name}` has no request with {what}"),
                format!("use one of {}", quoted_list(labels.iter().map(|(_, label)| label))),
            ),
            _ => (format!("`{name}` has several requests with {what}"), "give each a label of its own".to_owned()),
        };
        Err(Problem::error(code, label.span, message).with_help(help))
    }

    fn open_named(&mut self, written: &Text, code: Code) -> Result<File<'a>, Problem> {
        let (context, own_path) = (self.file.context(), self.file.path());
        let root = &context.project.root;
        let reason = match context.project.locate_upload(&written.value, own_path, context.files()) {
            Ok(path) if path == own_path => return Ok(self.file.clone()),
            Ok(path) if path.starts_with(root) => match (self.open)(&path) {
                Ok(view) => return Ok(File::Whole(view)),
                Err(error) => error.to_string(),
            },
            Ok(_) | Err(FileError::OutsideRoot(_)) => "is outside the project".to_owned(),
            Err(error) => error.to_string(),
        };
        let help = format!("paths start at the project root, `{}`", root.display());
        Err(Problem::error(code, written.span, format!("`{}` {reason}", written.value)).with_help(help))
    }
}
