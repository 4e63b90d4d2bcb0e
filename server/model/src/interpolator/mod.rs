//! Fills in `{{...}}` references.
//!
//! An environment value is a template itself. A captured or faked value is data: it is never scanned again.

pub(crate) mod arguments;
mod graphql_quoting;
mod nesting;

use crate::captured::{Captured, SectionCaptures};
use crate::dynamic;
use crate::json_text::{self, StringTracker};
use crate::place::Place;
use crate::scoped::{self, Held};
use crate::secrets::{Credentials, Secrets};
use crate::xml_text::XmlTracker;
use arguments::Arguments;
use graphql_quoting::Within;
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use voiden_ls_faker::Faker;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Code, Problem, Span, Subject, Text, catalog};
use voiden_ls_project::{Environment, Sources, dotenv};

/// What a captured variable that is only expected is filled in with. A number can stand almost anywhere.
const STAND_IN: &str = "1";
const MAX_NESTING: usize = 32;
/// How many bytes and references one environment value may expand to.
const MAX_EXPANSION: usize = 1 << 24;
const MAX_REFERENCES: usize = 10_000;

/// Fills in the templates of a section, and notes the secrets that it has filled in.
pub struct Interpolator<'a> {
    pub(crate) sources: &'a Sources,
    environment: &'a Environment,
    faker: Option<&'a Mutex<Faker>>,
    pub captured: SectionCaptures<'a>,
    credentials: Option<&'a Credentials>,
    pub arguments: &'a Arguments,
    pub secrets: Secrets,
    /// The fake values drawn so far, so that a script sees the fake values that are then sent.
    drawn: HashMap<(Span, Span, String), String>,
    /// References that got into a field as data, by way of a script.
    inert: Vec<(Span, String)>,
    /// The environment variables being expanded, outermost first.
    trail: Vec<String>,
    nested_references: usize,
    /// The paths of captured variables, and the names of other ones, that get a stand-in.
    expected: HashSet<String>,
    /// The problem of each environment variable that has been found missing.
    missing: HashMap<String, Problem>,
    /// Whether a name may be put together from variables, as in Postman's `{{user{{number}}}}`.
    pub takes_nested_names: bool,
}

impl<'a> Interpolator<'a> {
    /// This is cheap, and knows no secrets yet.
    pub fn new(
        sources: &'a Sources,
        environment: &'a Environment,
        captured: &'a Captured,
        faker: Option<&'a Mutex<Faker>>,
    ) -> Self {
        Self {
            sources,
            environment,
            faker,
            captured: SectionCaptures::after(captured),
            credentials: None,
            arguments: &arguments::NONE,
            secrets: Secrets::default(),
            drawn: HashMap::new(),
            inert: Vec::new(),
            trail: Vec::new(),
            nested_references: 0,
            expected: HashSet::new(),
            missing: HashMap::new(),
            takes_nested_names: false,
        }
    }

    /// Starts from these secrets. It replaces those known so far, so call it before [`Self::with_credentials`].
    #[must_use]
    pub fn with_secrets(self, secrets: Secrets) -> Self {
        Self { secrets, ..self }
    }

    /// Fills in `{{process.PATH}}` with `1` for each of these paths, which a run would have captured by then. So it
    /// does `{{NAME}}` for a name among them that has no value.
    #[must_use]
    pub fn expecting(self, paths: HashSet<String>) -> Self {
        Self { expected: paths, ..self }
    }

