//! A `stitch` block: a set of files, run in order, once for each scenario.

mod pattern;

pub use pattern::Pattern;

use crate::View;
use crate::data::{DataRow, Purpose, file, list};
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;
use voiden_ls_format::{Code, Kind, Node, Problem, Span, closest};
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::Section;

/// What a `stitch` block says.
pub struct Stitch {
    pub span: Span,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// The files that run before the others, from the project root.
    pub first_files: Vec<String>,
    pub stops_on_failure: bool,
    pub isolates_files: bool,
    pub is_parallel: bool,
    pub delay: Duration,
    pub environment: Option<String>,
    pub scenarios: Vec<DataRow>,
    /// Whether its section has an option such as `skip` or `tags`.
    has_options: bool,
    /// An error keeps all of it from running.
    pub problems: Vec<Problem>,
}

impl Stitch {
    /// The section's `stitch` block, if that is its request.
    pub fn block_of(section: &Section) -> Option<&Node> {
        section.request().filter(|node| node.is(Kind::Stitch))
    }

    /// Absent for any other section.
    pub fn read(view: &View, section: &Section) -> Option<Self> {
        let node = Self::block_of(section)?;
        let mut attrs = Attributes { node, problems: misspelt_attributes(node).collect() };
        attrs.problems.extend(idle_patterns(view, node));
        attrs.problems.extend(options_of_requests(section));
        let mut patterns = |name| attrs.texts(name).iter().map(|it| Pattern::new(it)).collect();
        let (include, exclude) = (patterns("include"), patterns("exclude"));
        let mut scenarios = attrs.get("scenarios", |value| list::read_list(&json_list(value)?, Purpose::Stitch));
        scenarios.extend(attrs.text("dataSource", |path| file::read(view, &path, Purpose::Stitch)));
        Some(Self {
            span: node.type_name.span,
            include,
            exclude,
            first_files: attrs.texts("fileOrder").iter().map(|it| pattern::from_root(it)).collect(),
            stops_on_failure: attrs.flag("stopOnFailure"),
            isolates_files: attrs.flag("isolateFiles"),
            is_parallel: attrs.flag("parallel"),
            delay: attrs.text("delayBetweenFiles", |text| {
                text.parse().map(Duration::from_millis).map_err(|_| "is not a number of milliseconds".to_owned())
            }),
            environment: attrs.text("environment", |name| {
                let selection = view.context.profiles().select(None, Some(&name));
                selection.map(|_| Some(name)).map_err(|error| format!("cannot be used: {error}"))
            }),
            scenarios,
            has_options: RunOptions::fixed(section).steers_stitch,
            problems: attrs.problems,
        })
    }

    /// In the order in which they run. The block's own file is never among them.
    pub fn files(&self, view: &View) -> Result<Vec<PathBuf>, String> {
        let project = view.project();
        let all = view
            .context
            .host()
            .void_files(&project.root, false)
            .map_err(|error| format!("the project cannot be searched: {error}"))?;
        let fits = |patterns: &[Pattern], name: &str| patterns.iter().any(|pattern| pattern.matches(name));
        let is_chosen =
            |name: &str| (self.include.is_empty() || fits(&self.include, name)) && !fits(&self.exclude, name);
        let mut files: Vec<PathBuf> =
            all.into_iter().filter(|file| file != view.path() && is_chosen(&project.name_of(file))).collect();
        files.sort_by_cached_key(|file| {
            let name = project.name_of(file);
            self.first_files.iter().position(|it| *it == name).unwrap_or(usize::MAX)
        });
        Ok(files)
    }

    /// Whether it runs its files otherwise than a search that finds them would.
    pub fn adds_anything(&self) -> bool {
        !self.hands_on()
            || self.has_options
            || self.stops_on_failure
            || !self.first_files.is_empty()
            || !self.delay.is_zero()
            || self.environment.is_some()
            || self.problems.iter().any(Problem::is_error)
    }

