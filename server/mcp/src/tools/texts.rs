//! The versions of a file that an agent is told about, and the two forms that it sees them in.

use schemars::JsonSchema;
use serde::Deserialize;
use voiden_ls_analysis::{ChoiceError, SectionChoice, Snapshot, View};
use voiden_ls_ide::{self as ide, AgentText, Notation};
use voiden_ls_store::{KnownText, Session};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Form {
    #[default]
    Source,
    Short,
}

impl Form {
    pub(super) fn text_of(self, session: &Session, snapshot: &Snapshot, typed: Option<&str>) -> AgentText {
        let notation = if self == Self::Short { Notation::Short(typed) } else { Notation::Source };
        AgentText::of(snapshot, notation, |secret| session.number_of_secret(secret))
    }
}

/// The version of the view's text. That is kept, so that an edit of it can be merged with what others do meanwhile.
pub(super) fn hand_out_version(session: &Session, view: &View, typed: Option<&str>) -> String {
    let version = ide::version(view.document());
    let text = KnownText { source: view.document().text().into(), typed: typed.map(Into::into) };
    session.remember_text(view.path(), &version, text);
    version
}

/// Where the section starts that a tool names, if it names one.
pub(super) fn section_start(
    view: &View,
    label: Option<String>,
    index: Option<usize>,
) -> Result<Option<usize>, ChoiceError> {
    // An empty label is a host's way to leave it out.
    let choice =
        SectionChoice { section_label: label.filter(|it| !it.is_empty()), request_uid: None, section_index: index };
    if choice.is_empty() {
        return Ok(None);
    }
    Ok(Some(view.sections[choice.one(view)?].extent.start))
}
