//! Which variables are secret, and the values of variables as a person may see them.

use crate::references::variable_of;
use crate::{Captures, Context};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_faker::Faker;
use voiden_ls_format::template::{self, Reference, Source};
use voiden_ls_format::{Document, Problem, Span, Text};
use voiden_ls_model::{Captured, Credentials, HIDDEN, Interpolator, Secrets, scoped};
use voiden_ls_project::{Environment, Origin, Sources, has_secret_name, looks_random};

const SHORTEST_TOKEN: usize = 8;

/// The variables of a [`Context`], as one file sees them.
pub struct Values {
    /// What the file itself uses as credentials.
    pub(crate) own_credentials: Credentials,
    /// The variables that have to be hidden although their names do not say so.
    credentials: Credentials,
    /// Every secret that is known before anything has run.
    pub secrets: Secrets,
    /// An empty file. A value is shown apart from any place in a text.
    nowhere: Sources,
    /// By the name between the braces. Masking a long captured value takes milliseconds.
    shown: Mutex<HashMap<String, Arc<str>>>,
}

impl Values {
    pub(crate) fn new(context: &Context, own_credentials: Credentials) -> Self {
        let Context { environment, captures, project, inputs, .. } = context;
        let mut credentials = own_credentials.clone();
        add_secret_captures(&mut credentials, &captures.details);
        credentials.follow(environment);
        let names = names_in_question(&credentials, environment, &captures.values);
        if !names.is_empty() {
            credentials.extend(&inputs.credential_uses(&project.root, names));
            credentials.follow(environment);
        }

        let nowhere = Sources::new(project.clone(), PathBuf::new(), Arc::new(Document::parse(String::new())));
        let faker = Mutex::new(Faker::new(None));
        let mut interpolator = Interpolator::new(&nowhere, environment, &captures.values, Some(&faker))
            .with_secrets(Secrets::of(environment, &captures.values))
            .with_credentials(&credentials);
        // A secret that is put together from other variables is only known once it has been filled in.
        for (name, variable) in &environment.variables {
            if variable.value.contains("{{") && (environment.is_secret(name) || credentials.contains(name)) {
                interpolator.environment_text(name);
            }
        }
        let secrets = interpolator.secrets;
        Self { own_credentials, credentials, secrets, nowhere, shown: Mutex::default() }
    }

    /// The value of `{{name}}`, with secrets masked unless the person has asked to see them.
    pub fn shown(&self, context: &Context, name: &str) -> Result<Arc<str>, Problem> {
        if let Some(known) = self.shown.lock().get(name) {
            return Ok(Arc::clone(known));
        }
        let (reference, faker) = (Reference { span: Span::default(), name }, Mutex::new(Faker::new(None)));
        let mut interpolator =
            Interpolator::new(&self.nowhere, &context.environment, &context.captures.values, Some(&faker));
        let value = interpolator.value_of(&Text::default(), reference)?;
        let shown: Arc<str> = if context.reveals_secrets {
            value.into()
        } else if self.is_secret(context, reference) {
            HIDDEN.into()
        } else {
            self.secrets.mask().text(&value).into()
        };
        if !matches!(reference.source(), Source::Faker(_)) {
            self.shown.lock().insert(name.to_owned(), Arc::clone(&shown));
        }
        Ok(shown)
    }

    pub fn is_secret(&self, context: &Context, reference: Reference<'_>) -> bool {
        match reference.source() {
            _ if self.credentials.contains(reference.name) => true,
            Source::Environment(name) => context.environment.is_secret(name),
            Source::Captured(path) => has_secret_name(path),
            Source::Exchange | Source::Faker(_) => false,
        }
    }
}

/// Adds the captured variables that were secrets where they came from.
pub fn add_secret_captures(credentials: &mut Credentials, captures: &Captures) {
    for (name, _) in captures.iter().filter(|(_, capture)| capture.is_secret) {
        credentials.insert(format!("process.{name}"));
    }
}

/// The variables whose values could be tokens, so that it is worth asking how other files use them.
pub fn names_in_question(known: &Credentials, environment: &Environment, captured: &Captured) -> Vec<String> {
    let mut names = Vec::new();
    for (name, value) in captured {
        let reference = scoped::split(name).map_or_else(|| format!("process.{name}"), |(_, name)| name.to_owned());
        if may_hold_token(value) && !known.contains(&reference) {
            names.push(variable_of(&reference));
        }
    }
    let captured_names = names.len();
    for (name, variable) in &environment.variables {
        let wraps_capture = || template::references(&variable.value).any(|it| names.contains(&variable_of(it.name)));
        // The operating system has generated values that no request uses, and each run would search for them.
        let is_generated = variable.origin != Origin::OperatingSystem && looks_random(&variable.value);
        if (is_generated && !environment.is_secret(name) && !known.contains(name))
            || (captured_names > 0 && wraps_capture())
        {
            names.push(name.clone());
        }
    }
    names
}

/// Whether a captured value could be a token, or hold one.
pub fn may_hold_token(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() >= SHORTEST_TOKEN && !text.contains(' ') && !text.contains("://"),
        Value::Array(items) => items.iter().any(may_hold_token),
        Value::Object(members) => members.values().any(may_hold_token),
        _ => false,
    }
}