    pub fn scenario_values(&self) -> impl Iterator<Item = &str> {
        let variables = self.scenarios.iter().flat_map(|scenario| scenario.variables.variables.values());
        variables.map(|variable| variable.value.as_str())
    }

    /// Whether its files form one line, so that later sections can go on from where it ends.
    pub fn hands_on(&self) -> bool {
        self.scenarios.is_empty() && !self.isolates_files && !self.is_parallel
    }
}

fn misspelt_attributes(node: &Node) -> impl Iterator<Item = Problem> {
    let known = node.block_type.map(|it| it.attrs).unwrap_or_default();
    node.attrs.entries().iter().filter_map(|(key, _)| {
        let meant = closest(&key.value, known.iter().copied()).filter(|name| *name != key.value)?;
        let problem =
            Problem::error(Code::InvalidStitch, key.span, format!("`{}` is not an attribute of a stitch", key.value));
        Some(problem.with_respelling(key.span, meant))
    })
}

/// `retry` and `data` are for one request. Beside a stitch they would be passed over.
fn options_of_requests(section: &Section) -> Vec<Problem> {
    let RunOptions { retry_span, data, .. } = RunOptions::fixed(section);
    let mut problems = Vec::new();
    for (span, name, help) in [
        (retry_span, "retry", "set it on the sections that it runs"),
        (data.map(|text| text.span), "data", "give the block a `dataSource`"),
    ] {
        // An inherited table is meant for the requests of its folder.
        if let Some(span) = span.filter(|span| section.extent.contains(span.start)) {
            problems.push(
                Problem::error(Code::InvalidOption, span, format!("a `stitch` takes no `{name}`")).with_help(help),
            );
        }
    }
    problems
}

/// The entries of `include` that match no file.
fn idle_patterns(view: &View, node: &Node) -> Vec<Problem> {
    let mut patterns = Attributes { node, problems: Vec::new() }.texts("include");
    patterns.retain(|pattern| !view.context.inputs.has_file_matching(&view.project().root, pattern));
    let span = node.attrs.get("include").map_or(node.type_name.span, |it| it.span);
    let idle = |pattern: String| Problem::warning(Code::InvalidStitch, span, format!("`{pattern}` matches no file"));
    patterns.into_iter().map(|pattern| idle(pattern).with_help("patterns start at the project root")).collect()
}

/// Reads attributes, and keeps a problem for each one that is wrong. A message continues "`name` ...".
struct Attributes<'a> {
    node: &'a Node,
    problems: Vec<Problem>,
}

impl Attributes<'_> {
    fn get<T: Default>(&mut self, name: &str, read: impl FnOnce(Value) -> Result<T, String>) -> T {
        let Some(yaml) = self.node.attrs.get(name).filter(|it| it.as_str().is_none_or(|it| !it.trim().is_empty()))
        else {
            return T::default();
        };
        read(list::as_written(yaml)).unwrap_or_else(|error| {
            self.problems.push(Problem::error(Code::InvalidStitch, yaml.span, format!("`{name}` {error}")));
            T::default()
        })
    }

    fn text<T: Default>(&mut self, name: &str, read: impl FnOnce(String) -> Result<T, String>) -> T {
        self.get(name, |value| read(value.as_str().ok_or("is a list or a map, not text")?.trim().to_owned()))
    }

    fn flag(&mut self, name: &str) -> bool {
        self.text(name, |text| {
            text.to_ascii_lowercase().parse().map_err(|_| "is neither `true` nor `false`".to_owned())
        })
    }

    fn texts(&mut self, name: &str) -> Vec<String> {
        let mut texts: Vec<String> = self.get(name, |value| {
            serde_json::from_value(json_list(value)?).map_err(|_| "is not a list of paths in quotes".to_owned())
        });
        texts.retain(|text| !text.trim().is_empty());
        texts
    }
}

/// Voiden writes a list as JSON text. A YAML list means the same.
fn json_list(value: Value) -> Result<Value, String> {
    let Value::String(text) = value else { return Ok(value) };
    serde_json::from_str(&text).map_err(|error| format!("is not a JSON list such as '[\"...\"]': {error}"))
}
