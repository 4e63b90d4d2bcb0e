//! Where a verdict is kept: in the project's state for the lens, and on request in the block itself.

use crate::finder::tool_blocks;
use crate::{State, Tool, Verification};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use voiden_ls_format::compose::quoted;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Document, Node, Span, TextEdit};
use voiden_ls_workspace::{Change, Session, StateDir, StateError, WriteError};

const KEY: &str = "verificationStatus";

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Remembered {
    state: State,
    fingerprint: u64,
}

type ByName = BTreeMap<String, Remembered>;

#[derive(Debug)]
pub struct StatusError(pub String);

impl From<WriteError> for StatusError {
    fn from(error: WriteError) -> Self {
        Self(error.to_string())
    }
}

impl Tool {
    fn state_file(&self, session: &Session) -> PathBuf {
        session.workspace.state.project_file(&self.home.view.project().root, "verifications.json")
    }

    pub fn remember(&self, session: &Session, verification: &Verification) -> Result<(), StateError> {
        let remembered = Remembered { state: verification.state(self), fingerprint: self.fingerprint };
        let insert = |all: &mut ByName| all.extend([(self.definition.name.clone(), remembered)]);
        session.workspace.state.update(&self.state_file(session), insert)
    }

    /// The last verdict, and whether it is about the tool as it is now.
    pub fn remembered(&self, session: &Session) -> Option<(State, bool)> {
        let found = *StateDir::read::<ByName>(&self.state_file(session)).ok()?.get(&self.definition.name)?;
        Some((found.state, found.fingerprint == self.fingerprint))
    }

    /// False if the block says as much already: a time alone is not worth a change to a file.
    pub async fn write_status(&self, session: &Session, verification: &Verification) -> Result<bool, StatusError> {
        let change = Status {
            name: &self.definition.name,
            state: verification.state(self).name(),
            note: verification.note(self),
            at: verification.last_run().unwrap_or_else(Timestamp::now),
        };
        if change.is_in(self.home.view.document()) {
            return Ok(false);
        }
        session.write(self.home.view.path(), None, &change).await.map(|_| true)
    }
}

struct Status<'a> {
    /// A valid tool's name is unique, and unlike a uid it is always there.
    name: &'a str,
    state: &'static str,
    note: Option<String>,
    at: Timestamp,
}

impl Status<'_> {
    fn block<'d>(&self, document: &'d Document) -> Option<&'d Node> {
        let mut nodes = tool_blocks(document).filter_map(|block| block.node.as_deref());
        nodes.find(|node| node.attr("name").is_some_and(|name| name.value.trim() == self.name))
    }
}

impl Change for Status<'_> {
    type Error = StatusError;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, StatusError> {
        let attrs = &self.block(document).ok_or_else(|| StatusError("its block has gone".to_owned()))?.attrs;
        let mut fields = vec![format!("state: {}", self.state), format!("lastCheckedAt: \"{:.3}\"", self.at)];
        fields.extend(self.note.iter().map(|note| format!("note: {}", quoted(note))));

        // Before the name, since where a value ends is less plain than where a key starts.
        let entry = |name: &str| attrs.entries().iter().find(|(key, _)| key.value == name);
        let (key, value) = entry(KEY).or_else(|| entry("name")).expect("the block was found by its name");
        let indent = &document.text()[document.line_at(key.span.start).start..key.span.start];
        let (status, separator) = if document.slice(attrs.span).starts_with('{') {
            (format!("{KEY}: {{ {} }}", fields.join(", ")), ", ".to_owned())
        } else {
            let lines: String = fields.iter().map(|field| format!("\n{indent}  {field}")).collect();
            (format!("{KEY}:{lines}"), format!("\n{indent}"))
        };
        Ok(if key.value == KEY {
            // A value that is left out has no extent.
            let end = if document.slice(value.span).trim().is_empty() { key.span.end + 1 } else { value.span.end };
            TextEdit::replace(Span::new(key.span.start, end), document.with_own_line_ends(&status))
        } else {
            TextEdit::insert(key.span.start, document.with_own_line_ends(&(status + &separator)))
        })
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        let status = self.block(document).and_then(|node| node.attrs.get(KEY));
        let field = |name| status.and_then(|status| status.get(name)).and_then(Yaml::as_str);
        field("state") == Some(self.state) && field("note") == self.note.as_deref()
    }
}
