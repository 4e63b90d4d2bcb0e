//! What every format is read into.

use super::source::Loose;
use serde_json::Value;
use std::path::PathBuf;
use voiden_ls_format::{Span, Text, template};
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::plan::protocol::{GraphQl, syntax_error};
use voiden_ls_model::plan::{Body, Pair, Plan, Protocol, ScriptBlock};
use voiden_ls_model::request::address::path_of;
use voiden_ls_model::script::Language;

/// The requests and the variables of one project.
#[derive(Default)]
pub struct Collection {
    /// Its name is the collection's. Its options hold for all requests.
    pub(super) root: Folder,
    pub(super) dialect: Option<Dialect>,
    pub(super) globals: Vec<Variable>,
    /// The variables that all environments share.
    pub(super) variables: Vec<Variable>,
    pub(super) environments: Vec<(String, Vec<Variable>)>,
    pub(super) notes: Vec<Note>,
}

/// Something that was not carried over as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub place: String,
    pub message: String,
    /// Whether a section fails because of it.
    pub fails: bool,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    /// A template, a number or a boolean. Null is for the user to fill in.
    pub(super) value: Value,
    /// Whether the source marks it as one.
    pub(super) is_secret: bool,
}

/// What a request and a folder have in common.
#[derive(Default)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) description: String,
    /// Where it is in its source, for notes.
    pub(super) place: String,
    /// For a folder, the auth and the scripts that its requests inherit.
    pub(super) plan: Plan,
    /// The variables that hold only inside it, and count for more than the environment.
    pub(super) variables: Vec<Variable>,
    /// What could not be carried over, and would change a request or its verdict.
    pub(super) gaps: Vec<String>,
    /// Why its auth could not be. That matters only to the requests that would use it.
    pub(super) auth_gap: Option<String>,
    /// What could not be carried over, and changes neither.
    pub(super) remarks: Vec<String>,
}

#[derive(Default)]
pub(super) struct Folder {
    pub(super) part: Part,
    pub(super) items: Vec<Item>,
}

#[derive(Default)]
pub(super) struct Request {
    pub(super) part: Part,
    /// What other requests and scripts call it in the source.
    pub(super) id: Option<String>,
    /// The file that it is from, where the paths of its uploads start.
    pub(super) source: PathBuf,
    /// The real path of the description that it is checked against.
    pub(super) description_file: Option<PathBuf>,
}

pub(super) enum Item {
    Request(Box<Request>),
    Folder(Box<Folder>),
}

impl Note {
    pub(super) fn remark(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), fails: false }
    }
}

impl Variable {
    pub(super) fn new(name: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), is_secret: false }
    }

    /// A list or an object becomes its JSON, since an environment file holds neither.
    pub(super) fn of_value(name: impl Into<String>, value: &Value, translate: impl FnOnce(&str) -> String) -> Self {
        let is_typed = value.is_number() || value.is_boolean();
        Self::new(name, if is_typed { value.clone() } else { translate(&value.text()).into() })
    }
}

impl Collection {
    pub fn name(&self) -> &str {
        &self.root.part.name
    }

    /// Whether it has nothing but variables.
    pub fn has_no_request(&self) -> bool {
        self.root.items.is_empty()
    }

    /// The ids of its requests, in order. Those of an OpenAPI description are like `GET /pets`.
    pub fn request_ids(&mut self) -> Vec<String> {
        self.root.requests_mut().into_iter().filter_map(|request| request.id.clone()).collect()
    }

    /// Leaves out the requests with these ids.
    pub fn remove_requests(&mut self, is_known: &dyn Fn(&str) -> bool) {
        self.root.remove_requests(is_known);
    }

    /// Defines a variable that the source has for only a part of the collection, and gives the name that it gets here.
    /// That is another if the name has a different value elsewhere.
    pub(super) fn define_locally(&mut self, variable: Variable, place: &str) -> String {
        let mut name = variable.name.clone();
        for number in 2.. {
            let in_environments = self.environments.iter().flat_map(|(_, variables)| variables);
            let is_taken = self
                .globals
                .iter()
                .chain(&self.variables)
                .chain(in_environments)
                .any(|it| it.name == name && it.value != variable.value);
            if !is_taken {
                break;
            }
            name = format!("{}_{number}", variable.name);
        }
        if self.globals.iter().all(|other| other.name != name) {
            if name != variable.name {
                let message = format!("`{}` has another value elsewhere, so here it is called `{name}`", variable.name);
                self.notes.push(Note::remark(place, message));
            }
            self.globals.push(Variable { name: name.clone(), ..variable });
        }
        name
    }
}

impl Folder {
    pub(super) fn add_request(&mut self, request: Request) {
        self.items.push(Item::Request(Box::new(request)));
    }

    pub(super) fn add_folder(&mut self, folder: Self) {
        self.items.push(Item::Folder(Box::new(folder)));
    }

    /// Its requests at any depth, in order.
    pub(super) fn requests_mut(&mut self) -> Vec<&mut Request> {
        let mut requests = Vec::new();
        for item in &mut self.items {
            match item {
                Item::Request(request) => requests.push(&mut **request),
                Item::Folder(folder) => requests.extend(folder.requests_mut()),
            }
        }
        requests
    }

    /// Its own part, and those of all that it holds.
    pub(super) fn parts_mut(&mut self) -> Vec<&mut Part> {
        let mut parts = vec![&mut self.part];
        for item in &mut self.items {
            match item {
                Item::Request(request) => parts.push(&mut request.part),
                Item::Folder(folder) => parts.extend(folder.parts_mut()),
            }
        }
        parts
    }

