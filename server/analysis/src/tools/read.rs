//! Reads a `tool` block. A word that is not known is never guessed at: it could expose a value or send a request.

use super::definition::{Definition, Parameter, RESERVED_NAMES, Reference, VerificationRow};
use super::names;
use serde_json::{Map, Value};
use std::time::Duration;
use voiden_ls_format::yaml::Yaml;
use voiden_ls_format::{Code, Kind, Node, Problem, Severity, Span, Text, catalog, template};
use voiden_ls_model::plan::parse_duration;

const TYPES: &[&str] = &["string", "number", "integer", "boolean", "object", "array"];
const ROLES: &[&str] = &["happy-path", "error-contract", "auth-check"];
const POLICIES: &[&str] = &["withdraw", "advertise-degraded"];
const HINTS: &[&str] = &["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
const PARAMETER_KEYS: &[&str] =
    &["name", "binds", "type", "required", "description", "testValue", "source", "envProfile", "envName"];
const ROW_KEYS: &[&str] = &["sectionLabel", "filePath", "role", "cadence", "mode", "onFailure"];
const HOURS: [(&str, u64); 5] = [("hourly", 1), ("nightly", 24), ("daily", 24), ("weekly", 168), ("monthly", 720)];
const HOUR: Duration = Duration::from_secs(3600);
const MAX_NAME_LENGTH: usize = 64;

pub(crate) fn definition(block: &Node, problems: &mut Vec<Problem>) -> Definition {
    let mut reader = ToolReader { problems };
    let value_of = |name| block.attr(name).map(|text| text.value);
    let name = block.attr("name").map(|name| name.trimmed()).unwrap_or_else(|| Text::new("", block.type_name.span));
    reader.check_name(&name);
    reader.check_keys(&block.attrs, block.block_type.map(|it| it.attrs).unwrap_or_default());
    reader.check_children(block);

    let parameters = reader.rows(block.child(Kind::ToolParams));
    let mut params: Vec<Parameter> = parameters.iter().map(|row| reader.parameter(row)).collect();
    reader.check_repeats(&params);
    names::name_arguments(&mut params);
    let verifies = block.child(Kind::ToolVerifies);
    let policy = verifies.and_then(|it| reader.policy(&it.attrs)).or_else(|| reader.policy(&block.attrs));
    let label = block.attrs.get("requestSectionLabel").and_then(Yaml::to_text);
    Definition {
        title: value_of("title"),
        description: value_of("description").unwrap_or_default(),
        annotations: block.attrs.get("annotations").map(|it| reader.annotations(it)).unwrap_or_default(),
        tool_block_uid: block.uid().unwrap_or_default().to_owned(),
        request_uid: value_of("requestUid"),
        request: label.map(|section_label| Reference { file_path: block.attr("requestFilePath"), section_label }),
        params,
        verifies: reader.rows(verifies).iter().map(|row| reader.row(row, policy)).collect(),
        enabled: reader.flag(&block.attrs, "enabled").unwrap_or(true),
        name: name.value,
        name_span: name.span,
        ..Definition::default()
    }
}

pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(Code::InvalidTool, span, message)
}

fn text(map: &Yaml, key: &str) -> Option<Text> {
    map.get(key)?.to_text().map(|text| text.trimmed()).filter(|text| !text.is_empty())
}

struct ToolReader<'a> {
    problems: &'a mut Vec<Problem>,
}

