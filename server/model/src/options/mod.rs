//! The rows of an `options-table`.

mod catalog;
mod imported;
mod run;

pub use catalog::{OPTIONS, OptionType};
pub use imported::{
    Collection, DIALECT, ITERATIONS, NOT_IMPORTED, SCRIPT_FLOW, SCRIPT_LOCATION, SCRIPT_VARIABLES, script_location,
    script_variables,
};
pub(crate) use imported::{dialect, has_sandwich_flow, not_imported};
pub use run::{DATA, RunOptions};

use crate::rows::{Pair, has_references};
use std::time::Duration;
use voiden_ls_format::{Code, Problem, Text, closest};

/// How a request is sent, by the rows of its `options-table`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub stop_at_redirect: bool,
    pub max_redirects: Option<usize>,
    pub redirect_method: RedirectMethod,
    /// Whether a redirect names the address before it in a `Referer` header.
    pub sends_referer: bool,
    pub withholds_body: bool,
    /// The time for the whole exchange. Zero means no limit.
    pub timeout: Option<Duration>,
    /// Where a stream ends. Zero means no limit.
    pub max_events: Option<usize>,
    pub duration: Option<Duration>,
    pub skip_tls_verification: bool,
    pub use_cookie_jar: bool,
    pub client_certificate: CertificateChoice,
    pub http_version: HttpVersion,
    /// The names from [`OMITTABLE_HEADERS`] that are not added unasked.
    pub omitted_headers: Vec<&'static str>,
    pub run: RunOptions,
}

/// The option that decides which rows a plan has, and so is read before any variable is filled in.
pub(crate) const SEND_EMPTY_VALUES: &str = "send_empty_values";
pub const OPERATION_NAME: &str = "operation_name";
pub const SEND_BODY: &str = "send_body";
pub(crate) const CONTRACT: &str = "contract";
pub const LINE_ENDS: &str = "line_ends";
pub(crate) const SCHEMA: &str = "schema";
/// The option that keeps default headers from being added.
pub const OMIT_HEADERS: &str = "omit_headers";
/// The headers that are added unasked, and that a request can do without.
pub const OMITTABLE_HEADERS: [&str; 4] = ["Accept", "Accept-Encoding", "Content-Type", "User-Agent"];
/// Options whose names end in that of a part of a multipart form.
pub const PART_TYPE: &str = "part_type.NAME";
pub const PART_DISPOSITION: &str = "part_disposition.NAME";
pub const PART_FILENAME: &str = "part_filename.NAME";

/// Which profile of `.voiden/certificates.yaml` applies.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum CertificateChoice {
    #[default]
    ByHost,
    NoCertificate,
    Profile(String),
}

impl CertificateChoice {
    /// A named profile is meant for the request's own origin, like any other credential.
    pub fn leave_origin(&mut self) {
        if matches!(self, Self::Profile(_)) {
            *self = Self::ByHost;
        }
    }
}

/// What follows if a request or its response breaks the API's description.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strictness {
    Fail,
    Warn,
    Off,
}

impl Strictness {
    fn parse(value: &Text) -> Result<Self, String> {
        match value.value.to_ascii_lowercase().as_str() {
            "fail" => Ok(Self::Fail),
            "warn" => Ok(Self::Warn),
            "off" => Ok(Self::Off),
            _ => Err("write `fail`, `warn` or `off`".to_owned()),
        }
    }
}

/// The method that a request has after a 301, a 302 or a 303.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum RedirectMethod {
    /// As the Fetch standard has it.
    #[default]
    Standard,
    Get,
    Keep,
}

/// The version of HTTP that a request insists on, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HttpVersion {
    #[default]
    Negotiated,
    Http1,
    Http2,
}

impl Options {
    /// An unknown name is left to [`check`]. So is an empty value, which Voiden takes for the default.
    pub fn set(&mut self, name: &str, value: &Text) -> Result<(), Problem> {
        let Some(option) = option_type(name).filter(|_| !value.is_empty()) else { return Ok(()) };
        (option.set)(self, value).map_err(|help| {
            Problem::error(Code::InvalidOption, value.span, format!("`{}` is not a value of `{name}`", value.value))
                .with_help(help)
        })
    }
}

