//! The last response against the recorded one, as a Markdown page.

use crate::markdown::{code, fenced};
use serde_json::Value;
use similar::TextDiff;
use voiden_ls_analysis::Run;
use voiden_ls_analysis::record::recorded_body;
use voiden_ls_format::Node;

const SAME: &str = "The status and the body are as recorded.";
const SAME_SAMPLE: &str = "The status and the size are as recorded. The record holds only a part of this long body, and that part is the same.";

/// Compares the status and the body. Headers and timings differ from run to run.
pub fn comparison_page(recorded: &Node, run: &Run) -> String {
    // Masked and cut as a record is, so that neither shows as a difference.
    let latest = run.as_recorded();
    let attr = |name| recorded.attr(name).map(|text| text.value);
    let latest_json = latest.body.as_ref().and_then(|body| serde_json::from_str(body).ok());
    let mut before = comparable(attr("status").as_deref(), recorded_body(recorded), attr("body"));
    let mut after = comparable(latest.status.map(|status| status.to_string()).as_deref(), latest_json, latest.body);
    if latest.truncated {
        before.push_str(&format!("\n{} bytes\n", attr("size").unwrap_or_default()));
        after.push_str(&format!("\n{} bytes\n", latest.size.unwrap_or_default()));
    }
    let verdict = if before != after {
        fenced("diff", &TextDiff::from_lines(&before, &after).unified_diff().header("recorded", "last").to_string())
    } else if latest.truncated {
        SAME_SAMPLE.to_owned()
    } else {
        SAME.to_owned()
    };
    let when = attr("capturedAt").map(|time| format!(" of {}", code(&time))).unwrap_or_default();
    format!("# {} against its record{when}\n\n{verdict}\n", code(&run.outcome.mask(false).text(&run.title)))
}

fn comparable(status: Option<&str>, json: Option<Value>, text: Option<String>) -> String {
    let body = json.map_or(text.unwrap_or_default(), |mut json| {
        json.sort_all_objects();
        format!("{json:#}")
    });
    format!("status {}\n\n{}\n", status.unwrap_or("none"), body.trim_end())
}
