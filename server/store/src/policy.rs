//! What a client may do. No other code asks what kind of client it serves.

use crate::Originator;
use std::time::Duration;

/// Which text of a file a client reads and writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TextSource {
    /// Its own buffer if it has one, or else the disk.
    OwnBuffer,
    /// The disk, unless any editor has unsaved edits.
    AnyBuffer,
    Disk,
}

/// The rights and habits of one kind of client.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// Whether every read and write has to stay inside its root.
    pub(crate) is_confined: bool,
    pub(crate) text_source: TextSource,
    /// Whether `{{NAME}}` finds the operating system's variables. An agent could have any of them sent to itself.
    pub(crate) sees_os_variables: bool,
    pub(crate) may_reveal_secrets: bool,
    /// Whether its choice of environment is stored for the next time.
    pub(crate) remembers_selection: bool,
    /// How long a search of the whole project is good for. Without a time, each question gets a new search.
    pub(crate) search_lifetime: Option<Duration>,
    /// Whether scripts and plugins run with the user's rights without anybody being asked.
    pub trusts_scripts: bool,
    /// Whether there is a person who can log in, in a browser.
    pub may_log_in: bool,
    /// Whether a stitch has to run in the environment that the client was started with.
    pub insists_on_environment: bool,
    /// Whether a stitch lists the id of each run, by which the client reads a response.
    pub lists_run_ids: bool,
    /// Who its runs are listed as made by.
    pub(crate) originator: Originator,
}

impl Policy {
    pub const EDITOR: Self = Self {
        is_confined: false,
        text_source: TextSource::OwnBuffer,
        sees_os_variables: true,
        may_reveal_secrets: true,
        remembers_selection: true,
        search_lifetime: Some(Duration::from_secs(5)),
        trusts_scripts: false,
        may_log_in: true,
        insists_on_environment: false,
        lists_run_ids: false,
        originator: Originator::Person,
    };

    pub const AGENT: Self = Self {
        is_confined: true,
        text_source: TextSource::AnyBuffer,
        sees_os_variables: false,
        may_reveal_secrets: false,
        remembers_selection: false,
        search_lifetime: None,
        trusts_scripts: false,
        may_log_in: false,
        insists_on_environment: false,
        lists_run_ids: true,
        originator: Originator::Agent,
    };

    pub const COMMAND_LINE: Self = Self {
        is_confined: false,
        text_source: TextSource::Disk,
        sees_os_variables: true,
        may_reveal_secrets: true,
        remembers_selection: false,
        search_lifetime: Some(Duration::MAX),
        trusts_scripts: true,
        may_log_in: true,
        insists_on_environment: true,
        lists_run_ids: false,
        originator: Originator::Person,
    };
}
