//! The rows of an `auth` block, as its type reads them.

use super::{AuthType, invalid};
use crate::rows::Pair;
use voiden_ls_format::{Problem, Text, quoted_list};

/// The rows of an `auth` block, under the names that its type gives them.
#[derive(Clone)]
pub struct Settings {
    /// The `authType`, where problems of the whole block are shown.
    pub name: Text,
    rows: Vec<(String, Text)>,
}

impl Settings {
    pub fn new(auth_type: &AuthType, name: &Text, rows: impl Iterator<Item = Pair>) -> Self {
        let named = |Pair { key, value, .. }| (auth_type.row(&key.value).map_or(key.value, str::to_owned), value);
        Self { name: name.clone(), rows: rows.map(named).collect() }
    }

    /// The last row of that name, unless it is empty.
    pub fn get(&self, row: &str) -> Option<&Text> {
        self.rows.iter().rfind(|(key, _)| key == row).map(|(_, value)| value).filter(|it| !it.is_empty())
    }

    pub fn text(&self, row: &str) -> &str {
        self.get(row).map_or("", |text| &text.value)
    }

    /// Where a row is written, or else the `authType`.
    pub fn place(&self, row: &str) -> &Text {
        self.get(row).unwrap_or(&self.name)
    }

    /// The rows whose names start with `prefix`, under the rest of their names.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.rows.iter().filter_map(move |(key, text)| Some((key.strip_prefix(prefix)?, text.value.as_str())))
    }

    pub fn require(&self, rows: &[&str]) -> Result<(), Problem> {
        let missing: Vec<_> = rows.iter().filter(|row| self.get(row).is_none()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let which = if missing.len() == 1 { "that row a value" } else { "those rows values" };
        Err(invalid(&self.name, format!("`{}` auth has no {}", self.name.value, quoted_list(missing)))
            .with_help(format!("give {which}, or set `authType: none`")))
    }

    /// The entry that a row names, in any case. An empty row names the first.
    pub fn choice<T: Copy>(&self, row: &str, choices: &[(&'static str, T)]) -> Result<T, Problem> {
        let Some(written) = self.get(row) else { return Ok(choices[0].1) };
        choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&written.value))
            .map(|(_, choice)| *choice)
            .ok_or_else(|| {
                invalid(written, format!("`{}` is not a supported `{row}`", written.value))
                    .with_help(format!("use one of {}", quoted_list(choices.iter().map(|(name, _)| name))))
            })
    }
}
