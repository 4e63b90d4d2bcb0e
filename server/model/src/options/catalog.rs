//! Every option, described once.

use super::imported::{DIALECT, ITERATIONS, MAX_JUMPS, NOT_IMPORTED, SCRIPT_FLOW, SCRIPT_LOCATION, SCRIPT_VARIABLES};
use super::run::{DATA, RETRY};
use super::{
    CONTRACT, CertificateChoice, HttpVersion, LINE_ENDS, OMIT_HEADERS, OMITTABLE_HEADERS, OPERATION_NAME, Options,
    PART_DISPOSITION, PART_FILENAME, PART_TYPE, RedirectMethod, SCHEMA, SEND_BODY, SEND_EMPTY_VALUES, Strictness, flag,
    parse_duration,
};
use crate::dialect::Dialect;
use voiden_ls_format::{Text, quoted_list};

const MAX_RETRIES: u32 = 10_000;

/// One option, with what an editor says about it.
pub struct OptionType {
    pub name: &'static str,
    pub help: &'static str,
    /// Typical values, for completion.
    pub examples: &'static [&'static str],
    /// Whether the Voiden app acts on it too.
    pub is_in_app: bool,
    /// Whether its value is needed before any variable is known.
    pub(super) takes_no_variable: bool,
    pub(super) set: fn(&mut Options, &Text) -> Result<(), String>,
}

/// What most options have in common.
const PLAIN: OptionType =
    OptionType { name: "", help: "", examples: &[], is_in_app: false, takes_no_variable: false, set: |_, _| Ok(()) };

