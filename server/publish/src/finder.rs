//! Finds `tool` blocks, and the sections that they name. It sends nothing.

use crate::definition::{Definition, Reference};
use crate::{Target, Tool, read, validate};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use voiden_ls_format::{Block, Code, Document, Problem, Span, Subject, catalog, quoted_list};
use voiden_ls_model::OsEnvironment;
use voiden_ls_project::{FileError, Files, Section};
use voiden_ls_workspace::{Session, View, void_files_in};

pub struct Finder<'a> {
    session: &'a Session,
    os_variables: OsEnvironment,
    views: HashMap<PathBuf, Arc<View>>,
}

pub fn has_tool_blocks(document: &Document) -> bool {
    tool_blocks(document).next().is_some()
}

/// Also those that are too broken to read, which must not just vanish.
pub(crate) fn tool_blocks(document: &Document) -> impl Iterator<Item = &Block> {
    document.blocks().iter().filter(|block| match &block.node {
        Some(node) => node.is("tool"),
        None => document.slice(block.content).lines().any(|line| line.trim() == "type: tool"),
    })
}

impl<'a> Finder<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, os_variables: Arc::default(), views: HashMap::new() }
    }

    pub(crate) fn with_os_variables(self, os_variables: OsEnvironment) -> Self {
        Self { os_variables, ..self }
    }

    /// The tools of one file. Their names are compared only with each other.
    pub fn in_file(mut self, view: &View) -> Vec<Tool> {
        if !has_tool_blocks(view.document()) {
            return Vec::new();
        }
        let mut own = self.session.view_of(view.path(), view.document(), view.source);
        own.environment = view.environment.clone();
        let own = self.keep(own);
        let mut tools = self.tools_of(&own);
        validate::distinct_names(&mut tools, &[]);
        tools
    }

    /// Like [`Finder::in_file`], and searches the project for tools of the same names.
    pub fn in_file_of_project(self, view: &View) -> Vec<Tool> {
        let session = self.session;
        let mut tools = self.in_file(view);
        if tools.is_empty() {
            return tools;
        }
        let may_clash = |text: String| tools.iter().any(|tool| text.contains(&tool.definition.name));
        let mut files = void_files_in(&view.project().root, false).unwrap_or_default();
        files.retain(|file| file != view.path() && session.text(file).is_ok_and(may_clash));
        let mut elsewhere = Vec::new();
        for (file, document) in files.iter().filter_map(|file| Some((file, session.document(file).ok()?))) {
            let names = tool_blocks(&document).filter_map(|block| block.node.as_ref()?.attr("name"));
            let place = |span: Span| format!("{}:{}", view.project().name_of(file), document.line_number(span.start));
            elsewhere.extend(names.map(|name| (name.trimmed().value, place(name.span))));
        }
        validate::distinct_names(&mut tools, &elsewhere);
        tools
    }

    pub(crate) fn view(&mut self, path: &Path) -> Result<Arc<View>, FileError> {
        let path = self.session.locate(path)?;
        if let Some(view) = self.views.get(&path) {
            return Ok(Arc::clone(view));
        }
        let document = self.session.document(&path)?;
        Ok(self.keep(self.session.view_of(&path, &document, voiden_ls_workspace::Source::Disk)))
    }

    fn keep(&mut self, mut view: View) -> Arc<View> {
        view.captures = Arc::default();
        view.environment.add_os_variables(&self.os_variables);
        let view = Arc::new(view);
        self.views.insert(view.path().to_owned(), Arc::clone(&view));
        view
    }

    /// A block that a link brings in is a tool of its own file.
    pub(crate) fn tools_of(&mut self, view: &Arc<View>) -> Vec<Tool> {
        let mut tools: Vec<Tool> = Vec::new();
        for block in tool_blocks(view.document()) {
            let holds = |section: &Section| section.nodes().any(|node| block.span.contains(node.span.start));
            let mut sections = view.sections_at(block.span.start);
            let index = view.sections.iter().position(holds).or_else(|| sections.next().map(|(index, _)| index));
            let mut tool = self.tool(block, Target { view: Arc::clone(view), index: index.unwrap_or(0) });
            if tools.last().is_some_and(|earlier| earlier.home.index == tool.home.index) {
                let help = "put it in a section of its own, and name the request by `requestSectionLabel`";
                tool.problems.push(read::invalid(tool.head, "a section has one `tool` block").with_help(help));
            }
            tools.push(tool);
        }
        tools
    }

    fn tool(&mut self, block: &Block, home: Target) -> Tool {
        let view = Arc::clone(&home.view);
        let mut problems: Vec<Problem> = block.problems.iter().filter(|it| it.is_error()).cloned().collect();
        let definition = Definition {
            file_path: view.path().to_owned(),
            section_label: home.section().label.clone(),
            ..block.node.as_ref().map(|node| read::definition(node, &mut problems)).unwrap_or_default()
        };
        let head = view.document().line_at(block.span.start);
        if view.gate.disabled.contains(catalog::MCP_TOOL.id) {
            let id = catalog::MCP_TOOL.id;
            let problem = Problem::error(Code::PluginDisabled, head, format!("the plugin `{id}` is disabled"))
                .with_subject(Subject::Plugin(id.to_owned()));
            problems.push(problem.with_help(format!("run `voiden-ls plugin enable {id}`")));
        }
        let request = match &definition.request {
            _ if block.node.is_none() => None,
            Some(reference) => {
                self.find(reference, &view, Code::DanglingRequestReference).map_err(|it| problems.push(it)).ok()
            }
            None if home.section().is_runnable() => Some(home.clone()),
            None => {
                let problem = Problem::error(Code::DanglingRequestReference, head, "this section has no request");
                problems.push(problem.with_help("add one, or name another section by `requestSectionLabel`"));
                None
            }
        };
        let proofs = definition.verifies.iter().map(|row| self.find(&row.reference, &view, Code::MissingSection));
        let proofs = proofs.filter_map(|found| found.map_err(|it| problems.push(it)).ok()).collect();
        let mut tool = Tool { definition, head, home, request, proofs, problems, fingerprint: 0 };
        validate::request(&mut tool, block.span);
        tool.fingerprint = tool.hash();
        tool
    }

    fn find(&mut self, reference: &Reference, from: &Arc<View>, code: Code) -> Result<Target, Problem> {
        let view = match &reference.file_path {
            None => Arc::clone(from),
            Some(path) => self.referenced_view(&path.value, from).map_err(|reason| {
                let help = format!("paths start at the project root, `{}`", from.project().root.display());
                Problem::error(code, path.span, format!("`{}` {reason}", path.value)).with_help(help)
            })?,
        };
        let label = &reference.section_label;
        let label_of = |section: &'_ Section| section.label.clone().unwrap_or_default();
        let labels: Vec<(usize, String)> = view.runnable().map(|(index, it)| (index, label_of(it))).collect();
        let fits = |other: &str| other == label.value || (labels.len() == 1 && (other.is_empty() || label.is_empty()));
        let fitting: Vec<usize> = labels.iter().filter(|(_, other)| fits(other)).map(|(index, _)| *index).collect();
        let file = view.project().name_of(view.path());
        let what = if label.is_empty() { "no label".to_owned() } else { format!("the label \"{}\"", label.value) };
        let (message, help) = match fitting[..] {
            [index] => return Ok(Target { view, index }),
            [] if labels.is_empty() => (format!("`{file}` has no request"), "add one".to_owned()),
            [] => (
                format!("`{file}` has no request with {what}"),
                format!("use one of {}", quoted_list(labels.iter().map(|(_, label)| label))),
            ),
            _ => (format!("`{file}` has several requests with {what}"), "give each a label of its own".to_owned()),
        };
        Err(Problem::error(code, label.span, message).with_help(help))
    }

    fn referenced_view(&mut self, written: &str, from: &View) -> Result<Arc<View>, String> {
        let project = from.project();
        match project.locate_upload(written, from.path(), self.session) {
            Ok(path) if path.starts_with(&project.root) => self.view(&path).map_err(|error| error.to_string()),
            Ok(_) | Err(FileError::OutsideRoot(_)) => Err("is outside the project".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    }
}
