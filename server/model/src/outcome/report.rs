//! An outcome as it may be shown: masked first, and only then cut.

use crate::operators::operator;
use crate::outcome::{Check, KeptValue, Outcome};
use crate::response::{Response, milliseconds, separator_for};
use crate::secrets::Mask;
use crate::{difference, json_text};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use voiden_ls_format::{Code, Problem};

/// How much of a value a failed assertion quotes.
const QUOTED_CHARACTERS: usize = 200;
/// How much of `actual` and `expected` an entry carries where the body has a limit.
const ENTRY_CHARACTERS: usize = 1000;

/// How much of an outcome is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presentation {
    pub reveal_secrets: bool,
    /// The length at which bodies are cut, in characters.
    pub body_limit: Option<usize>,
}

/// Voiden's result object. The keys after `reportEntries` are additions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunResult {
    pub protocol: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub method: String,
    pub url: String,
    pub success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_text: Option<String>,
    pub duration_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub request_headers: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_body: Option<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub response_headers: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub report_entries: Vec<ReportEntry>,
    /// Whether the body is binary, so that `body` only describes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub binary: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_uid: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_reason: Option<String>,
    /// The name of the row of data that it ran with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// How often it was sent, if more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// The time of all those attempts, with the pauses between them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_duration_ms: Option<f64>,
}

/// An assertion or a line of the log, as Voiden reports it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum ReportEntry {
    Assertion {
        message: String,
        passed: bool,
        #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
        actual: Option<Value>,
        #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
        expected: Option<Value>,
        operator: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    Log {
        message: String,
        level: String,
    },
}

fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl RunResult {
    /// The result for a file that could not be run at all.
    pub fn file_failure(error: String) -> Self {
        Self { protocol: "unknown".to_owned(), error: Some(error), ..Self::default() }
    }

    pub fn has_passed(&self) -> bool {
        self.success && !self.skipped
    }

    pub fn has_failed(&self) -> bool {
        !self.success && !self.skipped
    }

    /// The time that it has taken, with all its attempts.
    pub fn whole_time_ms(&self) -> f64 {
        self.total_duration_ms.unwrap_or(self.duration_ms)
    }

    /// The request, laid out as it is on the wire.
    pub fn request_text(&self) -> String {
        let head = with_headers(format!("{} {}", self.method, self.url), &self.request_headers);
        self.request_body.iter().fold(head, |head, body| format!("{head}\n\n{body}"))
    }

    /// The status line and the headers.
    pub fn response_head(&self) -> String {
        let status = format!("{} {}", self.status.unwrap_or_default(), self.status_text.as_deref().unwrap_or_default());
        with_headers(status, &self.response_headers)
    }
}

fn with_headers(first_line: String, headers: &IndexMap<String, String>) -> String {
    let lines =
        headers.iter().flat_map(|(name, values)| values.split('\n').map(move |value| format!("\n{name}: {value}")));
    first_line + &lines.collect::<String>()
}

impl Outcome {
    pub fn url(&self, reveal_secrets: bool) -> String {
        self.mask(reveal_secrets).text(&self.url)
    }

