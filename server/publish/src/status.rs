//! Where a verdict is kept: in the project's state for the lens, and on request in the tool's section.

use crate::Verification;
use jiff::Timestamp;
use std::sync::Arc;
use voiden_ls_analysis::tools::{Tool, Verdict, tool_blocks};
use voiden_ls_format::inherited::InheritedTable;
use voiden_ls_format::verification::Status;
use voiden_ls_format::{Change, Document, Node, TextEdit};
use voiden_ls_store::{ChangeError, Session, StateError};

/// The tool's block is no longer in its file.
#[derive(Debug, thiserror::Error)]
#[error("its block has gone")]
pub struct BlockGone;

pub fn remember(tool: &Tool, session: &Session, verification: &Verification) -> Result<(), StateError> {
    let verdict = Verdict { state: verification.state(tool), fingerprint: tool.fingerprint };
    session.store.state.keep_verdict(&tool.home.view.project().root, &tool.definition.name, verdict)
}

/// False if the file says as much already: a time alone is not worth a change to a file.
pub async fn write_status(
    tool: &Tool,
    session: &Session,
    verification: &Verification,
) -> Result<bool, ChangeError<BlockGone>> {
    let status = Status {
        state: verification.state(tool).name().to_owned(),
        checked_at: format!("{:.3}", verification.last_run().unwrap_or_else(Timestamp::now)),
        note: verification.note(tool).map(|note| note.trim().replace("```", "`")),
    };
    let inherited = tool.home.section().tables_to_keep(&tool.home.view.sources, session);
    let change = StatusChange { name: &tool.definition.name, status, inherited };
    if change.is_in(tool.home.view.document()) {
        return Ok(false);
    }
    session.write(tool.home.view.path(), None, &change).await.map(|_| true)
}

struct StatusChange<'a> {
    /// A valid tool's name is unique, and unlike a uid it is always there.
    name: &'a str,
    status: Status,
    inherited: Vec<InheritedTable>,
}

impl StatusChange<'_> {
    fn block<'d>(&self, document: &'d Document) -> Option<&'d Node> {
        let mut nodes = tool_blocks(document, document.blocks()).filter_map(|block| block.node.as_deref());
        nodes.find(|node| node.attr("name").is_some_and(|name| name.value.trim() == self.name))
    }
}

impl Change for StatusChange<'_> {
    type Error = BlockGone;

    fn edit_for(&self, document: &Arc<Document>) -> Result<TextEdit, BlockGone> {
        let edits = self.block(document).and_then(|tool| self.status.edits(document, tool, &self.inherited));
        edits.and_then(|edits| document.merged(edits)).ok_or(BlockGone)
    }

    fn is_in(&self, document: &Arc<Document>) -> bool {
        let written = self.block(document).and_then(|tool| Status::read(document, tool));
        written.is_some_and(|it| it.state == self.status.state && it.note == self.status.note)
    }
}
