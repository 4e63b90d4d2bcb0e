//! Works out how a credential is moved from a file into a variable.

use crate::diagnostics::credentials::{Literal, literals};
use std::sync::Arc;
use voiden_ls_analysis::View;
use voiden_ls_format::{Change, Document, Span, TextEdit, compose};
use voiden_ls_model::searched_texts;
use voiden_ls_project::Origin;

#[derive(Debug, thiserror::Error)]
pub enum CredentialError {
    #[error("there is no literal credential on that line")]
    NotFound,
    #[error("the text around the credential cannot take a variable as it is laid out; put it in quotes first")]
    Layout,
}

/// Puts a variable in place of a credential. Define the variable first, so that a failure never loses the value.
pub struct CredentialMove {
    pub name: String,
    pub secret: String,
    /// Whether the variable holds the secret already.
    pub is_defined: bool,
    before: Arc<Document>,
    /// Which of the places with this secret it is.
    twin_number: usize,
    reference: String,
}

/// The move of the credential on `line`.
pub fn move_credential(view: &View, line: Span) -> Result<CredentialMove, CredentialError> {
    let mut all = literals(view.document(), view.document().blocks());
    let position = all.iter().position(|it| line.touches(it.span.start)).ok_or(CredentialError::NotFound)?;
    let literal = all.remove(position);
    let (variables, secret) = (&view.environment().variables, literal.place.value());
    // What the operating system holds is not there for an agent, nor for anyone else.
    let known = variables.iter().find(|(name, variable)| {
        variable.value == secret && variable.origin != Origin::OperatingSystem && view.environment().is_secret(name)
    });
    let numbered = (2..).map(|number| format!("{}_{number}_SECRET", literal.name));
    let unused = [literal.name.clone()].into_iter().chain(numbered).find(|name| !variables.contains_key(name));
    let name = known.map(|(name, _)| name.clone()).or(unused).unwrap_or_default();

    let twin_number = all[..position].iter().filter(|it| it.place.value() == secret).count();
    let change = CredentialMove {
        reference: format!("{{{{{name}}}}}"),
        name,
        secret: secret.to_owned(),
        is_defined: known.is_some(),
        before: Arc::clone(view.document()),
        twin_number,
    };
    change.edit_for(view.document())?;
    Ok(change)
}

impl Change for CredentialMove {
    type Error = CredentialError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, CredentialError> {
        let mut twins = literals(document, document.blocks()).into_iter().filter(|it| it.place.value() == self.secret);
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
            (counts(&self.reference), counts(&self.secret));
        references > references_before && (secrets < secrets_before || secrets == 0)
    }
}
