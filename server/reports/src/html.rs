//! One page that needs nothing else, not even a script: the summary, the failures, the slowest, and the rest by file.

use crate::markup::text;
use crate::style::counted;
use crate::{Standing, Summary, attempts, shortened, shown_time, with_row};
use serde_json::Value;
use std::io::{self, Write};
use voiden_ls_model::ReportEntry;
use voiden_ls_store::{SectionResult, Spool};

const BODY_CHARACTERS: usize = 10_000;
const SLOWEST_LISTED: usize = 5;
/// How many failures start unfolded. More would hide each other.
const FAILURES_OPENED: usize = 10;

pub(crate) fn write(summary: &Summary, spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
    write_up_to(usize::MAX, summary, spool, out)
}

/// Writes the page with at most `limit` failures, and as many passes.
pub(crate) fn write_up_to(limit: usize, summary: &Summary, spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
    let timings = Timings::of(summary, spool)?;
    let mut page = Page { summary, longest: timings.slowest.first().map_or(0.0, |it| it.0), out };
    page.head(&timings)?;
    page.list("Failed", summary.failed, limit, spool, Standing::Failed)?;
    page.list("Skipped", summary.skipped, limit, spool, Standing::Skipped)?;
    if summary.total() > SLOWEST_LISTED {
        page.slowest(&timings)?;
    }
    page.list("Passed", summary.passed, limit, spool, Standing::Passed)?;
    if let Some(coverage) = &summary.coverage {
        write!(page.out, "{}", coverage.section())?;
    }
    writeln!(page.out, "<footer>voiden-ls {}</footer></main></body></html>", env!("CARGO_PKG_VERSION"))
}

/// All ahead of a page's content. `title` is markup.
pub(crate) fn page_start(title: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head><body><main>
"#,
        style = include_str!("html.css"),
    )
}

#[derive(Default)]
struct Timings {
    /// The times of the requests that were answered, shortest first.
    milliseconds: Vec<f64>,
    /// The time, the title and the file of each of the slowest requests.
    slowest: Vec<(f64, String, String)>,
    finished_at: Option<jiff::Timestamp>,
}

impl Timings {
    fn of(summary: &Summary, spool: &mut Spool) -> io::Result<Self> {
        let mut timings = Self::default();
        for entry in spool.entries()? {
            let entry = entry?;
            let time = entry.result.whole_time_ms();
            if entry.result.status.is_some() {
                timings.milliseconds.push(entry.result.duration_ms);
            }
            timings.finished_at = timings.finished_at.max(Some(entry.finished_at));
            let group = summary.group_of(&entry);
            timings.slowest.insert(
                timings.slowest.partition_point(|it| it.0 >= time),
                (time, with_row(&entry.title, &entry), group),
            );
            timings.slowest.truncate(SLOWEST_LISTED);
        }
        timings.milliseconds.sort_by(f64::total_cmp);
        Ok(timings)
    }

    fn percentile(&self, percent: usize) -> String {
        let rank = (self.milliseconds.len() * percent).div_ceil(100).saturating_sub(1);
        match self.milliseconds.get(rank) {
            Some(time) => shown_time(*time),
            None => "–".to_owned(),
        }
    }
}

struct Page<'a> {
    summary: &'a Summary,
    longest: f64,
    out: &'a mut dyn Write,
}

