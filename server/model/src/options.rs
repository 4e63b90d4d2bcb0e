//! The rows of an `options-table`.

use crate::rows::{Pair, has_references};
use std::time::Duration;
use voiden_ls_format::{Code, Problem, Text, quoted_list};

/// How a request is sent, by the rows of its `options-table`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub stop_at_redirect: bool,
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
}

/// The option that decides which rows a plan has, and so is read before any variable is filled in.
pub(crate) const SEND_EMPTY_VALUES: &str = "send_empty_values";
pub(crate) const OPERATION_NAME: &str = "operation_name";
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

/// The version of HTTP that a request insists on, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HttpVersion {
    #[default]
    Negotiated,
    Http1,
    Http2,
}

/// One option, with what an editor says about it.
pub struct OptionType {
    pub name: &'static str,
    pub help: &'static str,
    /// Typical values, for completion.
    pub examples: &'static [&'static str],
    set: fn(&mut Options, &Text) -> Result<(), String>,
}

pub static OPTIONS: &[OptionType] = &[
    OptionType {
        name: "follow_redirects",
        help: "`false` returns the first 3xx response.",
        examples: &["false", "true"],
        set: |options, value| flag(value).map(|follow| options.stop_at_redirect = !follow),
    },
    OptionType {
        name: "timeout",
        help: "The time allowed for the whole exchange: `500ms`, `30s`, `2m`. A bare number is seconds; `0` is no limit.",
        examples: &["30s", "500ms", "2m"],
        set: |options, value| parse_duration(&value.value).map(|timeout| options.timeout = Some(timeout)),
    },
    OptionType {
        name: "max_events",
        help: "Ends a stream after this many events. The default is 100; `0` is no limit.",
        examples: &["1", "10", "0"],
        set: |options, value| {
            options.max_events = Some(value.value.parse().map_err(|_| "write a whole number".to_owned())?);
            Ok(())
        },
    },
    OptionType {
        name: "duration",
        help: "Ends a stream after this time. The default is `5s`; `0` is no limit.",
        examples: &["30s", "500ms", "0"],
        set: |options, value| parse_duration(&value.value).map(|duration| options.duration = Some(duration)),
    },
    OptionType {
        name: "disable_tls_verification",
        help: "`true` accepts any server certificate.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|skip| options.skip_tls_verification = skip),
    },
    OptionType {
        name: "cookie_jar",
        help: "`true` keeps the cookies that responses set, and sends them with later requests that also opt in.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|keep| options.use_cookie_jar = keep),
    },
    OptionType {
        name: SEND_EMPTY_VALUES,
        help: "`true` also sends the header, query, cookie and form rows whose value is empty.",
        examples: &["true", "false"],
        set: |_, value| flag(value).map(drop),
    },
    OptionType {
        name: OMIT_HEADERS,
        help: "The default headers to leave out, with commas between them. A header row is sent all the same.",
        examples: &OMITTABLE_HEADERS,
        set: |options, value| {
            options.omitted_headers.clear();
            for name in value.value.split(',').map(str::trim) {
                match OMITTABLE_HEADERS.into_iter().find(|known| known.eq_ignore_ascii_case(name)) {
                    Some(known) => options.omitted_headers.push(known),
                    None => {
                        return Err(format!(
                            "name some of {}, with commas between them",
                            quoted_list(OMITTABLE_HEADERS)
                        ));
                    }
                }
            }
            Ok(())
        },
    },
    OptionType {
        name: PART_TYPE,
        help: "The content type of the part `NAME` of a `multipart-table`.",
        examples: &["application/json", "text/plain"],
        set: |_, value| {
            if value.value.contains('/') && !value.value.contains(char::is_control) {
                Ok(())
            } else {
                Err("write a content type such as `application/json`".to_owned())
            }
        },
    },
    OptionType {
        name: PART_FILENAME,
        help: "The file name that the upload `NAME` of a `multipart-table` is sent with, in place of its own.",
        examples: &[],
        set: |_, _| Ok(()),
    },
    OptionType {
        name: PART_DISPOSITION,
        help: "How the `Content-Disposition` of the part `NAME` starts. The default is `form-data`.",
        examples: &["attachment", "inline", "form-data"],
        set: |_, value| match value.value.as_str() {
            "attachment" | "inline" | "form-data" => Ok(()),
            _ => Err("write `attachment`, `inline` or `form-data`".to_owned()),
        },
    },
    OptionType {
        name: OPERATION_NAME,
        help: "The operation of a GraphQL document to run. The default is the first.",
        examples: &[],
        set: |_, _| Ok(()),
    },
    OptionType {
        name: "client_certificate",
        help: "A profile of `.voiden/certificates.yaml`. `auto` picks one by the host, and `none` sends no certificate.",
        examples: &["auto", "none"],
        set: |options, value| {
            options.client_certificate = match value.value.to_ascii_lowercase().as_str() {
                "auto" => CertificateChoice::ByHost,
                "none" => CertificateChoice::NoCertificate,
                _ => CertificateChoice::Profile(value.value.clone()),
            };
            Ok(())
        },
    },
    OptionType {
        name: "http_version",
        help: "`auto` takes HTTP/2 where a TLS server offers it. `1.1` and `2` insist, with or without TLS.",
        examples: &["auto", "1.1", "2"],
        set: |options, value| {
            options.http_version = match value.value.to_ascii_lowercase().trim_start_matches("http/") {
                "auto" => HttpVersion::Negotiated,
                "1.1" => HttpVersion::Http1,
                "2" => HttpVersion::Http2,
                _ => return Err("write \"auto\", \"1.1\" or \"2\"".to_owned()),
            };
            Ok(())
        },
    },
];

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

fn option_type(name: &str) -> Option<&'static OptionType> {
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
        None => Some(
            Problem::warning(
                Code::InvalidOption,
                key.span,
                format!("`{}` is not an option, so it has no effect", key.value),
            )
            .with_choices(key, OPTIONS.iter().map(|option| option.name)),
        ),
        Some(option) if option.name == SEND_EMPTY_VALUES && has_references(value) => Some(
            Problem::error(Code::InvalidOption, value.span, format!("`{SEND_EMPTY_VALUES}` takes no variable"))
                .with_help("write \"true\" or \"false\""),
        ),
        Some(_) if has_references(value) => None,
        Some(_) => Options::default().set(&key.value, value).err(),
    })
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
    let row = rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(OPERATION_NAME))?;
    Some(row.value.clone()).filter(|name| !name.is_empty())
}

/// Whether the rows, as they are written, keep this default header from being added.
pub(crate) fn omits_header(rows: &[Pair], header: &str) -> bool {
    let row = rows.iter().rfind(|row| row.key.value.eq_ignore_ascii_case(OMIT_HEADERS));
    row.is_some_and(|row| row.value.value.split(',').any(|name| name.trim().eq_ignore_ascii_case(header)))
}
