//! Moves a credential out of a file. It is stored first and replaced second, so a failure never loses it.

use crate::diagnostics::credentials::{self, Literal};
use std::sync::Arc;
use voiden_ls_engine::Plan;
use voiden_ls_format::{Document, Span, TextEdit, compose};
use voiden_ls_workspace::{Buffer, Change, PrivateValueError, Session, Source, View, WriteError};

#[derive(Debug, thiserror::Error)]
pub enum CredentialError {
    #[error("there is no literal credential on that line")]
    NotFound,
    #[error(transparent)]
    Store(#[from] PrivateValueError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

fn literals(view: &View) -> impl Iterator<Item = Literal> {
    view.sections.iter().flat_map(|section| credentials::literals(view, &Plan::read(section)))
}

/// Moves the one on `line`, and says where it is now.
pub async fn move_credential(
    session: &Session,
    view: &View,
    buffer: Option<&Arc<Buffer>>,
    line: Span,
) -> Result<String, CredentialError> {
    let literal = literals(view).find(|it| line.touches(it.cell.span.start)).ok_or(CredentialError::NotFound)?;
    let variables = &view.environment.variables;
    let known = variables.iter().find(|(name, it)| it.value == literal.secret && view.environment.is_secret(name));
    let (name, message) = match known {
        Some((name, _)) => (name.clone(), format!("`{name}` holds this credential already.")),
        None => {
            let numbered = (2..).map(|number| format!("{}_{number}_SECRET", literal.name));
            let mut names = [literal.name.clone()].into_iter().chain(numbered);
            let name = names.find(|name| !variables.contains_key(name)).unwrap_or_default();
            let file = session.define_privately(view.project(), &view.environment, &name, &literal.secret)?;
            let message = format!("The credential is now `{name}` in `{file}`, which Git ignores.");
            (name, message)
        }
    };
    let twins = || literals(view).filter(|it| it.cell.value == literal.cell.value);
    let replacement = Replacement {
        session,
        view,
        twin_number: twins().take_while(|it| it.cell.span != literal.cell.span).count(),
        twin_count: twins().count(),
        new_cell: format!("{}{{{{{name}}}}}", literal.cell.value.strip_suffix(&literal.secret).unwrap_or_default()),
        old_cell: literal.cell.value.clone(),
    };
    session.write(view.path(), buffer, &replacement).await?;
    Ok(message)
}

struct Replacement<'a> {
    session: &'a Session,
    view: &'a View,
    old_cell: String,
    new_cell: String,
    /// Which of the cells with the same text it is, and how many there are.
    twin_number: usize,
    twin_count: usize,
}

impl Replacement<'_> {
    fn twins_in(&self, document: &Arc<Document>) -> Vec<Span> {
        let view = self.session.view_of(self.view.path(), document, Source::Buffer);
        literals(&view).filter(|it| it.cell.value == self.old_cell).map(|it| it.cell.span).collect()
    }
}

impl Change for Replacement<'_> {
    type Error = CredentialError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, CredentialError> {
        let span = self.twins_in(document).get(self.twin_number).copied().ok_or(CredentialError::NotFound)?;
        Ok(TextEdit::replace(span, compose::quoted(&self.new_cell)))
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        self.twins_in(document).len() < self.twin_count
    }
}