    pub fn mask(&self, reveal_secrets: bool) -> Mask<'_> {
        if reveal_secrets { Mask::default() } else { self.secrets.mask() }
    }

    pub fn report(&self, presentation: Presentation) -> RunResult {
        let mask = self.mask(presentation.reveal_secrets);
        let limit = presentation.body_limit.unwrap_or(usize::MAX);
        // Without their places, two uses of one missing variable read the same.
        let errors: IndexSet<String> =
            self.problems.iter().filter(|it| it.is_error()).map(|it| mask.text(&it.to_string())).collect();
        let mut result = RunResult {
            protocol: if self.tally.is_some() { "stitch" } else { self.protocol }.to_owned(),
            method: self.method.clone(),
            url: mask.text(&self.url),
            success: self.skip.as_ref().map_or_else(|| self.is_success(), |skip| skip.is_chosen),
            skipped: self.skip.is_some(),
            skip_reason: self.skip.as_ref().map(|skip| mask.text(&skip.reason)),
            duration_ms: milliseconds(self.duration),
            error: (!errors.is_empty()).then(|| Vec::from_iter(errors).join("\n")),
            report_entries: self.entries(&mask, presentation.body_limit.map_or(usize::MAX, |_| ENTRY_CHARACTERS)),
            ..RunResult::default()
        };
        if let Some(request) = &self.request {
            result.request_headers = header_map(&request.headers, &mask);
            result.request_body = request.payload.summary.as_ref().map(|text| shortened(mask.text(text), limit));
        }
        if let Some(response) = &self.response {
            result.status = Some(response.status);
            result.status_text = Some(mask.text(&response.status_text)).filter(|text| !text.is_empty());
            result.size = Some(response.body.size()).filter(|size| *size > 0);
            result.response_headers = header_map(&response.headers, &mask);
            result.binary = response.is_binary();
            let mut body = masked_body(response, &mask, limit);
            result.truncated = cut(&mut body, limit);
            result.body = Some(body).filter(|body| !body.is_empty());
        }
        result
    }

    /// Errors, warnings and failed assertions, each at its place in the file.
    pub fn problems(&self, reveal_secrets: bool) -> Vec<Problem> {
        if self.problems.is_empty() && self.checks.iter().all(|check| check.passed) {
            return Vec::new();
        }
        let mask = self.mask(reveal_secrets);
        let masked = |problem: &Problem| Problem {
            message: mask.text(&problem.message),
            help: problem.help.as_ref().map(|help| mask.text(help)),
            ..problem.clone()
        };
        let failed = self.checks.iter().filter(|check| !check.passed).map(|check| self.failure(check, &mask));
        self.problems.iter().map(masked).chain(failed).collect()
    }

    fn entries(&self, mask: &Mask<'_>, limit: usize) -> Vec<ReportEntry> {
        let bounded = |value: Value| match json_text::plain(&value) {
            text if text.len() > limit => shortened(text, limit).into(),
            _ => value,
        };
        let assertions = self.checks.iter().map(|check| {
            let [actual, expected] = self.values_of(check, mask).map(|value| value.map(bounded));
            let (message, reason) = (mask.text(&check.message), check.reason.as_ref().map(|reason| mask.text(reason)));
            ReportEntry::Assertion {
                message,
                passed: check.passed,
                actual,
                expected,
                operator: check.operator.clone(),
                reason,
            }
        });
        let log = |level: &str, message: &str| ReportEntry::Log {
            message: shortened(mask.text(message), limit),
            level: level.to_owned(),
        };
        let logs = self.logs.iter().map(|entry| log(&entry.level, &entry.message));
        let warnings = self.problems.iter().filter(|it| !it.is_error()).map(|it| log("warn", &it.to_string()));
        assertions.chain(logs).chain(warnings).collect()
    }

    /// The actual and the expected value, masked.
    fn values_of(&self, check: &Check, mask: &Mask<'_>) -> [Option<Value>; 2] {
        let header = check.header.as_deref().map(|path| path.split_once('.').unwrap_or((path, "")));
        let [actual, expected] = [&check.actual, &check.expected].map(|kept| kept.as_ref().map(KeptValue::to_value));
        let actual = actual.as_ref().map(|actual| match header {
            // A cookie's attributes are no secret.
            Some((_, path)) if path.contains('.') && !path.ends_with(".value") => mask.value(actual),
            Some((name, _)) if self.secrets.is_credential_header(name) && !mask.is_revealing() => match actual.as_str()
            {
                Some(text) if !name.eq_ignore_ascii_case("set-cookie") => mask.header(name, text).into(),
                _ => mask.credential(&json_text::plain(actual)).into(),
            },
            _ => mask.value(actual),
        });
        [actual, expected.as_ref().map(|expected| mask.value(expected))]
    }

    fn failure(&self, check: &Check, mask: &Mask<'_>) -> Problem {
        let subject = check.subject.as_ref().map_or_else(|| check.message.clone(), |field| format!("`{field}`"));
        let detail = match &check.reason {
            Some(reason) => mask.text(reason),
            None => self.mismatch(check, mask),
        };
        Problem::error(Code::AssertionFailed, check.span, format!("{}: {detail}", mask.text(&subject)))
    }

    /// How the actual value falls short. Further lines list the differences of two objects, or the faults by a schema.
    fn mismatch(&self, check: &Check, mask: &Mask<'_>) -> String {
        let [actual, expected] = self.values_of(check, mask);
        let place = mask.text(check.place.as_deref().unwrap_or_default());
        if !check.details.is_empty() {
            return format!("does not match the schema{place}:\n{}", mask.text(&check.details.join("\n")));
        }
        let differences = Self::differences(check, mask);
        if !differences.is_empty() {
            return format!("differs from what is expected{place}:\n{}", differences.join("\n"));
        }
        let expected = expected.map(|value| shortened(json_text::plain(&value), QUOTED_CHARACTERS)).unwrap_or_default();
        let actual =
            actual.map_or_else(|| "nothing".to_owned(), |value| shortened(value.to_string(), QUOTED_CHARACTERS));
        format!("expected `{}`, got {actual}{place}", format!("{} {expected}", check.operator).trim_end())
    }

    fn differences(check: &Check, mask: &Mask<'_>) -> Vec<String> {
        let is_equality = operator(&check.operator).is_some_and(|it| it.name == "equals") && check.header.is_none();
        let Some((actual, expected)) = check.actual.as_ref().zip(check.expected.as_ref()).filter(|_| is_equality)
        else {
            return Vec::new();
        };
        let expected = match expected.to_value() {
            Value::String(text) => serde_json::from_str(&text).unwrap_or_default(),
            other => other,
        };
        difference::lines(&expected, &actual.to_value(), mask)
    }
}

/// All of it, or a start of more than `limit` characters.
fn masked_body(response: &Response, mask: &Mask<'_>, limit: usize) -> String {
    // A character has up to four bytes, and masking may shorten the text.
    let start = response.text_start(limit.saturating_mul(8)).map(|start| mask.start_of_text(&start));
    start.filter(|start| start.chars().count() > limit.saturating_add(1)).unwrap_or_else(|| {
        response.text().map_or_else(|| format!("[binary, {} bytes]", response.body.size()), |text| mask.body(text))
    })
}

fn header_map(headers: &[(String, String)], mask: &Mask<'_>) -> IndexMap<String, String> {
    let mut map: IndexMap<String, String> = IndexMap::new();
    for (name, value) in headers {
        let value = mask.header(name, value);
        map.entry(mask.text(name))
            .and_modify(|all| *all = [all, separator_for(name), &value].concat())
            .or_insert(value);
    }
    map
}

/// Cuts between characters, and says whether it did.
fn cut(text: &mut String, limit: usize) -> bool {
    if text.len() > limit
        && let Some((end, _)) = text.char_indices().nth(limit)
    {
        text.truncate(end);
        return true;
    }
    false
}

fn shortened(mut text: String, limit: usize) -> String {
    if cut(&mut text, limit) {
        text.push('…');
    }
    text
}