    /// Adds to those names.
    pub fn expect<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        self.expected.extend(names.map(str::to_owned));
    }

    #[must_use]
    pub fn with_arguments(self, arguments: &'a Arguments) -> Self {
        Self { arguments, ..self }
    }

    /// Adds the variables that are secret by their use to the secrets.
    #[must_use]
    pub fn with_credentials(mut self, credentials: &'a Credentials) -> Self {
        self.secrets.add_used(credentials, self.environment, self.captured.earlier);
        Self { credentials: Some(credentials), ..self }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.environment.variables.contains_key(name)
    }

    /// The environment variable that `name` needs and that has no value: itself, or one that it refers to.
    pub fn missing_variable(&self, name: &str) -> Option<String> {
        let (mut pending, mut seen) = (vec![name], HashSet::new());
        while let Some(name) = pending.pop() {
            let Some(variable) = self.environment.variables.get(name) else { return Some(name.to_owned()) };
            let inner =
                template::references(&variable.value).filter(|it| matches!(it.source(), Source::Environment(_)));
            let required = inner.map(|it| it.name).filter(|name| dotenv::split_default(name).1.is_none());
            pending.extend(required.filter(|name| seen.insert(*name)));
        }
        None
    }

    /// The value of one reference in `text`.
    pub fn value_of(&mut self, text: &Text, reference: Reference<'_>) -> Result<String, Problem> {
        if let Some(argument) = self.arguments.text(reference.name) {
            return Ok(argument);
        }
        if self.trail.is_empty() {
            self.nested_references = 0;
        }
        // In other clients, each use of a variable that holds `{{$guid}}` gets a value of its own.
        let is_own_use = self.takes_nested_names && matches!(reference.source(), Source::Environment(_));
        let shift = if is_own_use { reference.span.start } else { 0 };
        let value = self.resolve(reference, Span::new(text.span.start + shift, text.span.end + shift));
        value.map_err(|problem| Problem { span: self.sources.reference_span(text, reference.name), ..problem })
    }

    /// An environment value with its own references filled in, or as it is written if they cannot be.
    pub fn environment_text(&mut self, name: &str) -> String {
        self.nested_references = 0;
        let written = self.environment.variables.get(name).map_or("", |variable| &variable.value);
        self.environment_value(name, Span::default()).unwrap_or_else(|_| written.to_owned())
    }

    /// Adds a problem for each reference that has no value, and leaves that one as it is written.
    pub fn fill(&mut self, text: &Text, place: Place, problems: &mut Vec<Problem>) -> String {
        let flattened = if self.takes_nested_names { self.with_inner_names_filled(text) } else { None };
        let text = flattened.as_ref().unwrap_or(text);
        self.replace(text, place, |interpolator, reference| match interpolator.value_of(text, reference) {
            Ok(value) => Some(value),
            Err(problem) => {
                problems.push(problem);
                None
            }
        })
    }

    /// Fills in a text as Voiden shows it to a script, where the environment is not filled in yet.
    pub fn fill_for_script(&mut self, text: &Text, place: Place) -> String {
        self.replace(text, place, |interpolator, reference| match reference.source() {
            Source::Environment(name) if !name.starts_with(scoped::MOVED_SECRET) => None,
            _ => interpolator.value_of(text, reference).ok(),
        })
    }

    pub fn replace(
        &mut self,
        text: &Text,
        place: Place,
        mut value_of: impl FnMut(&mut Self, Reference<'_>) -> Option<String>,
    ) -> String {
        let mut filled = String::with_capacity(text.value.len());
        let (mut json, mut xml) = (StringTracker::default(), XmlTracker::default());
        let mut done = 0;
        for reference in template::references(&text.value) {
            let literal = template::unescaped(&text.value[done..reference.span.start]);
            filled.push_str(&literal);
            json.pass(&literal);
            if place == Place::Xml {
                xml.pass(&literal);
            }
            done = reference.span.end;
            let is_inert = self.inert.iter().any(|(span, name)| *span == text.span && name == reference.name);
            let value = if is_inert { None } else { value_of(self, reference) };
            let Some(value) = value else {
                filled.push_str(&text.value[reference.span.range()]);
                continue;
            };
            if let Some(argument) = self.arguments.given.get(reference.name) {
                filled.push_str(&arguments::escaped(argument, place, &filled, json.in_string));
                continue;
            }
            // People write escapes into environment values themselves, and those must not be doubled.
            let is_typed = || matches!(reference.source(), Source::Environment(name) if self.is_plain(name));
            let within = match place {
                Place::GraphQl => Within::after(&filled),
                Place::Json if json.in_string => Within::String,
                _ => Within::Code,
            };
            let written = match place {
                Place::Query => crate::query::escaped(&filled, value, is_typed()),
                Place::Xml if is_typed() && xml.fits(&value) => value,
                Place::Xml => xml.escaped(value),
                _ if within == Within::String && is_typed() && json_text::fits_in_string(&value) => value,
                _ => within.escaped(value, &text.value[done..]),
            };
            if place == Place::Xml {
                xml.pass(&written);
            }
            filled.push_str(&written);
        }
        filled + &template::unescaped(&text.value[done..])
    }

    /// Fills in a name such as `DOMAIN\{{USER}}`, where a backslash is a separator and escapes nothing.
    pub fn fill_name(&mut self, text: &Text, problems: &mut Vec<Problem>) -> String {
        let parts = text.value.split('\\').map(|part| self.fill(&Text::new(part, text.span), Place::Plain, problems));
        parts.collect::<Vec<_>>().join("\\")
    }

    /// Whether an environment value holds no captured or faked data of its own.
    fn is_plain(&self, name: &str) -> bool {
        let value = Held::find(name, self.environment, &self.captured).map(|held| held.template()).unwrap_or_default();
        template::references(&value).all(|it| matches!(it.source(), Source::Environment(inner) if self.is_plain(inner)))
    }

    pub fn leave_as_text(&mut self, field: Span, name: &str) {
        self.inert.push((field, name.to_owned()));
    }

    /// Sets or unsets a captured variable for the rest of this section.
    pub fn capture(&mut self, name: &str, value: Option<&Value>) {
        if let Some(value) = value {
            self.secrets.add_set_in(self.environment, name, value);
        }
        self.captured.set(name.to_owned(), value.cloned());
    }

    /// A new value of a dynamic variable or a faker call, for a script that fills in a text itself.
    pub fn draw(&mut self, name: &str) -> Option<String> {
        let call = dynamic::faker_call(name).or_else(|| name.strip_prefix("$faker."));
        match call {
            Some(call) => self.faker?.lock().draw(call).ok(),
            None => dynamic::time(name),
        }
    }

    /// The problems from here on have no place yet. [`Self::value_of`] gives them one.
    fn resolve(&mut self, reference: Reference<'_>, field: Span) -> Result<String, Problem> {
        match reference.source() {
            Source::Environment(name) if dynamic::is_known(name) && !self.defines(name) => {
                match dynamic::faker_call(name) {
                    Some(call) => self.fake_value(call, (field, reference.span, call.to_owned())),
                    None => Ok(dynamic::time(name).unwrap_or_default()),
                }
            }
            Source::Environment(name) => self.environment_value(name, field),
            Source::Captured(path) => self.captured_value(path),
            Source::Faker(call) => self.fake_value(call, (field, reference.span, call.to_owned())),
            Source::Exchange => {
                let message = format!("`{}` only has a value in a `runtime-variables` block", reference.name);
                Err(unfilled(Code::UndefinedVariable, message, "capture it there, and use it as `{{process.name}}`"))
            }
        }
    }

    fn environment_value(&mut self, name: &str, field: Span) -> Result<String, Problem> {
        let (name, default) = dotenv::split_default(name);
        let written = Held::find(name, self.environment, &self.captured).map(|held| held.template().into_owned());
        if let Some(default) = default.filter(|_| written.as_ref().is_none_or(String::is_empty)) {
            return Ok(default.to_owned());
        }
        let Some(written) = written else {
            return if self.expected.contains(name) {
                Ok(STAND_IN.to_owned())
            } else {
                Err(self.explain_missing(name))
            };
        };
        if self.trail.iter().any(|outer| outer == name) {
            return Err(runaway(format!("these variables refer to each other: {} -> {name}", self.trail.join(" -> "))));
        }
        if self.trail.len() >= MAX_NESTING {
            return Err(runaway(format!("variables nest deeper than the limit of {MAX_NESTING}")));
        }
        self.trail.push(name.to_owned());
        let value = self.expand(&written, field);
        self.trail.pop();
        value.inspect(|value| {
            if self.credentials.is_some_and(|it| it.contains(name)) || self.environment.is_secret(name) {
                self.secrets.add_variable(name, value);
            }
        })
    }

    fn explain_missing(&mut self, name: &str) -> Problem {
        if self.defines(name) {
            return unfilled(
                Code::UndefinedVariable,
                format!("a script has unset `{name}`"),
                "have it set a value instead",
            );
        }
        let known = self.missing.entry(name.to_owned());
        let mut problem = known.or_insert_with(|| self.environment.explain_missing(name, Span::default())).clone();
        if let Some(user) = self.trail.last() {
            problem.message += &format!(", and `{user}` refers to it");
        }
        if self.captured.get(name).is_some() {
            problem.help = Some(format!("a captured variable is written `{{{{process.{name}}}}}`"));
        }
        problem
    }

    fn expand(&mut self, template: &str, field: Span) -> Result<String, Problem> {
        let flattened =
            if self.takes_nested_names { self.with_inner_names_filled(&Text::new(template, field)) } else { None };
        let template = flattened.as_ref().map_or(template, |text| &text.value);
        let mut expanded = String::new();
        let mut done = 0;
        for reference in template::references(template) {
            expanded.push_str(&template::unescaped(&template[done..reference.span.start]));
            expanded.push_str(&self.resolve(reference, field)?);
            done = reference.span.end;
            self.nested_references += 1;
            if expanded.len() > MAX_EXPANSION || self.nested_references > MAX_REFERENCES {
                let limit = format!("{} MiB or {MAX_REFERENCES} references", MAX_EXPANSION >> 20);
                return Err(runaway(format!("this variable expands beyond the limit of {limit}")));
            }
        }
        Ok(expanded + &template::unescaped(&template[done..]))
    }

    fn captured_value(&self, path: &str) -> Result<String, Problem> {
        if self.expected.contains(path) {
            return Ok(STAND_IN.to_owned());
        }
        if let Some(value) = self.captured.at_path(path) {
            return Ok(json_text::plain(&value));
        }
        let name = template::captured_name(path);
        let (message, help) = match self.captured.root_of(path) {
            (Some(_), rest) if !rest.is_empty() => {
                (format!("the captured `{name}` holds nothing at `{path}`"), "check the path")
            }
            _ => (format!("`process.{name}` has not been captured"), "run the section that captures it first"),
        };
        Err(unfilled(Code::UndefinedVariable, message, help).with_subject(Subject::Capture(name.to_owned())))
    }

    fn fake_value(&mut self, call: &str, occurrence: (Span, Span, String)) -> Result<String, Problem> {
        let Some(faker) = self.faker else {
            let id = catalog::FAKER.id;
            let (message, help) =
                (format!("the plugin `{id}` is disabled"), format!("run `voiden-ls plugin enable {id}`"));
            return Err(unfilled(Code::PluginDisabled, message, help).with_subject(Subject::Plugin(id.to_owned())));
        };
        if let Some(value) = self.drawn.get(&occurrence) {
            return Ok(value.clone());
        }
        let call = self.expand(call, occurrence.0)?;
        let drawn = faker.lock().draw(&call);
        let value = drawn.map_err(|error| unfilled(Code::InvalidFaker, error.message, error.help))?;
        self.drawn.insert(occurrence, value.clone());
        Ok(value)
    }
}

fn unfilled(code: Code, message: String, help: impl Into<String>) -> Problem {
    Problem::error(code, Span::default(), message).with_help(help)
}

/// The problem of an expansion that would not end, or not within the limits.
fn runaway(message: String) -> Problem {
    unfilled(Code::VariableCycle, message, "give one of them a plain value")
}
