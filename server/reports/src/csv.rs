//! The 17 columns of `voiden-runner run --csv`.

use std::io::{self, Write};
use voiden_ls_model::ReportEntry;
use voiden_ls_store::{SectionResult, Spool};

const HEADER: &str = "File,Protocol,Method,URL,Success,Status,StatusText,DurationMs,SizeBytes,Error,RequestHeaders,\
    RequestBody,ResponseHeaders,ResponseBody,AssertionsPassed,AssertionsFailed,AssertionDetail";

pub(crate) fn write(spool: &mut Spool, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(HEADER.split(','))?;
    for entry in spool.entries()? {
        table.write_record(row(entry?).map(without_formula))?;
    }
    table.flush()
}

fn row(SectionResult { file, result, .. }: SectionResult) -> [String; 17] {
    let assertions = result.report_entries.iter().filter_map(|entry| match entry {
        ReportEntry::Assertion { message, passed, .. } => Some((*passed, message)),
        ReportEntry::Log { .. } => None,
    });
    let count = |wanted: bool| assertions.clone().filter(|(passed, _)| *passed == wanted).count().to_string();
    let details =
        assertions.clone().map(|(passed, message)| format!("{}: {message}", if passed { "PASS" } else { "FAIL" }));
    let (time, skip) = (result.whole_time_ms(), result.skip_reason.as_ref().map(|reason| format!("skipped: {reason}")));
    [
        file,
        result.protocol,
        result.method,
        result.url,
        result.success.to_string(),
        result.status.map(|status| status.to_string()).unwrap_or_default(),
        result.status_text.unwrap_or_default(),
        time.to_string(),
        result.size.map(|size| size.to_string()).unwrap_or_default(),
        result.error.or(skip).unwrap_or_default(),
        header_lines(&result.request_headers),
        result.request_body.unwrap_or_default(),
        header_lines(&result.response_headers),
        result.body.unwrap_or_default(),
        count(true),
        count(false),
        details.collect::<Vec<_>>().join("\n"),
    ]
}

fn header_lines<'a>(headers: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let lines =
        headers.into_iter().flat_map(|(name, values)| values.split('\n').map(move |it| format!("{name}: {it}")));
    lines.collect::<Vec<_>>().join("\n")
}

/// The cell with an apostrophe in front if it starts like a formula, which a spreadsheet would compute.
fn without_formula(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}