impl ToolReader<'_> {
    fn check_name(&mut self, Text { value: name, span }: &Text) {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        let (message, help) = if name.is_empty() {
            ("this tool has no `name`".to_owned(), "add one under `attrs`".to_owned())
        } else if !is_plain || name.len() > MAX_NAME_LENGTH {
            let help = format!("use up to {MAX_NAME_LENGTH} letters, digits, `_`, `-` and `.`");
            (format!("`{name}` is not a name that MCP hosts take"), help)
        } else if RESERVED_NAMES.contains(&name.as_str()) {
            (format!("`{name}` is the name of a built-in tool"), "choose another".to_owned())
        } else {
            return;
        };
        self.problems.push(invalid(*span, message).with_help(help));
    }

    fn check_keys(&mut self, map: &Yaml, known: &[&str]) {
        let is_known = |key: &str| known.contains(&key) || ["uid", "pluginId", "pluginVersion"].contains(&key);
        for (key, _) in map.entries().iter().filter(|(key, _)| !is_known(&key.value)) {
            let problem = Problem::warning(Code::IgnoredContent, key.span, format!("`{}` has no effect", key.value));
            self.problems.push(problem.with_choices(key, known.iter().copied()));
        }
    }

    fn check_children(&mut self, block: &Node) {
        let known = block.block_type.map(|it| it.children).unwrap_or_default();
        for child in block.children.iter().filter(|child| child.role() != Some(catalog::Role::Prose)) {
            let Text { value: kind, span } = &child.type_name;
            if !known.contains(&kind.as_str()) {
                let problem = invalid(*span, format!("`{kind}` has no meaning inside `tool`"));
                self.problems.push(problem.with_choices(&child.type_name, known.iter().copied()));
            } else if block.child(child.kind).is_some_and(|first| first.span != child.span) {
                self.problems.push(invalid(*span, format!("a tool has one `{kind}`")).with_help("join their rows"));
            }
        }
    }

    fn check_repeats(&mut self, params: &[Parameter]) {
        for (index, it) in params.iter().enumerate() {
            if params[..index].iter().any(|earlier| earlier.name == it.name || earlier.binds == it.binds) {
                let message = format!("an earlier row has the name `{}` or binds `{}`", it.name, it.binds);
                self.problems.push(invalid(it.span, message).with_help("remove one of them"));
            }
        }
    }

    /// Without the blank ones that the desktop app leaves behind.
    fn rows<'n>(&mut self, child: Option<&'n Node>) -> Vec<&'n Yaml> {
        let Some(child) = child else { return Vec::new() };
        let written = child.attrs.get("rows");
        let rows = written.and_then(Yaml::as_list).filter(|rows| rows.iter().all(|row| row.is_map() || row.is_null()));
        if rows.is_none() && (written.is_some() || child.table_rows().next().is_some()) {
            let problem = invalid(child.type_name.span, "these rows cannot be read");
            self.problems.push(problem.with_help("write them under `attrs`, as `rows` with one map for each"));
        }
        let is_filled = |row: &&Yaml| match child.is(Kind::ToolParams) {
            true => text(row, "name").or_else(|| text(row, "binds")).is_some(),
            false => !row.entries().is_empty(),
        };
        rows.unwrap_or_default().iter().filter(is_filled).collect()
    }

    fn word(&mut self, map: &Yaml, key: &str, known: &[&'static str], severity: Severity) -> Option<&'static str> {
        let value = map.get(key).filter(|value| value.as_str() != Some(""))?;
        let written = text(map, key).unwrap_or_else(|| Text::new(value.to_json().to_string(), value.span));
        let found = known.iter().copied().find(|word| word.eq_ignore_ascii_case(&written.value));
        if found.is_none() {
            let problem = invalid(written.span, format!("`{}` is not a value of `{key}`", written.value));
            self.problems.push(problem.with_severity(severity).with_choices(&written, known.iter().copied()));
        }
        found
    }

    fn flag(&mut self, map: &Yaml, key: &str) -> Option<bool> {
        self.word(map, key, &["true", "false"], Severity::Error).map(|word| word == "true")
    }

    /// One that is misspelt withdraws.
    fn policy(&mut self, map: &Yaml) -> Option<&'static str> {
        text(map, "onFailure").map(|_| self.word(map, "onFailure", POLICIES, Severity::Warning).unwrap_or(POLICIES[0]))
    }

    fn annotations(&mut self, map: &Yaml) -> Map<String, Value> {
        self.check_keys(map, HINTS);
        HINTS.iter().filter_map(|hint| Some(((*hint).to_owned(), self.flag(map, hint)?.into()))).collect()
    }

    fn parameter(&mut self, row: &Yaml) -> Parameter {
        self.check_keys(row, PARAMETER_KEYS);
        let binds = text(row, "binds").or_else(|| text(row, "name")).unwrap_or_default();
        let test_value =
            row.get("testValue").map(|it| it.as_str().map_or_else(|| it.to_json().to_string(), Into::into));
        let parameter = Parameter {
            name: text(row, "name").map_or_else(|| binds.value.clone(), |name| name.value),
            served_name: None,
            kind: self.word(row, "type", TYPES, Severity::Error).unwrap_or(TYPES[0]),
            required: self.flag(row, "required").unwrap_or(false),
            description: text(row, "description").map(|text| text.value),
            test_value: test_value.filter(|value| !value.is_empty()),
            source: self.word(row, "source", &["agent", "environment"], Severity::Error),
            binds: binds.value,
            span: binds.span,
        };
        if text(row, "type").is_none() && !parameter.is_hidden() {
            let problem = invalid(parameter.span, format!("`{}` has no `type`", parameter.name));
            self.problems.push(problem.with_choices(&Text::default(), TYPES.iter().copied()));
        }
        let is_wrong = |value: &&str| parameter.parse(value).is_none() && template::references(value).next().is_none();
        if let Some(value) = parameter.test_value.as_deref().filter(is_wrong) {
            let message = format!("the test value `{value}` is no {}, so it is sent as a string", parameter.kind);
            self.problems.push(invalid(parameter.span, message).with_severity(Severity::Warning));
        }
        parameter
    }

    fn row(&mut self, row: &Yaml, policy: Option<&'static str>) -> VerificationRow {
        self.check_keys(row, ROW_KEYS);
        let cadence = text(row, "cadence");
        let label = row.get("sectionLabel").and_then(Yaml::to_text);
        let start = row.entries().first().map_or(row.span, |(key, _)| key.span);
        VerificationRow {
            reference: Reference {
                file_path: text(row, "filePath"),
                section_label: label.unwrap_or_else(|| Text::new("", start)),
            },
            role: self.word(row, "role", ROLES, Severity::Error).unwrap_or(ROLES[0]),
            mode: self.word(row, "mode", &["live", "sandbox", "none"], Severity::Error),
            on_failure: self.policy(row).or(policy).unwrap_or(POLICIES[0]),
            interval: cadence.as_ref().map_or(HOUR, |cadence| self.interval(cadence)),
            cadence: cadence.map(|cadence| cadence.value),
        }
    }

    fn interval(&mut self, cadence: &Text) -> Duration {
        let named = HOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&cadence.value));
        let timed = || parse_duration(&cadence.value).ok();
        named.map(|(_, hours)| Duration::from_secs(hours * HOUR.as_secs())).or_else(timed).unwrap_or_else(|| {
            let message = format!("`{}` is no interval, so a server runs this row hourly", cadence.value);
            let help = "use `hourly`, `daily`, `weekly`, `monthly` or a time such as `5m`";
            self.problems.push(invalid(cadence.span, message).with_severity(Severity::Warning).with_help(help));
            HOUR
        })
    }
}
