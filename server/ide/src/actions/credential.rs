//! Moves a credential out of a file. It is stored first and replaced second, so a failure never loses it.

use crate::diagnostics::credentials::{Literal, literals};
use std::sync::Arc;
use voiden_ls_format::{Document, Span, TextEdit, compose};
use voiden_ls_model::searched_texts;
use voiden_ls_project::Origin;
use voiden_ls_workspace::{Buffer, Change, PrivateValueError, Session, View, WriteError};

#[derive(Debug, thiserror::Error)]
pub enum CredentialError {
    #[error("there is no literal credential on that line")]
    NotFound,
    #[error("the text around the credential cannot take a variable as it is laid out; put it in quotes first")]
    Layout,
    #[error(transparent)]
    Store(#[from] PrivateValueError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Moves the one on `line`, and says where it is now.
pub async fn move_credential(
    session: &Session,
    view: &View,
    buffer: Option<&Arc<Buffer>>,
    line: Span,
) -> Result<String, CredentialError> {
    let mut all = literals(view.document());
    let position = all.iter().position(|it| line.touches(it.span.start)).ok_or(CredentialError::NotFound)?;
    let literal = all.remove(position);
    let (variables, secret) = (&view.environment.variables, literal.place.value());
    // What the operating system holds is not there for an agent, nor for anyone else.
    let known = variables.iter().find(|(name, variable)| {
        variable.value == secret && variable.origin != Origin::OperatingSystem && view.environment.is_secret(name)
    });
    let numbered = (2..).map(|number| format!("{}_{number}_SECRET", literal.name));
    let unused = [literal.name.clone()].into_iter().chain(numbered).find(|name| !variables.contains_key(name));
    let name = known.map(|(name, _)| name.clone()).or(unused).unwrap_or_default();

    let twin_number = all[..position].iter().filter(|it| it.place.value() == secret).count();
    let replacement =
        Replacement { before: view.document(), secret, twin_number, reference: format!("{{{{{name}}}}}") };
    replacement.edit_for(view.document())?;
    let message = if known.is_some() {
        format!("`{name}` holds this credential already.")
    } else {
        let file = session.define_privately(view.project(), &view.environment, &name, secret)?;
        format!("The credential is now `{name}` in `{file}`, which Git ignores.")
    };
    session.write(view.path(), buffer, &replacement).await?;
    Ok(message)
}

struct Replacement<'a> {
    before: &'a Document,
    secret: &'a str,
    /// Which of the places with this secret it is.
    twin_number: usize,
    reference: String,
}

impl Change for Replacement<'_> {
    type Error = CredentialError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, CredentialError> {
        let mut twins = literals(document).into_iter().filter(|it| it.place.value() == self.secret);
        let Literal { place, own_span, .. } = twins.nth(self.twin_number).ok_or(CredentialError::NotFound)?;
        let mut wanted = place.text.value.clone();
        wanted.replace_range(place.range, &self.reference);

        // Braces need quotes around them, and a body of several lines should keep its layout.
        let (written, mut edits) = (document.slice(place.text.span), Vec::new());
        if let Some(span) = own_span.filter(|_| written.starts_with(['"', '\'']) || written.contains('\n')) {
            edits.push(TextEdit::replace(span, &self.reference));
            edits.push(TextEdit::replace(span, compose::quoted(&self.reference)));
        }
        edits.push(TextEdit::replace(place.text.span, compose::quoted(&wanted)));
        let reads_as_wanted = |edit: &TextEdit| {
            let edited = document.edited(edit);
            let node = edited.block_at(edit.span.start).and_then(|block| block.node.as_deref());
            node.is_some_and(|node| searched_texts(node).iter().any(|text| text.value == wanted))
        };
        edits.into_iter().find(reads_as_wanted).ok_or(CredentialError::Layout)
    }

    /// It goes by the text, since a keystroke may have broken the block meanwhile.
    fn is_in(&self, document: &Arc<Document>) -> bool {
        let counts = |text: &str| (self.before.text().matches(text).count(), document.text().matches(text).count());
        let ((references_before, references), (secrets_before, secrets)) =
            (counts(&self.reference), counts(self.secret));
        references > references_before && (secrets < secrets_before || secrets == 0)
    }
}
