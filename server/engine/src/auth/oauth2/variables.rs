//! A token as captured variables, under the names that the Voiden app gives them.

use crate::tokens::Token;
use serde_json::Value;
use voiden_ls_model::auth::Settings;
use voiden_ls_model::auth::oauth2::{USUAL_MEMBERS, variable_name};

/// What this token lacks is unset, since it would be left from another, perhaps of another provider.
pub(super) fn of(token: &Token, settings: &Settings) -> Vec<(String, Option<Value>)> {
    let members = token.variable_members();
    let lacking = USUAL_MEMBERS.into_iter().filter(|member| !members.contains_key(*member));
    let all = members.keys().map(String::as_str).chain(lacking);
    all.map(|member| (variable_name(member, settings), members.get(member).cloned())).collect()
}