pub fn option_type(name: &str) -> Option<&'static OptionType> {
    let name = part_option(name).map_or(name, |(option, _)| option);
    OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name))
}

/// The option for a part that this name spells, and that part.
pub fn part_option(name: &str) -> Option<(&'static str, &str)> {
    let (start, part) = name.split_once('.')?;
    let is_spelt = |option: &&str| option.eq_ignore_ascii_case(&format!("{start}.NAME"));
    Some(([PART_TYPE, PART_FILENAME, PART_DISPOSITION].into_iter().find(is_spelt)?, part))
}

pub(crate) fn sends_empty_values(rows: &[Pair]) -> bool {
    let row = rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(SEND_EMPTY_VALUES));
    row.is_some_and(|row| flag(&row.value) == Ok(true))
}

pub fn check(rows: &[Pair]) -> impl Iterator<Item = Problem> {
    rows.iter().filter_map(|Pair { key, value, .. }| match option_type(&key.value) {
        None => Some(unknown(key)),
        Some(option) if option.takes_no_variable && has_references(value) => Some(
            Problem::error(Code::InvalidOption, value.span, format!("`{}` takes no variable", option.name))
                .with_help(format!("write the value itself, such as \"{}\"", option.examples[0])),
        ),
        Some(_) if has_references(value) => None,
        Some(_) => Options::default().set(&key.value, value).err(),
    })
}

/// A near miss stops the section, since a misspelt `skip` would send what was meant to stay unsent. Any other name may
/// be an option of a later Voiden.
fn unknown(key: &Text) -> Problem {
    let names = || OPTIONS.iter().map(|option| option.name);
    match meant_by(&key.value) {
        Some(name) => Problem::error(Code::InvalidOption, key.span, format!("`{}` is not an option", key.value))
            .with_respelling(key.span, name),
        None => {
            let message = format!("`{}` is not an option, so it has no effect", key.value);
            Problem::warning(Code::InvalidOption, key.span, message).with_choices(key, names())
        }
    }
}

/// The option that an unknown name is a near miss of.
fn meant_by(name: &str) -> Option<&'static str> {
    match name.to_ascii_lowercase().replace(['-', ' ', '_'], "").as_str() {
        "retries" => Some(run::RETRY),
        "retryinterval" => Some("retry_delay"),
        _ => closest(name, OPTIONS.iter().map(|option| option.name)),
    }
}

fn flag(value: &Text) -> Result<bool, String> {
    value.value.to_ascii_lowercase().parse().map_err(|_| "write \"true\" or \"false\"".to_owned())
}

/// Reads `500ms`, `30s`, `2m`, or a number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)];
    let seconds =
        units.iter().find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale));
    seconds
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or_else(|| "write a time such as `30s` or `500ms`".to_owned())
}

pub fn operation_name(rows: &[Pair]) -> Option<Text> {
    written(rows, OPERATION_NAME)
}

pub(crate) fn sends_crlf(rows: &[Pair]) -> bool {
    written(rows, LINE_ENDS).is_some_and(|it| it.value.eq_ignore_ascii_case("crlf"))
}

pub fn strictness(rows: &[Pair]) -> Strictness {
    written(rows, CONTRACT).and_then(|value| Strictness::parse(&value).ok()).unwrap_or(Strictness::Fail)
}

/// The path of a GraphQL schema.
pub fn schema_file(rows: &[Pair]) -> Option<Text> {
    written(rows, SCHEMA)
}

fn written(rows: &[Pair], name: &str) -> Option<Text> {
    let row = rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(name))?;
    Some(row.value.clone()).filter(|value| !value.is_empty())
}

/// Whether the rows, as they are written, keep this default header from being added.
pub(crate) fn omits_header(rows: &[Pair], header: &str) -> bool {
    let row = rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(OMIT_HEADERS));
    row.is_some_and(|row| row.value.value.split(',').any(|name| name.trim().eq_ignore_ascii_case(header)))
}
