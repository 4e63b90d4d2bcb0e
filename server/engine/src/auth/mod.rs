//! `auth` blocks. A type is one file, and one line in [`AUTH_TYPES`].

mod api_key;
mod basic;
mod bearer;

use crate::plan::Pair;
use crate::request::{self, Request};
use crate::scope::Place;
use crate::{Scope, Secrets};
use voiden_ls_format::{Code, Node, Problem, Text};
use voiden_ls_project::Section;

pub static AUTH_TYPES: &[&AuthType] = &[&bearer::TYPE, &basic::TYPE, &api_key::TYPE];
/// The values of `authType` that send nothing of their own.
pub const WITHOUT_ROWS: [&str; 2] = ["inherit", "none"];
const UNSUPPORTED: [&str; 8] = ["oauth2", "oauth1", "digest", "ntlm", "awsSignature", "hawk", "atlassianAsap", "netrc"];

#[derive(Debug)]
pub struct AuthType {
    pub name: &'static str,
    pub help: &'static str,
    pub rows: &'static [&'static str],
    /// The rows whose values are masked.
    pub secret_rows: &'static [&'static str],
    build: fn(&Settings) -> Result<Box<dyn Scheme>, Problem>,
}

/// An `auth` block with its variables filled in, ready to act on requests.
pub(crate) trait Scheme: Send + Sync {
    /// What it adds to a request whatever that request is.
    fn credential(&self) -> Option<Credential>;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Credential {
    Header(String, String),
    Query(String, String),
}

impl Scheme for Credential {
    fn credential(&self) -> Option<Credential> {
        Some(self.clone())
    }
}

impl Credential {
    pub(crate) fn add_to(self, request: &mut Request, secrets: &mut Secrets) {
        match self {
            Self::Header(name, value) => {
                secrets.add_credential_header(&name);
                secrets.add_credential(value.rsplit(' ').next().unwrap_or_default());
                request.default_header(&name, value);
            }
            Self::Query(name, value) => request.add_query(&name, &value),
        }
    }
}

/// The block that applies to a section.
#[derive(Clone, Debug)]
pub struct Auth {
    pub auth_type: &'static AuthType,
    /// The `authType`, where faults of the whole block are shown.
    pub name: Text,
    pub rows: Vec<Pair>,
}

impl Auth {
    /// A local block comes before an imported one, and the first that does not say `inherit` applies.
    pub(crate) fn choose(section: &Section, problems: &mut Vec<Problem>) -> Option<Self> {
        let says =
            |node: &Node, word: &str| node.attr("authType").is_some_and(|it| it.value.eq_ignore_ascii_case(word));
        let mut deciding = Vec::new();
        for block in section.blocks_of("auth").filter(|block| !says(&block.node, "inherit")) {
            match block.node.attr("authType") {
                Some(name) => deciding.push((block, name)),
                None if block.node.enabled_rows().next().is_none() => {}
                None => problems.push(
                    invalid(&block.node.kind, "this block has rows but no `authType`")
                        .with_help("add one under `attrs`"),
                ),
            }
        }
        deciding.sort_by_key(|(block, _)| block.is_imported);
        let ((block, name), others) = deciding.split_first()?;
        problems.extend(others.iter().filter(|(other, _)| !other.is_imported).map(|(other, _)| {
            Problem::warning(Code::SurplusBlock, other.node.kind.span, "only the first `auth` block applies")
                .with_help("remove one of them")
        }));
        if says(&block.node, "none") {
            return None;
        }
        let auth_type = find_type(name).map_err(|problem| problems.push(problem)).ok()?;
        let rows = block.node.enabled_rows().filter_map(|row| Pair::read(row, problems)).collect();
        let auth = Self { auth_type, name: name.clone(), rows };
        problems.extend(auth.unknown_rows());
        Some(auth)
    }

    fn unknown_rows(&self) -> impl Iterator<Item = Problem> {
        let AuthType { name, rows: known, .. } = self.auth_type;
        let is_known = |key: &Text| known.iter().any(|it| it.eq_ignore_ascii_case(&key.value));
        self.rows.iter().filter(move |row| !is_known(&row.key)).map(move |Pair { key, .. }| {
            Problem::warning(
                Code::InvalidAuth,
                key.span,
                format!("`{name}` auth has no row `{}`, so it has no effect", key.value),
            )
            .with_choices(key, known.iter().copied())
        })
    }

    pub(crate) fn scheme(&self, scope: &mut Scope<'_>, problems: &mut Vec<Problem>) -> Option<Box<dyn Scheme>> {
        let earlier = problems.len();
        let fill = |row: &Pair| {
            (row.key.value.clone(), Text::new(scope.fill(&row.value, Place::Plain, problems), row.value.span))
        };
        let settings = Settings { name: self.name.clone(), rows: self.rows.iter().map(fill).collect() };
        if problems.len() > earlier {
            return None;
        }
        self.auth_type.secret_rows.iter().for_each(|row| scope.secrets.add_credential(settings.text(row)));
        let scheme = (self.auth_type.build)(&settings).and_then(|scheme| match scheme.credential() {
            Some(Credential::Header(name, value)) if !is_header(&name, &value) => {
                Err(invalid(&self.name, format!("this credential cannot be sent as the header `{name}`"))
                    .with_help("a header's name has no spaces, and its value no line break"))
            }
            _ => Ok(scheme),
        });
        scheme.map_err(|problem| problems.push(problem)).ok()
    }
}

fn is_header(name: &str, value: &str) -> bool {
    http::HeaderName::from_bytes(name.as_bytes()).is_ok() && request::header_value(value).is_some()
}

fn find_type(name: &Text) -> Result<&'static AuthType, Problem> {
    if let Some(found) = AUTH_TYPES.iter().find(|it| it.name.eq_ignore_ascii_case(&name.value)) {
        return Ok(found);
    }
    if UNSUPPORTED.contains(&name.value.as_str()) {
        let problem =
            Problem::error(Code::UnsupportedBlock, name.span, format!("voiden-ls cannot send `{}` auth", name.value));
        return Err(problem.with_help("use `bearer`, `basic` or `apiKey`"));
    }
    let known = AUTH_TYPES.iter().map(|it| it.name).chain(WITHOUT_ROWS);
    Err(invalid(name, format!("`{}` is not an auth type", name.value)).with_choices(name, known))
}

fn invalid(place: &Text, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidAuth, place.span, message)
}

/// The rows of an `auth` block, filled in.
pub(crate) struct Settings {
    name: Text,
    rows: Vec<(String, Text)>,
}

impl Settings {
    /// The last row of that name, unless it is empty.
    fn get(&self, row: &str) -> Option<&Text> {
        self.rows
            .iter()
            .rfind(|(key, _)| key.eq_ignore_ascii_case(row))
            .map(|(_, value)| value)
            .filter(|it| !it.is_empty())
    }

    fn text(&self, row: &str) -> &str {
        self.get(row).map_or("", |text| &text.value)
    }

    fn required(&self, row: &str) -> Result<&Text, Problem> {
        self.get(row).ok_or_else(|| {
            invalid(&self.name, format!("`{}` auth has no `{row}`", self.name.value))
                .with_help("give that row a value, or set `authType: none`")
        })
    }
}
