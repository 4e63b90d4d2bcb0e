//! JUnit XML: a suite for each file, and a case for each section.

use crate::markup::text;
use crate::{Stop, Summary, attempts, reason, shortened, with_row};
use std::collections::HashMap;
use std::io::{self, Write};
use voiden_ls_store::{SectionResult, Spool};

const BODY_CHARACTERS: usize = 2000;

#[derive(Default)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    milliseconds: f64,
}

impl Counts {
    fn add(&mut self, entry: &SectionResult) {
        self.tests += 1;
        match defect_of(entry) {
            Some(Defect::Failure) => self.failures += 1,
            Some(Defect::Error) => self.errors += 1,
            None if entry.result.skipped => self.skipped += 1,
            None => {}
        }
        self.milliseconds += entry.result.whole_time_ms();
    }

    fn attributes(&self) -> String {
        let Self { tests, failures, errors, milliseconds, .. } = self;
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{:.3}""#, milliseconds / 1000.0)
    }
}

/// JUnit's two ways for a case not to pass.
enum Defect {
    /// A wrong answer.
    Failure,
    /// No answer.
    Error,
}

fn defect_of(entry: &SectionResult) -> Option<Defect> {
    match entry.result.status {
        _ if !entry.result.has_failed() => None,
        Some(_) => Some(Defect::Failure),
        None => Some(Defect::Error),
    }
}

pub(crate) fn write(summary: &Summary, spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
    let (mut suites, mut all) = (Vec::<(String, Counts)>::new(), Counts::default());
    let interruption = || {
        let summary = Stop::Interrupt.explanation().to_owned();
        SectionResult {
            file: "voiden-ls".to_owned(),
            title: "The run ends".to_owned(),
            summary,
            ..SectionResult::default()
        }
    };
    // Without it, the report of a cancelled job would be all green.
    let unfinished = || (summary.stop == Some(Stop::Interrupt)).then(|| Ok(interruption()));
    for entry in spool.entries()?.chain(unfinished()) {
        let entry = entry?;
        let group = summary.group_of(&entry);
        if suites.last().is_none_or(|(name, _)| *name != group) {
            suites.push((group, Counts::default()));
        }
        if let Some((_, counts)) = suites.last_mut() {
            counts.add(&entry);
        }
        all.add(&entry);
    }

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="voiden-ls" {}>"#, all.attributes())?;
    let mut entries = spool.entries()?.chain(unfinished());
    for (name, counts) in suites {
        writeln!(out, r#"  <testsuite name="{}" {} skipped="{}">"#, text(&name), counts.attributes(), counts.skipped)?;
        if let Some(environment) = summary.environment() {
            writeln!(
                out,
                r#"    <properties><property name="environment" value="{}"/></properties>"#,
                text(&environment)
            )?;
        }
        let mut titles = HashMap::new();
        for entry in entries.by_ref().take(counts.tests) {
            let mut entry = entry?;
            entry.title = with_row(&entry.title, &entry);
            // CI systems merge the cases that share a name.
            let repeats = *titles.entry(entry.title.clone()).and_modify(|count| *count += 1).or_insert(1);
            if repeats > 1 {
                entry.title += &format!(" ({repeats})");
            }
            case(summary, &entry, out)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn case(summary: &Summary, entry: &SectionResult, out: &mut dyn Write) -> io::Result<()> {
    let [name, class, file] = [&entry.title, &summary.group_of(entry), &summary.file_of(entry)].map(|it| text(it));
    let (result, line, seconds) = (&entry.result, entry.line, entry.result.whole_time_ms() / 1000.0);
    write!(out, r#"    <testcase name="{name}" classname="{class}" file="{file}" line="{line}" time="{seconds:.3}""#)?;
    let element = match defect_of(entry) {
        Some(Defect::Failure) => "failure",
        Some(Defect::Error) => "error",
        None => {
            let child = match &result.skip_reason {
                Some(reason) => format!("<skipped message=\"{}\"/>", text(reason)),
                None if entry.retries > 0 => {
                    format!("<system-out>{}{}</system-out>", text(&entry.summary), attempts(entry))
                }
                None => return writeln!(out, "/>"),
            };
            return writeln!(out, ">\n      {child}\n    </testcase>");
        }
    };
    let code = entry.findings.iter().find(|it| it.is_error()).map(|it| it.code.as_str());
    let kind = code.unwrap_or(if entry.has_unexpected_status { "unexpected-status" } else { "not-run" });
    let explanations: Vec<String> = summary.explain(entry).into_iter().map(|it| it.text).collect();
    let [kind, message, details] = [kind, &(reason(entry) + &attempts(entry)), &explanations.join("\n\n")].map(text);
    writeln!(out, ">\n      <{element} type=\"{kind}\" message=\"{message}\">{details}</{element}>")?;
    if result.status.is_some() {
        let [request, body] = [&result.request_text(), result.body.as_deref().unwrap_or_default()]
            .map(|it| shortened(it, BODY_CHARACTERS));
        let exchange = format!("{request}\n\n{}\n\n{body}", result.response_head());
        writeln!(out, "      <system-out>{}</system-out>", text(&exchange))?;
    }
    writeln!(out, "    </testcase>")
}
