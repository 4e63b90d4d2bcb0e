//! The `oauth2Config` attribute: JSON text as the Voiden app writes it, or a YAML map.

use super::invalid;
use crate::rows::Pair;
use crate::{json_text, percent};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use voiden_ls_format::{Node, Problem, Text, closest};

/// Starts the name of a row that comes from `customParams`.
pub const CUSTOM: &str = "customParams.";
const OPTIONS: [&str; 6] =
    ["grantType", "variablePrefix", "addTokenTo", "headerPrefix", "autoRefresh", "clientAuthMethod"];
/// Each stands in for a row that is empty. The app also stores copies of other rows here, but never reads them.
const FALLBACKS: [(&str, &str); 3] =
    [("tokenUrl", "token_url"), ("clientId", "client_id"), ("clientSecret", "client_secret")];

pub(super) fn config_rows(block: &Node, rows: &[Pair]) -> Result<Vec<Pair>, Problem> {
    let Some(attribute) = block.attrs.get("oauth2Config") else { return Ok(Vec::new()) };
    let text = |value: &str| Text::new(value, attribute.span);
    let config: Map<String, Value> = match attribute.to_json() {
        Value::Null => Ok(Map::new()),
        Value::String(json) if json.trim().is_empty() => Ok(Map::new()),
        Value::String(json) => serde_json::from_str(&json),
        other => serde_json::from_value(other),
    }
    .map_err(|_| {
        invalid(&text(""), "`oauth2Config` is not a JSON object")
            .with_help(r#"write it as '{"grantType":"client_credentials"}'"#)
    })?;

    let has_row = |name: &str| {
        rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(name)).is_some_and(|row| !row.value.is_empty())
    };
    let mut found = Vec::new();
    let mut add = |key: &str, value: &str| found.push(Pair { key: text(key), value: text(value), ..Pair::default() });
    for (key, value) in config.iter().filter(|(_, value)| !value.is_null()) {
        let value = json_text::plain(value);
        match FALLBACKS.iter().find(|(name, _)| name == key) {
            Some((_, row)) if has_row(row) => {}
            Some((_, row)) => add(row, &value),
            None if OPTIONS.contains(&key.as_str()) => add(key, &value),
            // Split before variables are filled in, so that an `&` in one stays text.
            None if key == "customParams" => {
                for (name, value) in value.split('&').filter_map(|piece| piece.split_once('=')) {
                    add(&format!("{CUSTOM}{}", percent_decode_str(name.trim()).decode_utf8_lossy()), value);
                }
            }
            None => {
                if let Some(meant) = closest(key, OPTIONS.into_iter().chain(["customParams"])) {
                    let problem = invalid(&text(""), format!("`oauth2Config` has no key `{key}`"));
                    return Err(problem.with_help(format!("did you mean `{meant}`?")));
                }
            }
        }
    }
    Ok(found)
}

/// The JSON text from which [`config_rows`] reads these rows.
pub(crate) fn config_json(rows: &[Pair]) -> String {
    let mut config = Map::new();
    let mut custom = Vec::new();
    for Pair { key, value, .. } in rows {
        let (key, value) = (key.value.as_str(), value.value.as_str());
        if let Some(name) = key.strip_prefix(CUSTOM) {
            custom.push(format!("{}={value}", percent::encoded(name)));
            config.insert("customParams".to_owned(), custom.join("&").into());
        } else if let ("autoRefresh", Ok(flag)) = (key, value.parse::<bool>()) {
            // The app would take the text `false` for true.
            config.insert(key.to_owned(), flag.into());
        } else {
            let name = FALLBACKS.iter().find(|(_, row)| *row == key).map_or(key, |(name, _)| name);
            config.insert(name.to_owned(), value.into());
        }
    }
    Value::Object(config).to_string()
}
