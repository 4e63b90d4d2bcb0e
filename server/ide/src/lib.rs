//! What an editor shows, as plain data in byte offsets. It knows no LSP type and does no I/O: each feature is a
//! function of a snapshot, and edits and effects are its return values.

mod actions;
mod agent_text;
mod annotations;
mod app_save;
mod compare;
mod completion;
mod contract;
mod curl;
mod curl_variables;
mod cursor;
mod data;
mod diagnostics;
mod embedded;
mod facts;
mod hover;
mod lenses;
mod markdown;
mod markup;
mod navigation;
mod occurrences;
mod outline;
mod response_data;
mod response_page;
mod summary;
mod tools;

pub use actions::{
    Addition, CodeAction, CredentialError, CredentialMove, Effect, Pasted, addition_for, code_actions,
    commands_in_short_form, disabled_plugin_on, environment_actions, move_credential, pasted_at, pasted_in_short_form,
    requests_in,
};
pub use agent_text::{
    AgentText, EditError, Excerpt, Notation, Replacement, Rewrite, secrets_with_literals, stand_ins_in, version,
};
pub use annotations::{Hint, VariableStanding, empty_row_hints, highlights, outcome_hints, value_hints};
pub use compare::comparison_page;
pub use completion::{Completion, CompletionKind, MAX_VARIABLES, Piece, Snippet, completions, short_completions};
pub use contract::{new_section, usual_base};
pub use curl::curl_command;
pub use curl_variables::curl_variables;
pub use diagnostics::{check, diagnostics, portability_problems, with_run_findings};
pub use embedded::format_bodies;
pub use hover::{Hover, hover};
pub use lenses::{Action, Lens, RUN_PASTED, lenses};
pub use markdown::fenced;
pub use navigation::{FileLink, Target, definitions, file_links, references, renamable, rename};
pub use outline::{FoundSection, OutlineEntry, find_sections, outline, request_line};
pub use response_data::{RunDetails, RunLine, Showing, ShownBody, failures_first};
pub use response_page::{response_page, tally};
pub use summary::{Fold, folds};
pub use tools::chosen_tools;