pub static OPTIONS: &[OptionType] = &[
    OptionType {
        name: "follow_redirects",
        is_in_app: true,
        help: "`false` returns the first 3xx response.",
        examples: &["false", "true"],
        set: |options, value| flag(value).map(|follow| options.stop_at_redirect = !follow),
        ..PLAIN
    },
    OptionType {
        name: "max_redirects",
        help: "How many redirects are followed before the request fails. The default is 20.",
        examples: &["10", "50"],
        set: |options, value| whole_number(value).map(|count| options.max_redirects = Some(count)),
        ..PLAIN
    },
    OptionType {
        name: "redirect_method",
        help: "The method after a 301, 302 or 303: `standard` as in a browser, `get` for all but HEAD, or `keep`.",
        examples: &["keep", "get", "standard"],
        set: |options, value| {
            options.redirect_method = match value.value.to_ascii_lowercase().as_str() {
                "standard" => RedirectMethod::Standard,
                "get" => RedirectMethod::Get,
                "keep" => RedirectMethod::Keep,
                _ => return Err("write `standard`, `get` or `keep`".to_owned()),
            };
            Ok(())
        },
        ..PLAIN
    },
    OptionType {
        name: "redirect_referer",
        help: "`true` sends the address that has redirected as the `Referer`.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|sends| options.sends_referer = sends),
        ..PLAIN
    },
    OptionType {
        name: SEND_BODY,
        help: "`false` keeps the section's body from being sent.",
        examples: &["false", "true"],
        set: |options, value| flag(value).map(|sends| options.withholds_body = !sends),
        ..PLAIN
    },
    OptionType {
        name: LINE_ENDS,
        help: "`crlf` ends each line of a text body as Windows does.",
        examples: &["crlf", "lf"],
        takes_no_variable: true,
        set: |_, value| match value.value.to_ascii_lowercase().as_str() {
            "crlf" | "lf" => Ok(()),
            _ => Err("write `crlf` or `lf`".to_owned()),
        },
        ..PLAIN
    },
    OptionType {
        name: "timeout",
        help: "The time allowed for the whole exchange: `500ms`, `30s`, `2m`. A bare number is seconds; `0` is no limit.",
        examples: &["30s", "500ms", "2m"],
        set: |options, value| parse_duration(&value.value).map(|timeout| options.timeout = Some(timeout)),
        ..PLAIN
    },
    OptionType {
        name: "max_events",
        help: "Ends a stream after this many events. The default is 100; `0` is no limit.",
        examples: &["1", "10", "0"],
        set: |options, value| whole_number(value).map(|count| options.max_events = Some(count)),
        ..PLAIN
    },
    OptionType {
        name: "duration",
        help: "Ends a stream after this time. The default is `5s`; `0` is no limit.",
        examples: &["30s", "500ms", "0"],
        set: |options, value| parse_duration(&value.value).map(|duration| options.duration = Some(duration)),
        ..PLAIN
    },
    OptionType {
        name: "disable_tls_verification",
        is_in_app: true,
        help: "`true` accepts any server certificate.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|skip| options.skip_tls_verification = skip),
        ..PLAIN
    },
    OptionType {
        name: "cookie_jar",
        help: "`true` keeps the cookies that responses set, and sends them with later requests that also opt in.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|keep| options.use_cookie_jar = keep),
        ..PLAIN
    },
    OptionType {
        name: SEND_EMPTY_VALUES,
        takes_no_variable: true,
        help: "`true` also sends the header, query, cookie and form rows whose value is empty.",
        examples: &["true", "false"],
        set: |_, value| flag(value).map(drop),
        ..PLAIN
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
        ..PLAIN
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
        ..PLAIN
    },
    OptionType {
        name: PART_FILENAME,
        help: "The file name that the upload `NAME` of a `multipart-table` is sent with, in place of its own.",
        examples: &[],
        ..PLAIN
    },
    OptionType {
        name: PART_DISPOSITION,
        help: "How the `Content-Disposition` of the part `NAME` starts. The default is `form-data`.",
        examples: &["attachment", "inline", "form-data"],
        set: |_, value| match value.value.as_str() {
            "attachment" | "inline" | "form-data" => Ok(()),
            _ => Err("write `attachment`, `inline` or `form-data`".to_owned()),
        },
        ..PLAIN
    },
    OptionType {
        name: OPERATION_NAME,
        help: "The operation of a GraphQL document to run. The default is the first.",
        examples: &[],
        ..PLAIN
    },
    OptionType {
        name: "client_certificate",
        is_in_app: true,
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
        ..PLAIN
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
        ..PLAIN
    },
    OptionType {
        name: RETRY,
        help: "Sends the request again until the section passes, at most this many more times.",
        examples: &["10", "3", "0"],
        set: |options, value| {
            let times = value.value.parse().ok().filter(|times| *times <= MAX_RETRIES);
            options.run.retries = Some(times.ok_or_else(|| format!("write a whole number up to {MAX_RETRIES}"))?);
            Ok(())
        },
        ..PLAIN
    },
    OptionType {
        name: "retry_delay",
        help: "The pause before each `retry`, unless `Retry-After` asks for more. The default is `1s`.",
        examples: &["500ms", "2s"],
        set: |options, value| parse_duration(&value.value).map(|delay| options.run.retry_delay = Some(delay)),
        ..PLAIN
    },
    OptionType {
        name: "delay",
        help: "The pause before the request is first sent.",
        examples: &["500ms", "2s"],
        set: |options, value| parse_duration(&value.value).map(|delay| options.run.delay = delay),
        ..PLAIN
    },
    OptionType {
        name: "skip",
        help: "`true` sends nothing, and reports the section as skipped.",
        examples: &["true", "false"],
        set: |options, value| flag(value).map(|skip| options.run.is_skipped = skip),
        ..PLAIN
    },
    OptionType {
        name: "always",
        help: "`true` marks a clean-up. It also runs once the run has been stopped, if its variables have values.",
        examples: &["true", "false"],
        takes_no_variable: true,
        set: |options, value| flag(value).map(|always| options.run.is_cleanup = always),
        ..PLAIN
    },
    OptionType {
        name: "tags",
        help: "Words for `--tag` and `--skip-tag`, with commas or spaces between them.",
        examples: &["smoke", "slow"],
        takes_no_variable: true,
        set: |options, value| {
            for tag in value.value.split([',', ' ']).filter(|tag| !tag.is_empty()) {
                if !tag.chars().all(|c| c.is_alphanumeric() || "-_.:/@".contains(c)) {
                    return Err("write words with commas between them, as in `smoke, slow`".to_owned());
                }
                options.run.tags.push(tag.to_lowercase());
            }
            Ok(())
        },
        ..PLAIN
    },
    OptionType {
        name: CONTRACT,
        help: "`warn` lets a response pass that breaks the API's description, and `off` checks nothing against that.",
        examples: &["warn", "off", "fail"],
        takes_no_variable: true,
        set: |_, value| Strictness::parse(value).map(drop),
        ..PLAIN
    },
    OptionType {
        name: SCHEMA,
        help: "The file with the schema that a GraphQL query is checked against.",
        examples: &["schema.graphql"],
        takes_no_variable: true,
        ..PLAIN
    },
    OptionType {
        name: DATA,
        help: "A CSV, JSON or YAML file, or a JSON list. The section runs once for each row, whose columns are variables.",
        examples: &["rows.csv", r#"[{"name": "value"}]"#],
        ..PLAIN
    },
    OptionType {
        name: DIALECT,
        help: "The client that the scripts were written for. They get its interface, and those of all folders run.",
        examples: &["postman", "bruno", "insomnia", "jetbrains"],
        takes_no_variable: true,
        set: |_, value| match Dialect::named(&value.value) {
            Some(_) => Ok(()),
            None => Err(format!("write one of {}", quoted_list(Dialect::ALL.map(Dialect::name)))),
        },
        ..PLAIN
    },
    OptionType {
        name: SCRIPT_FLOW,
        help: "After a response, `sequential` runs the collection's scripts first, and `sandwich` the request's.",
        examples: &["sequential", "sandwich"],
        takes_no_variable: true,
        set: |_, value| match value.value.to_ascii_lowercase().as_str() {
            "sequential" | "sandwich" => Ok(()),
            _ => Err("write `sequential` or `sandwich`".to_owned()),
        },
        ..PLAIN
    },
    OptionType {
        name: SCRIPT_LOCATION,
        help: "The names of the collection and the folders for `pm.execution.location`, as a JSON list.",
        examples: &[r#"["Shop", "Orders"]"#],
        takes_no_variable: true,
        set: |_, value| match serde_json::from_str::<Vec<String>>(&value.value) {
            Ok(_) => Ok(()),
            Err(_) => Err("write a JSON list of names".to_owned()),
        },
        ..PLAIN
    },
    OptionType {
        name: ITERATIONS,
        help: "A CSV or JSON file. All sections that share a `dialect` row run once for each of its rows.",
        examples: &["data.csv"],
        takes_no_variable: true,
        ..PLAIN
    },
    OptionType {
        name: MAX_JUMPS,
        help: "How often `setNextRequest` may lead back to an earlier section in one iteration. The default is 1000.",
        examples: &["10000"],
        takes_no_variable: true,
        set: |_, value| whole_number(value).map(drop),
        ..PLAIN
    },
    OptionType {
        name: SCRIPT_VARIABLES,
        help: "The names that scripts or iterations give a value, with commas between them. They get no warning.",
        examples: &["token, id"],
        takes_no_variable: true,
        ..PLAIN
    },
    OptionType {
        name: NOT_IMPORTED,
        help: "What an importer could not carry over. The section fails until this row is removed.",
        ..PLAIN
    },
];

fn whole_number(value: &Text) -> Result<usize, String> {
    value.value.parse().map_err(|_| "write a whole number".to_owned())
}
