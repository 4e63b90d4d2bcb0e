//! Which description holds for a section, and where its files come from.

use crate::{Context, View};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use url::Url;
use voiden_ls_contract::request::Request;
use voiden_ls_contract::{Description, File, Unloaded};
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Kind, Node, Problem, Span, Subject, Text};
use voiden_ls_model::options::{self, Strictness};
use voiden_ls_model::plan::Protocol;
use voiden_ls_model::{Captured, Interpolator, Plan};
use voiden_ls_project::{Environment, FileError, Section};

/// Where a file of a description is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    File(PathBuf),
    /// The copy of what a URL has given, which is kept for the project at this root.
    Copy(PathBuf, Url),
}

/// A section's `openapispecLink`.
#[derive(Clone, Debug)]
pub struct Link {
    /// The path or the URL, as it is written.
    pub written: Text,
    pub is_inherited: bool,
}

/// The descriptions that a context has put together, by the address of their first files.
pub(crate) type Descriptions = Mutex<HashMap<Url, Result<Arc<Description>, Unloaded>>>;

impl Link {
    /// Its own first one, or else the nearest that it inherits.
    pub fn of(view: &View, section: &Section) -> Option<Self> {
        let written = section.nodes().find_map(Node::description_path)?;
        Some(Self { is_inherited: view.sources.own_span(written.span).is_none(), written })
    }

    /// The one that a new section of the file would inherit.
    pub fn inherited(view: &View) -> Option<Self> {
        let written = view.sources.inherited_description(view.files())?;
        Some(Self { written, is_inherited: true })
    }

    pub fn address(&self, view: &View, environment: &Environment) -> Result<Url, Unloaded> {
        let text = filled(&self.written.value, view, environment).map_err(Unloaded::Unreadable)?;
        if let Some(url) = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
            return Ok(url);
        }
        let path = view.project().locate_upload(&text, view.path(), view.files()).map_err(unreadable)?;
        Url::from_file_path(path).map_err(|()| unreadable(FileError::Missing))
    }

    pub fn description(&self, view: &View, environment: &Environment) -> Result<Arc<Description>, Unloaded> {
        view.context.description(&self.address(view, environment)?)
    }

    /// Says why its description is not there.
    pub fn problem(&self, unloaded: &Unloaded) -> Problem {
        let Text { value, span } = &self.written;
        match unloaded {
            Unloaded::NotFetched => not_fetched(*span, &format!("`{value}`")),
            Unloaded::Unreadable(reason) => {
                let message = format!("the description `{value}` {reason}, so nothing is checked against it");
                Problem::warning(Code::InvalidDescription, *span, message).with_subject(Subject::Description)
            }
        }
    }
}

/// `what` names the part that lacks a copy.
pub fn not_fetched(span: Span, what: &str) -> Problem {
    let problem = Problem::warning(Code::UnfetchedDescription, span, format!("{what} has not been fetched yet"));
    problem
        .with_severity(voiden_ls_format::Severity::Hint)
        .with_help("a run fetches it")
        .with_subject(Subject::Description)
}

#[expect(clippy::needless_pass_by_value, reason = "it is passed to `map_err`")]
fn unreadable(error: FileError) -> Unloaded {
    Unloaded::Unreadable(error.to_string())
}

/// Only the environment has a say in an address, so that no response can choose what is fetched or read.
fn filled(text: &str, view: &View, environment: &Environment) -> Result<String, String> {
    let (captured, mut problems) = (Captured::default(), Vec::new());
    let mut interpolator = Interpolator::new(&view.sources, environment, &captured, None);
    let value = interpolator.fill(&Text::new(text, Span::default()), voiden_ls_model::place::Place::Url, &mut problems);
    if problems.is_empty() { Ok(value) } else { Err("uses a variable that the environment does not have".to_owned()) }
}

/// The value of a variable, if the environment has it and it is no secret.
pub fn known_value(view: &View, environment: &Environment, name: &str) -> Option<String> {
    let reference = template::Reference { span: Span::default(), name };
    if !matches!(reference.source(), Source::Environment(name) if environment.variables.contains_key(name)) {
        return None;
    }
    let (value, values) = (filled(&format!("{{{{{name}}}}}"), view, environment).ok()?, view.values());
    (!values.is_secret(&view.context, reference) && !values.secrets.occur_in(&value)).then_some(value)
}

/// Whether a request is held to the description that it links to.
pub fn is_checked(plan: &Plan) -> bool {
    plan.protocol.is_http() && !plan.url.is_empty() && options::strictness(&plan.options) != Strictness::Off
}

/// Works on a plan as a request in the view's own environment.
pub fn with_request<T>(view: &View, plan: &Plan, work: impl FnOnce(Request<'_>) -> T) -> T {
    let value_of = |name: &str| known_value(view, view.environment(), name);
    work(Request { plan, sources: &view.sources, value_of: &value_of })
}

impl Context {
    pub fn description(&self, address: &Url) -> Result<Arc<Description>, Unloaded> {
        if let Some(known) = self.descriptions().lock().get(address) {
            return known.clone();
        }
        let loaded = self.load_description(address, &|address| self.inputs.description_file(address));
        self.descriptions().lock().entry(address.clone()).or_insert(loaded).clone()
    }

    /// Like [`Context::description`], with the copies that have been fetched since this context was made.
    pub fn fresh_description(&self, address: &Url) -> Result<Arc<Description>, Unloaded> {
        self.load_description(address, &|address| self.host().description_file(&address))
    }

    fn load_description(
        &self,
        address: &Url,
        read: &dyn Fn(Address) -> Result<Arc<File>, FileError>,
    ) -> Result<Arc<Description>, Unloaded> {
        let read = |address: &Url| match address.scheme() {
            "file" => read(Address::File(address.to_file_path().map_err(|()| unreadable(FileError::Missing))?))
                .map_err(unreadable),
            _ => read(Address::Copy(self.project.root.clone(), address.clone())).map_err(|error| match error {
                FileError::Missing => Unloaded::NotFetched,
                error => unreadable(error),
            }),
        };
        Description::load(address, &read).map(Arc::new)
    }
}

/// Where a GraphQL query's schema is.
pub enum SchemaSource {
    /// The file that the option `schema` or the block names.
    Named(Text),
    /// What introspection has given for this endpoint, if it has been asked.
    Endpoint(Url),
}

impl SchemaSource {
    pub fn of(view: &View, section: &Section, plan: &Plan) -> Option<Self> {
        let is_on = options::strictness(&plan.options) != Strictness::Off;
        let block = section.request().filter(|_| is_on && matches!(plan.protocol, Protocol::GraphQl(_)))?;
        let in_block =
            block.child(Kind::GraphQlBody).unwrap_or(block).attr("schemaFilePath").filter(|it| !it.is_empty());
        match options::schema_file(&plan.options).or(in_block) {
            Some(written) => Some(Self::Named(written)),
            None => Self::endpoint(view, plan).map(Self::Endpoint),
        }
    }

    pub fn endpoint(view: &View, plan: &Plan) -> Option<Url> {
        let url = filled(&plan.url.value, view, view.environment()).ok()?;
        Url::parse(&if url.contains("://") { url } else { format!("http://{url}") }).ok()
    }

    pub fn file(&self, view: &View) -> Result<Arc<File>, FileError> {
        view.context.inputs.description_file(match self {
            Self::Named(written) => {
                Address::File(view.project().locate_upload(&written.value, view.path(), view.files())?)
            }
            Self::Endpoint(url) => Address::Copy(view.project().root.clone(), url.clone()),
        })
    }
}
