//! A token as captured variables, under the names that the Voiden app gives them.

use super::Token;
use crate::Plan;
use crate::auth::Settings;
use serde_json::Value;
use voiden_ls_format::Text;
use voiden_ls_format::template::{self, Source};

const USUAL_MEMBERS: [&str; 5] = ["access_token", "token_type", "expires_at", "refresh_token", "id_token"];

fn name_of(member: &str, settings: &Settings) -> String {
    format!("{}_{member}", settings.get("variablePrefix").map_or("oauth2", |it| &it.value))
}

/// What this token lacks is unset, since it would be left from another, perhaps of another provider.
pub(super) fn of(token: &Token, settings: &Settings) -> Vec<(String, Option<Value>)> {
    let members = token.variable_members();
    let lacking = USUAL_MEMBERS.into_iter().filter(|member| !members.contains_key(*member));
    let all = members.keys().map(String::as_str).chain(lacking);
    all.map(|member| (name_of(member, settings), members.get(member).cloned())).collect()
}

pub(in crate::auth) fn usual_variables(settings: &Settings) -> Vec<String> {
    USUAL_MEMBERS.map(|member| name_of(member, settings)).into()
}

/// The variables of its own token that a request uses. One that the `auth` block needs can only be an earlier token's.
pub(crate) fn token_variables_in(plan: &Plan) -> Vec<String> {
    let Some(auth) = &plan.auth else { return Vec::new() };
    let mut names = auth.token_variables();
    names.retain(|name| {
        let uses = |text: &Text| {
            template::references(&text.value).any(|it| matches!(it.source(), Source::Captured(path) if path == name))
        };
        plan.required_templates().any(uses) && !auth.templates().any(|row| uses(&row.value))
    });
    names
}
