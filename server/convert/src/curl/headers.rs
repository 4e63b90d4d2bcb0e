//! The headers of a command: those that it gives, those that its options imply, and those that it takes away.

use voiden_ls_model::options::{OMIT_HEADERS, OMITTABLE_HEADERS};
use voiden_ls_model::plan::Pair;

/// The headers that one command sends and removes.
#[derive(Clone, Default)]
pub(super) struct Headers {
    /// The headers from `--header`.
    typed: Vec<Pair>,
    /// The headers that other options set. A `--header` of the same name wins.
    defaults: Vec<Pair>,
    /// The names that `-H Name:` takes away from curl's own headers.
    removed: Vec<String>,
}

impl Headers {
    /// Takes the value of a `--header`.
    pub(super) fn add_line(&mut self, line: &str) -> Result<(), String> {
        match (line.split_once(':'), line.strip_suffix(';')) {
            (Some((name, value)), _) if value.trim().is_empty() => {
                if name.eq_ignore_ascii_case("host") {
                    return Err("it removes `Host`, which a section always sends; leave that `-H` out".to_owned());
                }
                self.removed.push(name.to_owned());
            }
            // The length is worked out when the request is sent.
            (Some((name, _)), _) if name.eq_ignore_ascii_case("content-length") => {}
            (Some((name, value)), _) => self.typed.push(Pair::new(name.trim(), value.trim())),
            (None, Some(name)) => self.typed.push(Pair::new(name, "")),
            (None, None) => return Err("a header is not `Name: value`".to_owned()),
        }
        Ok(())
    }

    /// Sets the header of an option such as `--user-agent`. With an empty value, that header is not sent.
    pub(super) fn set_default(&mut self, name: &str, value: String) {
        self.defaults.retain(|earlier| earlier.key.value != name);
        self.defaults.push(Pair::new(name, value));
    }

    /// The value that a `--header` gives.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let row = self.typed.iter().find(|row| row.key.value.eq_ignore_ascii_case(name))?;
        Some(&row.value.value)
    }

    /// Drops what any `--header` says about this name.
    pub(super) fn forget(&mut self, name: &str) {
        self.typed.retain(|row| !row.key.value.eq_ignore_ascii_case(name));
        self.removed.retain(|removed| !removed.eq_ignore_ascii_case(name));
    }

    /// Whether the command sees to it that no header of this name is sent.
    pub(super) fn is_removed(&self, name: &str) -> bool {
        let is_emptied = self.defaults.iter().any(|row| row.key.value == name && row.value.is_empty());
        self.get(name).is_none() && (is_emptied || self.removed.iter().any(|it| it.eq_ignore_ascii_case(name)))
    }

    /// The option that keeps a section from adding the headers which the command removes.
    pub(super) fn omission(&self) -> Option<Pair> {
        let names: Vec<&str> = OMITTABLE_HEADERS.into_iter().filter(|name| self.is_removed(name)).collect();
        if names.is_empty() { None } else { Some(Pair::new(OMIT_HEADERS, names.join(", "))) }
    }

    /// The rows of the `headers-table`.
    pub(super) fn into_rows(self) -> Vec<Pair> {
        let mut rows = self.typed.clone();
        for row in &self.defaults {
            if self.get(&row.key.value).is_none() && !self.is_removed(&row.key.value) {
                rows.push(row.clone());
            }
        }
        rows
    }
}