    pub(super) fn has_scripts(&mut self) -> bool {
        self.parts_mut().iter().any(|part| part.scripts().next().is_some())
    }

    fn remove_requests(&mut self, is_known: &dyn Fn(&str) -> bool) {
        self.items.retain_mut(|item| match item {
            Item::Request(request) => !request.id.as_deref().is_some_and(is_known),
            Item::Folder(folder) => {
                folder.remove_requests(is_known);
                !folder.items.is_empty()
            }
        });
    }
}

impl Part {
    /// `parent` is the place of what holds it.
    pub(super) fn new(name: &str, parent: &str) -> Self {
        Self { name: name.trim().to_owned(), place: format!("{parent} › {}", name.trim()), ..Self::default() }
    }

    /// Its name, or else its method and path.
    pub(super) fn label(&self) -> String {
        match self.name.is_empty() {
            true => format!("{} {}", self.plan.method.value, path_of(&self.plan.url.value)).trim().to_owned(),
            false => self.name.replace(char::is_control, " "),
        }
    }

    pub(super) fn add_option(&mut self, name: &str, value: impl Into<String>) {
        self.plan.options.push(Pair::new(name, value));
    }

    pub(super) fn add_script(&mut self, is_before: bool, source: &str) {
        let block = ScriptBlock::new(Language::JavaScript, source.replace("\r\n", "\n").trim_end());
        if !block.source().is_empty() {
            let chain = self.plan.chain.get_or_insert_default();
            if is_before { chain.before.push(block) } else { chain.after.push(block) }
        }
    }

    /// Has its variables set by a script, ahead of the others.
    pub(super) fn script_variables(&mut self) {
        let line = |it: Variable| format!("bru.setRequestVar({}, {});", Value::from(it.name), it.value);
        let source = Vec::from_iter(self.variables.drain(..).map(line)).join("\n");
        if !source.is_empty() {
            self.plan.chain.get_or_insert_default().before.insert(0, ScriptBlock::new(Language::JavaScript, source));
        }
    }

    /// The sources of its scripts that hold more than comments.
    pub(super) fn scripts(&self) -> impl Iterator<Item = &str> {
        let blocks = self.plan.scripts_before().iter().chain(self.plan.scripts_after());
        blocks.filter(|block| !block.script.is_blank()).map(ScriptBlock::source)
    }

    pub(super) fn set_text_body(&mut self, text: &str, content_type: &str) {
        if !text.is_empty() {
            self.plan.body =
                Body::Text { text: Text::new(text, Span::default()), content_type: content_type.to_owned() };
        }
    }

    /// A query that a GraphQL block would refuse, as in a test of the server's errors, goes out as plain JSON.
    pub(super) fn set_graphql(&mut self, query: &str, variables: &str) {
        let variables = variables.trim();
        let has_object = variables.is_empty()
            || serde_json::from_str::<Value>(&template::with_stand_ins(variables, "1")).is_ok_and(|it| it.is_object());
        let query = Text::new(query, Span::default());
        if self.plan.method.value == "POST"
            && has_object
            && !query.value.trim().is_empty()
            && syntax_error(&query).is_none()
        {
            self.set_text_body(variables, "application/json");
            self.plan.protocol = Protocol::GraphQl(GraphQl { query, operation_name: None });
        } else {
            let member = if variables.is_empty() { String::new() } else { format!(",\"variables\":{variables}") };
            self.set_text_body(&format!("{{\"query\":{}{member}}}", Value::from(query.value)), "application/json");
        }
    }

    /// Gives each `:name` in the URL its value. Other clients do not encode that, so only a plain one can be a row.
    pub(super) fn set_path_parameter(&mut self, row: Pair) {
        let (name, value) = (&row.key.value, &row.value.value);
        let (path, query) =
            self.plan.url.value.split_at(self.plan.url.value.find(['?', '#']).unwrap_or(self.plan.url.value.len()));
        let fits = |step: &str| {
            step.strip_prefix(':')
                .and_then(|it| it.strip_prefix(name))
                .is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        if name.is_empty() || !path.split('/').any(fits) {
            return;
        }
        let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if is_plain(name) && is_plain(value) && !value.is_empty() {
            return self.plan.path.push(row);
        }
        // Without a value, the request would go to another path.
        let value = if value.is_empty() { format!("{{{{{name}}}}}") } else { value.clone() };
        let step =
            |step: &str| if fits(step) { format!("{value}{}", &step[1 + name.len()..]) } else { step.to_owned() };
        self.plan.url.value = Vec::from_iter(path.split('/').map(step)).join("/") + query;
        self.describe_row(&row);
    }

    /// Keeps what is said of a parameter that stands in the URL, and so has no row.
    pub(super) fn describe_row(&mut self, row: &Pair) {
        if !row.description.is_empty() {
            self.description = format!("{}\n\n`{}`: {}", self.description, row.key.value, row.description);
        }
    }
}

/// A row as most exports have it.
pub(super) fn row_of(entry: &Value, translate: &mut dyn FnMut(&str) -> String) -> Pair {
    let (key, value) = (entry.first_of(&["/key", "/name"]).text(), entry["value"].text());
    Pair {
        is_disabled: entry.is_off(),
        description: description_of(&entry["description"]),
        ..Pair::new(translate(&key), translate(&value))
    }
}

/// A description is text, or an object with its `content`.
pub(super) fn description_of(value: &Value) -> String {
    if value.is_object() { value["content"].text() } else { value.text() }.trim().to_owned()
}
