//! The values of variables, as a person may see them.

use parking_lot::Mutex;
use voiden_ls_format::template::{Reference, Source};
use voiden_ls_format::{Problem, Span, Text};
use voiden_ls_model::{Credentials, Faker, Interpolator, Mask, Secrets};
use voiden_ls_project::has_secret_name;
use voiden_ls_workspace::{Session, View};

pub(crate) use voiden_ls_model::HIDDEN;

pub(crate) struct Values<'a> {
    view: &'a View,
    credentials: Credentials,
    faker: Mutex<Faker>,
    /// Absent for a person who has asked to see them.
    secrets: Option<Secrets>,
}

pub(crate) struct Reader<'a> {
    view: &'a View,
    credentials: &'a Credentials,
    scope: Interpolator<'a>,
    mask: Mask<'a>,
}

impl<'a> Values<'a> {
    pub(crate) fn of(session: &Session, view: &'a View) -> Self {
        let faker = Mutex::new(Faker::new(None));
        let credentials = session.credentials(view);
        let secrets = (!session.reveals_secrets()).then(|| {
            let mut scope = Interpolator::new(&view.sources, &view.environment, &view.captures.values, Some(&faker))
                .with_secrets(Secrets::of(&view.environment, &view.captures.values))
                .with_credentials(&credentials);
            // A secret that is put together from other variables is only known once it has been read.
            let names = view
                .environment
                .variables
                .keys()
                .filter(|name| view.environment.is_secret(name) || credentials.contains(name));
            names.for_each(|name| drop(scope.environment_text(name)));
            scope.secrets
        });
        Self { view, credentials, faker, secrets }
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        let Self { view, credentials, faker, secrets } = self;
        let scope = Interpolator::new(&view.sources, &view.environment, &view.captures.values, Some(faker));
        Reader { view, credentials, scope, mask: secrets.as_ref().map(Secrets::mask).unwrap_or_default() }
    }
}

impl Reader<'_> {
    /// The value of `{{name}}`, with secrets masked.
    pub(crate) fn shown(&mut self, name: &str) -> Result<String, Problem> {
        let reference = Reference { span: Span::default(), name };
        let value = self.scope.value_of(&Text::default(), reference)?;
        let is_hidden = is_secret(self.view, self.credentials, reference) && !self.mask.is_revealing();
        Ok(if is_hidden { HIDDEN.to_owned() } else { self.mask.text(&value) })
    }
}

pub(crate) fn is_secret(view: &View, credentials: &Credentials, reference: Reference<'_>) -> bool {
    match reference.source() {
        _ if credentials.contains(reference.name) => true,
        Source::Environment(name) => view.environment.is_secret(name),
        Source::Captured(path) => has_secret_name(path),
        Source::Exchange | Source::Faker(_) => false,
    }
}
