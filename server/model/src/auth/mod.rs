//! `auth` blocks: which one applies, and what its rows say.

pub mod oauth2;
mod oauth2_config;
mod settings;
mod types;

pub use oauth2_config::CUSTOM;
pub(crate) use oauth2_config::config_json;
pub use settings::Settings;
pub use types::{AUTH_TYPES, AuthMethod, HawkAlgorithm, OAUTH2, SignatureMethod};

use crate::rows::{Pair, has_references, unplaced};
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Node, Problem, Text};
use voiden_ls_project::Section;

/// The values of `authType` that send nothing of their own.
pub const WITHOUT_ROWS: [&str; 2] = ["inherit", "none"];

/// One value of `authType`, with the rows that it takes.
#[derive(Debug)]
pub struct AuthType {
    pub name: &'static str,
    pub help: &'static str,
    pub rows: &'static [&'static str],
    /// The rows whose values are masked.
    pub secret_rows: &'static [&'static str],
    /// Other spellings, each with the row that it means.
    aliases: &'static [(&'static str, &'static str)],
    /// Checks the rows, and reads those that choose between ways of working.
    pub read: fn(&Settings) -> Result<AuthMethod, Problem>,
}

impl AuthType {
    /// The row that a key means.
    pub fn row(&self, key: &str) -> Option<&'static str> {
        let mut spellings = self.rows.iter().map(|row| (*row, *row)).chain(self.aliases.iter().copied());
        spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(key)).map(|(_, row)| row)
    }
}

/// The `auth` block that applies to a section.
#[derive(Clone, Debug)]
pub struct Auth {
    pub auth_type: &'static AuthType,
    /// The `authType`, where problems of the whole block are shown.
    pub name: Text,
    pub rows: Vec<Pair>,
    /// What `oauth2Config` says, as further rows.
    pub config: Vec<Pair>,
}

/// What the `auth` blocks of a section come to.
pub(crate) enum AuthChoice {
    /// There is no block, or none that can be read.
    Unsaid,
    /// A block says `none`.
    Off,
    Use(Auth),
}

impl Auth {
    /// A block that is yet to be written. An error says that there is no type of that name.
    pub fn new(type_name: &str, rows: Vec<Pair>) -> Result<Self, Problem> {
        let name = unplaced(type_name);
        Ok(Self { auth_type: find_type(&name)?, name, rows, config: Vec::new() })
    }

    /// Finds the block that applies. A local one comes before an imported one, and the first that does not say `inherit` applies.
    pub(crate) fn choose(section: &Section, problems: &mut Vec<Problem>) -> AuthChoice {
        let says =
            |node: &Node, word: &str| node.attr("authType").is_some_and(|it| it.value.eq_ignore_ascii_case(word));
        let mut deciding = Vec::new();
        for block in section.blocks_of(Table::Auth.block()).filter(|block| !says(&block.node, "inherit")) {
            match block.node.attr("authType") {
                Some(name) => deciding.push((block, name)),
                None if block.node.enabled_rows().next().is_none() => {}
                None => problems.push(
                    invalid(&block.node.type_name, "this block has rows but no `authType`")
                        .with_help("add one under `attrs`"),
                ),
            }
        }
        deciding.sort_by_key(|(block, _)| block.is_imported);
        let Some(((block, name), others)) = deciding.split_first() else { return AuthChoice::Unsaid };
        for (other, _) in others.iter().filter(|(other, _)| !other.is_imported) {
            let message = "only the first `auth` block applies";
            let problem = Problem::warning(Code::SurplusBlock, other.node.type_name.span, message);
            problems.push(problem.with_help("remove one of them"));
        }
        if says(&block.node, "none") {
            return AuthChoice::Off;
        }
        match Self::read(&block.node, name, problems) {
            Ok(auth) => AuthChoice::Use(auth),
            Err(problem) => {
                problems.push(problem);
                AuthChoice::Unsaid
            }
        }
    }

    fn read(block: &Node, name: &Text, problems: &mut Vec<Problem>) -> Result<Self, Problem> {
        let auth_type = find_type(name)?;
        let rows: Vec<_> = block.enabled_rows().filter_map(|row| Pair::read(row, problems)).collect();
        let has_config = auth_type.name == OAUTH2.name;
        let config = if has_config { oauth2_config::config_rows(block, &rows)? } else { Vec::new() };
        let auth = Self { auth_type, name: name.clone(), rows, config };
        problems.extend(auth.unknown_rows());
        problems.extend(auth.certain_error());
        Ok(auth)
    }

    /// Every row that is filled in, with those from `oauth2Config`.
    pub fn templates(&self) -> impl Iterator<Item = &Pair> {
        self.rows.iter().chain(&self.config)
    }

    /// The captured variables that a run with this block usually sets.
    pub fn token_variables(&self) -> Vec<String> {
        if self.auth_type.name != OAUTH2.name {
            return Vec::new();
        }
        oauth2::usual_variables(&Settings::new(self.auth_type, &self.name, self.config.iter().cloned()))
    }

    fn unknown_rows(&self) -> impl Iterator<Item = Problem> {
        let AuthType { name, rows: known, .. } = self.auth_type;
        self.rows.iter().filter(|row| self.auth_type.row(&row.key.value).is_none()).map(move |Pair { key, .. }| {
            Problem::warning(
                Code::InvalidAuth,
                key.span,
                format!("`{name}` auth has no row `{}`, so it has no effect", key.value),
            )
            .with_choices(key, known.iter().copied())
        })
    }

    /// The rows that the type knows, and those from `oauth2Config`.
    pub fn known_rows(&self) -> impl Iterator<Item = &Pair> {
        self.rows.iter().filter(|row| self.auth_type.row(&row.key.value).is_some()).chain(&self.config)
    }

    /// What is wrong whatever the variables hold.
    pub fn certain_error(&self) -> Option<Problem> {
        let settings = Settings::new(self.auth_type, &self.name, self.known_rows().cloned());
        let problem = (self.auth_type.read)(&settings).err()?;
        let depends_on_variable =
            self.templates().any(|row| row.value.span == problem.span && has_references(&row.value));
        (!depends_on_variable).then_some(problem)
    }
}

fn find_type(name: &Text) -> Result<&'static AuthType, Problem> {
    AUTH_TYPES.iter().copied().find(|it| it.name.eq_ignore_ascii_case(&name.value)).ok_or_else(|| {
        let known = AUTH_TYPES.iter().map(|it| it.name).chain(WITHOUT_ROWS);
        invalid(name, format!("`{}` is not an auth type", name.value)).with_choices(name, known)
    })
}

/// The error for a block that cannot be used as it is.
pub fn invalid(place: &Text, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidAuth, place.span, message)
}
