//! The variables that other clients' scripts set. Those clients write `{{NAME}}` for them too, and have several scopes.
//!
//! Each is a captured variable whose name starts with its scope, as in `environment:token`. In each scope it lies over
//! what the environment files define for that scope. A text among them is a template, like a value in a file.

use crate::captured::SectionCaptures;
use crate::json_text;
use crate::value_path::{self, Matching};
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use voiden_ls_format::template;
use voiden_ls_project::{Environment, Origin, Variable};

/// The parent environment that holds a client's global variables.
pub const GLOBALS: &str = "globals";
/// The parent environment that holds the variables of a collection.
pub const COLLECTION: &str = "collection";
/// Starts the name of a variable for a credential that stood in a request. Scripts see the request with it filled in.
pub const MOVED_SECRET: &str = "SECRET_";

/// Gives a backslash, in a value that has one right before braces. By itself it would be an escape there.
pub const BACKSLASH: &str = "{{BACKSLASH:-\\}}";

/// Where a variable is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Bruno's `setVar`.
    Runtime,
    /// It ends with its section.
    Request,
    /// It ends with its run.
    Local,
    /// The columns of an iteration.
    Data,
    Environment,
    Collection,
    Globals,
}

impl Scope {
    pub const STRONGEST_FIRST: [Self; 7] =
        [Self::Runtime, Self::Request, Self::Local, Self::Data, Self::Environment, Self::Collection, Self::Globals];

    pub fn named(name: &str) -> Option<Self> {
        Self::STRONGEST_FIRST.into_iter().find(|scope| scope.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Runtime => "runtime",
            Self::Request => "request",
            Self::Local => "local",
            Self::Data => "data",
            Self::Environment => "environment",
            Self::Collection => COLLECTION,
            Self::Globals => GLOBALS,
        }
    }

    /// Whether its variables are kept for later runs.
    pub fn is_stored(self) -> bool {
        !matches!(self, Self::Request | Self::Local | Self::Data)
    }

    /// The name of the captured variable that holds `name` in this scope.
    pub fn key(self, name: &str) -> String {
        format!("{}:{name}", self.name())
    }

    /// What the environment files define for `name` in this scope.
    fn defined<'a>(self, name: &str, environment: &'a Environment) -> Option<&'a Variable> {
        let in_parent = |parent: &str| environment.parent(parent)?.get(name);
        match self {
            Self::Environment => environment.variables.get(name).filter(|variable| {
                let is_handed_down = [COLLECTION, GLOBALS].into_iter().any(|it| in_parent(it) == Some(variable));
                !is_handed_down && variable.origin != Origin::OperatingSystem
            }),
            Self::Collection | Self::Globals => in_parent(self.name()),
            Self::Runtime | Self::Request | Self::Local | Self::Data => None,
        }
    }
}

/// The scope and the name of a captured variable that a script has set.
pub fn split(key: &str) -> Option<(Scope, &str)> {
    let (scope, name) = key.split_once(':')?;
    Some((Scope::named(scope)?, name))
}

/// The value that hides what the files define, once a script has unset that.
pub fn unset_mark() -> Value {
    json!({ "$unset": true })
}

pub fn is_unset_mark(value: &Value) -> bool {
    value.as_object().is_some_and(|members| members.len() == 1 && members.contains_key("$unset"))
}

/// What `{{NAME}}` stands for.
pub enum Held<'a> {
    Defined(&'a Variable),
    Set(Scope, Cow<'a, Value>),
}

impl<'a> Held<'a> {
    pub fn find(name: &str, environment: &'a Environment, captured: &'a SectionCaptures<'_>) -> Option<Self> {
        let in_force = environment.variables.get(name);
        if captured.is_empty() {
            return in_force.map(Self::Defined);
        }
        let is_touched = Scope::STRONGEST_FIRST.iter().any(|scope| captured.get(&scope.key(name)).is_some());
        if !is_touched {
            return in_force.map(Self::Defined).or_else(|| Self::inside_value(name, captured));
        }
        for scope in Scope::STRONGEST_FIRST {
            match (captured.get(&scope.key(name)), scope.defined(name, environment)) {
                (Some(value), _) if is_unset_mark(value) => {}
                (Some(value), _) => return Some(Self::Set(scope, Cow::Borrowed(value))),
                (None, Some(variable)) => return Some(Self::Defined(variable)),
                (None, None) => {}
            }
        }
        in_force.filter(|variable| variable.origin == Origin::OperatingSystem).map(Self::Defined)
    }

    /// In Bruno, a name may go on with a path into its value.
    fn inside_value(path: &str, captured: &'a SectionCaptures<'_>) -> Option<Self> {
        let name = template::captured_name(path);
        let scopes = [Scope::Runtime, Scope::Request, Scope::Environment];
        let root = scopes.into_iter().find_map(|scope| captured.get(&scope.key(name)))?;
        let value = match value_path::find(root, &path[name.len()..], Matching::Lenient)?.into_owned() {
            Value::String(text) => template::escaped(&text).into(),
            other => other,
        };
        Some(Self::Set(Scope::Runtime, Cow::Owned(value)))
    }

    /// The text that is filled in, and may have references of its own.
    pub fn template(&self) -> Cow<'a, str> {
        let (scope, value) = match self {
            Self::Defined(variable) => return Cow::Borrowed(&variable.value),
            Self::Set(scope, value) => (*scope, &**value),
        };
        Cow::Owned(match value {
            Value::String(text) => text.clone(),
            // Postman writes a list as JavaScript does, and collections count on that, as in `?ids={{ids}}`.
            Value::Array(items) if !matches!(scope, Scope::Runtime | Scope::Request) => {
                template::escaped(&Vec::from_iter(items.iter().map(json_text::plain)).join(","))
            }
            other => template::escaped(&other.to_string()),
        })
    }
}

/// The variables of one scope, as a script sees them.
pub fn values_in(scope: Scope, environment: &Environment, captured: &SectionCaptures<'_>) -> Map<String, Value> {
    let mut values = Map::new();
    for name in environment.variables.keys() {
        let Some(variable) = scope.defined(name, environment) else { continue };
        // An empty value is a placeholder, which does not hide the operating system's.
        let from_system = environment.variables.get(name).filter(|it| it.origin == Origin::OperatingSystem);
        values.insert(name.clone(), value_of(from_system.unwrap_or(variable)));
    }
    for (key, value) in captured.entries() {
        let Some((_, name)) = split(key).filter(|(other, _)| *other == scope) else { continue };
        match value {
            _ if is_unset_mark(value) => values.shift_remove(name),
            Value::String(text) => {
                values.insert(name.to_owned(), template::unescaped(text).replace(BACKSLASH, "\\").into())
            }
            other => values.insert(name.to_owned(), other.clone()),
        };
    }
    values
}

fn value_of(variable: &Variable) -> Value {
    let typed = if variable.is_number_or_bool { serde_json::from_str(&variable.value).ok() } else { None };
    typed.unwrap_or_else(|| template::unescaped(&variable.value).into())
}