impl Page<'_> {
    fn head(&mut self, timings: &Timings) -> io::Result<()> {
        let Summary { passed, failed, skipped, duration, stop, .. } = *self.summary;
        let total = counted(self.summary.total(), "request");
        let (class, verdict) = match failed {
            0 if stop.is_some() => ("bad", format!("Interrupted after {total}")),
            0 if skipped > 0 => ("good", format!("{passed} of {total} passed")),
            0 => ("good", format!("{total} passed")),
            _ => ("bad", format!("{failed} of {total} failed")),
        };
        let time = timings.finished_at.map(|it| format!("{it:.0}").replace('T', " ").replace('Z', " UTC"));
        let project = self.summary.base.file_name().map(|name| name.to_string_lossy().into_owned());
        let notes: Vec<String> = project
            .into_iter()
            .chain(self.summary.environment().map(|name| format!("environment {name}")))
            .chain(time)
            .chain(stop.map(|it| it.explanation().to_owned()))
            .collect();
        writeln!(
            self.out,
            r#"{start}<h1 class="{class}">{verdict}</h1><p class="faint">{notes}</p>
<div class="share"><span style="flex:{passed}"></span><span style="flex:{failed}"></span></div><div class="figures">"#,
            start = page_start(&verdict),
            notes = text(&notes.join(" · ")),
        )?;
        for (figure, name) in [
            (passed.to_string(), "passed"),
            (failed.to_string(), "failed"),
            (skipped.to_string(), "skipped"),
            (shown_time(duration.as_secs_f64() * 1000.0), "in all"),
            (timings.percentile(50), "median"),
            (timings.percentile(95), "95th percentile"),
        ] {
            writeln!(self.out, r#"<div><b>{figure}</b> <span class="faint">{name}</span></div>"#)?;
        }
        writeln!(self.out, "</div>")
    }

    fn list(
        &mut self,
        heading: &str,
        count: usize,
        limit: usize,
        spool: &mut Spool,
        standing: Standing,
    ) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        writeln!(self.out, "<h2>{heading}</h2>")?;
        let mut current_group = None;
        let entries = spool.entries()?.filter(|entry| entry.as_ref().map_or(true, |it| Standing::of(it) == standing));
        for (position, entry) in entries.take(limit).enumerate() {
            let entry = entry?;
            let group = self.summary.group_of(&entry);
            if current_group.as_ref() != Some(&group) {
                writeln!(self.out, "<h3>{}</h3>", text(&group))?;
                current_group = Some(group);
            }
            self.entry(&entry, standing == Standing::Failed && position < FAILURES_OPENED)?;
        }
        if count > limit {
            writeln!(self.out, r#"<p class="faint">and {} more</p>"#, count - limit)?;
        }
        Ok(())
    }

    fn slowest(&mut self, timings: &Timings) -> io::Result<()> {
        writeln!(self.out, "<h2>Slowest</h2>")?;
        for (time, title, group) in &timings.slowest {
            let (title, group, time) = (text(title), text(group), self.time(*time));
            writeln!(
                self.out,
                r#"<div class="row"><b>{title}</b> <span class="what faint">{group}</span> {time}</div>"#
            )?;
        }
        Ok(())
    }

    fn time(&self, milliseconds: f64) -> String {
        let (width, time) = (100.0 * milliseconds / self.longest.max(1.0), shown_time(milliseconds));
        format!(r#"<span class="bar"><span style="width:{width:.0}%"></span></span> <span class="time">{time}</span>"#)
    }

    fn entry(&mut self, entry: &SectionResult, is_open: bool) -> io::Result<()> {
        let result = &entry.result;
        let (class, mark) = match Standing::of(entry) {
            Standing::Passed => ("good", "✓"),
            Standing::Failed => ("bad", "✗"),
            Standing::Skipped => ("faint", "○"),
        };
        let label = with_row(entry.label.as_deref().unwrap_or_default(), entry);
        let label = if label.is_empty() { label } else { format!("<b>{}</b>", text(&label)) };
        let status = result.status.map(|code| format!("{code} {}", result.status_text.as_deref().unwrap_or_default()));
        let attempt = attempts(entry);
        writeln!(
            self.out,
            r#"<details{open}><summary class="row"><span class="{class}">{mark}</span> {label}
<code class="what">{request}</code> <span class="status">{status}{attempt}</span> {time}</summary><div class="inside">"#,
            open = if is_open { " open" } else { "" },
            request = text(&format!("{} {}", result.method, result.url)),
            status = text(status.as_deref().unwrap_or(&entry.summary)),
            time = self.time(result.whole_time_ms()),
        )?;
        for explanation in self.summary.explain(entry) {
            let class = if explanation.is_warning { "warning" } else { "error" };
            writeln!(self.out, r#"<pre class="{class}">{}</pre>"#, text(&explanation.text))?;
        }
        for item in &result.report_entries {
            let (class, mark, message) = match item {
                ReportEntry::Assertion { message, passed: true, .. } => ("good", "✓", message),
                ReportEntry::Assertion { message, .. } => ("bad", "✗", message),
                ReportEntry::Log { message, level } => ("faint", level.as_str(), message),
            };
            let message = text(&shortened(message, BODY_CHARACTERS));
            writeln!(self.out, r#"<div class="note"><span class="{class}">{}</span> {message}</div>"#, text(mark))?;
        }
        writeln!(self.out, r#"<div class="exchange">"#)?;
        if !result.request_headers.is_empty() {
            self.message("Request", &result.request_text())?;
        }
        if result.status.is_some() {
            let body = readable(result.body.as_deref().unwrap_or_default());
            let cut = if result.truncated { "…" } else { "" };
            self.message("Response", &format!("{}\n\n{body}{cut}", result.response_head()))?;
        }
        writeln!(self.out, "</div></div></details>")
    }

    fn message(&mut self, heading: &str, content: &str) -> io::Result<()> {
        let content = text(&shortened(content.trim_end(), BODY_CHARACTERS));
        writeln!(self.out, "<div><h4>{heading}</h4><pre>{content}</pre></div>")
    }
}

/// The body as it is shown. JSON is indented, unless it is too long to be shown whole anyway.
fn readable(body: &str) -> String {
    if body.len() <= BODY_CHARACTERS
        && let Ok(json) = serde_json::from_str::<Value>(body)
    {
        return format!("{json:#}");
    }
    shortened(body, BODY_CHARACTERS)
}
